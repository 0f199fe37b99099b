package pdb

import (
	"strings"
	"testing"
)

func indexOf(variables, files string) string {
	index := "SRCSRV: ini ---\nVERSION=2\nSRCSRV: variables ---\n" + variables + "\nSRCSRV: source files ---\n" + files +
		"\nSRCSRV: end ---\n"
	return strings.ReplaceAll(index, "\n", "\r\n")
}

var indexes = []struct {
	name, index, url string
	needsCommand     bool
}{
	{
		name: "as Firefox writes it",
		index: indexOf("HGSERVER=https://hg.example.test/central\nHG_TARGET=%hgserver%/raw-file/%var4%/%var3%\nSRCSRVTRG=%fnvar%(%var2%)",
			`C:\src\b.c*HG_TARGET*b.c*1`+"\n"+`c:\SRC\a.c*HG_TARGET*dom/a.c*f00d`),
		url: "https://hg.example.test/central/raw-file/f00d/dom/a.c",
	},
	{
		name:  "as Chromium writes it",
		index: indexOf("SRCSRVTRG=%targ%\\%fnfile%(%var1%)\nSRCSRVCMD=cmd /c python", `C:\src\a.c*a.c*f00d*https://git.example.test/+/f00d/a.c?format=TEXT*base64.b64decode`),
		url:   "https://git.example.test/+/f00d/a.c?format=TEXT",
	},
	{
		name:  "with escapes, functions and the environment",
		index: indexOf("SRCSRVTRG=https://example.test/my%20app/%PATH%/%fnfile%(%fnbksl%(%var2%))", `C:\src\a.c*x/y/a (1).c`),
		url:   "https://example.test/my%20app/%PATH%/a (1).c",
	},
	{
		name:         "with only a command",
		index:        indexOf("SRCSRVTRG=%targ%\\%var2%\nSRCSRVCMD=p4.exe print %var2%", `C:\src\a.c*depot/a.c`),
		needsCommand: true,
	},
	{name: "without the file", index: indexOf("SRCSRVTRG=https://example.test/\nSRCSRVCMD=x", `C:\src\b.c*b.c`)},
	{name: "with a loop", index: indexOf("A=%b%%b%\nB=%a%%a%\nSRCSRVTRG=https://example.test/%a%", `C:\src\a.c`)},
}

func TestTheSourceIndexGivesURLsAndNoCommands(t *testing.T) {
	for _, c := range indexes {
		url, needsCommand := findInIndex(c.index, `C:\src\a.c`)
		if url != c.url || needsCommand != c.needsCommand {
			t.Errorf("%s: got %q and %t", c.name, url, needsCommand)
		}
	}
}

func FuzzSourceIndex(f *testing.F) {
	for _, c := range indexes {
		f.Add(c.index)
	}
	f.Fuzz(func(t *testing.T, index string) {
		url, _ := findInIndex(index, `C:\src\a.c`)
		if url != "" && !isURL(url) || len(url) > maxExpandedBytes {
			t.Fatalf("the URL is %q", url)
		}
	})
}
