package drop

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"tokay/app"
	"tokay/app/settings"
	"tokay/model"
)

const cases = "../../../testdata/cases/"

// writeTree makes a folder from paths and their contents.
func writeTree(t *testing.T, files map[string]string) string {
	t.Helper()
	root := t.TempDir()
	for name, content := range files {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func TestIdentify(t *testing.T) {
	const sym = "MODULE Linux x86_64 9372B8EAB2D12EF67BFC5532990597690 libxul.so\n"
	root := writeTree(t, map[string]string{
		"notes.txt": "hello", "empty.so": "", "cut.so": "\x7fELF", "p.syms.json": "{}",
		"src/dom/a.cpp": "int a;", "built/a.cpp": "int a;", "built/obj/libxul.so.sym": sym,
		"runs/p.json": "{}", "photos/cat.png": "\x89PNG", "photos/.git/hook.py": "pass",
	}) + "/"
	for _, test := range []struct {
		path       string
		kind       Kind
		format     string
		hasSources bool
		reason     string
	}{
		{path: cases + "dwarf5/profile.json", kind: Profile},
		{path: cases + "dwarf5/symbols/libxul.so", kind: SymbolFile, format: "ELF"},
		{path: cases + "fat-manual/symbols/CoreFoundation", kind: SymbolFile, format: "Mach-O"},
		{path: cases + "apk/symbols/base.apk", kind: SymbolArchive, format: "ELF"},
		{path: cases + "dwarf5", kind: SymbolFolder, format: "ELF"},
		{path: root + "built", kind: SymbolFolder, format: "Breakpad", hasSources: true},
		{path: root + "src", kind: Sources, hasSources: true},
		{path: root + "src/dom/a.cpp", kind: Sources, hasSources: true},
		{path: root + "notes.txt", reason: "it is not an ELF"},
		{path: root + "empty.so", reason: "it is empty"},
		{path: root + "cut.so"},
		{path: root + "absent", reason: "it does not exist"},
		{path: root + "p.syms.json", reason: "samply"},
		{path: root + "runs", reason: "to open the profiles in it"},
		{path: root + "photos", reason: "no binaries, symbol files or sources"},
	} {
		got, err := Identify(t.Context(), test.path)
		isRight := got.Kind == test.kind && got.Format == test.format && got.HasSources == test.hasSources
		isExplained := strings.Contains(got.Reason, test.reason) && (got.Reason != "") == (got.Kind == Unusable)
		if err != nil || !isRight || !isExplained {
			t.Errorf("%s: got %+v (%v)", test.path, got, err)
		}
	}
}

func TestMatchSources(t *testing.T) {
	root := writeTree(t, map[string]string{
		"gecko/dom/a.cpp": "", "gecko/dom/util.h": "", "gecko/js/util.h": "", "gecko/gfx/b.cpp": "",
		"gecko/third_party/vector": "", "app.js": "", "one/lib/twin.c": "", "two/lib/twin.c": "",
	})
	var profile model.Profile
	for _, file := range []string{
		"/builds/src/dom/a.cpp", "/builds/src/js/util.h", `C:\src\gfx\.\b.cpp`, "http://localhost:8000/app.js?v=2",
		// The first shares only its name with a file deep in the tree, and the second fits two files equally.
		"/usr/include/c++/vector", "/builds/lib/twin.c", "",
	} {
		profile.Funcs = append(profile.Funcs, model.Func{File: file})
	}
	got, err := MatchSources(t.Context(), &app.Snapshot{Profile: &profile}, root)
	local := func(folder string) string { return filepath.Join(root, folder) + string(filepath.Separator) }
	want := SourceMatch{Found: 4, Recorded: 6, Prefixes: []settings.Prefix{
		{From: "/builds/src/", To: local("gecko")},
		{From: "C:/src/gfx/./", To: local("gecko/gfx")},
		{From: "http://localhost:8000/", To: local("")},
	}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v (%v)", got, err)
	}
	var saved settings.Settings
	got.AddTo(&saved)
	if !reflect.DeepEqual(saved.SourcePrefixes, want.Prefixes) {
		t.Errorf("the settings hold %+v", saved.SourcePrefixes)
	}
}
