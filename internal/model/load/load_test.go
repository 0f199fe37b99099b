package load

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"tokay/internal/model/unpack"
)

// examples has a profile with two samples for each row of the table.
var examples = map[string]string{
	// A pipe's header, an event with no attributes, and its samples.
	"perf.data": "PERFILE2\x10\x00\x00\x00\x00\x00\x00\x00" + "\x40\x00\x00\x00\x00\x00\x10\x00\x01\x00\x00\x00\x08\x00\x00\x00" +
		strings.Repeat("\x09\x00\x00\x00\x00\x00\x08\x00", 2),

	"Chrome trace": `[{"name":"CpuProfile","ph":"I","ts":1,"args":{"data":{"cpuProfile":` +
		`{"nodes":[{"id":1,"callFrame":{}}],"samples":[1,1],"timeDeltas":[1,1]}}}}]`,
	"V8 CPU profile": `{"nodes":[{"id":1,"callFrame":{}}],"samples":[1,1],"timeDeltas":[1,1]}`,

	"speedscope": `{"shared":{"frames":[{"name":"main"}]},"profiles":[` +
		`{"type":"sampled","unit":"none","samples":[[0],[0,0]],"weights":[1,2]}]}`,
	"simpleperf":    "SIMPLEPERF\x01\x00" + strings.Repeat("\x04\x00\x00\x00\x0a\x02\x20\x01", 2) + "\x00\x00\x00\x00",
	"perf script":   "a 1 1.000000: 5 cycles:\n\t1f main (/a)\n\na 1 2.000000: 5 cycles:\n\t1f main (/a)\n",
	"folded stacks": "main;draw 3\nmain 1\n",
	"pprof":         "\x0a\x02\x08\x01\x12\x02\x10\x01\x12\x02\x10\x02\x32\x00\x32\x01n",

	"Cleopatra text": "s-main\nc-draw\ns-main\n",
	"Gecko":          `{"threads":[{"samples":[{"frames":["main","draw"]},{"frames":["main"]}]}]}`,
}

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return out.String()
}

func zipped(texts ...string) string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for i, text := range texts {
		w, _ := archive.Create(fmt.Sprint("member", i))
		_, _ = io.WriteString(w, text)
	}
	_ = archive.Close()
	return out.String()
}

func TestEveryFormatOpensInEveryWrapping(t *testing.T) {
	for _, format := range formats {
		text := examples[format.Name]
		if got := formatOf([]byte(text)).Name; text == "" || got != format.Name {
			t.Fatalf("the example of %s is taken for %s", format.Name, got)
		}
		for wrapping, file := range map[string]string{
			"plain":           text,
			"byte-order mark": "\ufeff" + text,
			"gzip":            gzipped(text),
			"padded gzip":     gzipped(gzipped(text)+"\x00") + strings.Repeat("\x00", 512),
			"zip":             zipped(`{"name":"package"}`, gzipped(text)),
		} {
			p, err := Read(t.Context(), strings.NewReader(file), Options{})
			if err != nil || len(p.Threads[0].Samples.Stack) != 2 {
				t.Errorf("%s, %s: got %v and the error %v", format.Name, wrapping, p, err)
			}
			if Sniff(strings.NewReader(file)) != (wrapping != "zip") {
				t.Errorf("%s, %s: sniffed wrongly", format.Name, wrapping)
			}
		}
	}
}

func TestWhatIsNotOneProfile(t *testing.T) {
	_, err := Read(t.Context(), strings.NewReader("\x7fELF"), Options{})
	if !errors.Is(err, unpack.ErrNotProfile) || !strings.Contains(err.Error(), "ELF") {
		t.Errorf("a binary gives the error %v", err)
	}
	_, err = Read(t.Context(), strings.NewReader(zipped(examples["Gecko"], "", examples["Cleopatra text"])), Options{})
	archive, ok := errors.AsType[*unpack.ArchiveError](err)
	if !ok || fmt.Sprint(archive.Names) != "[member0 member2]" {
		t.Errorf("a zip of two formats gives the error %v", err)
	}
}

func TestNamedLikeProfile(t *testing.T) {
	for name, want := range map[string]bool{
		"a.json": true, "dir/A.JSLB.GZ": true, "a.sps": true, "a.gz": false, "json": false, "a.json/b": false,
	} {
		if NamedLikeProfile(name) != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
}
