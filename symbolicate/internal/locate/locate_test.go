package locate

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var cases = must(filepath.Abs("../../../testdata/cases"))

// The index glances at first pages and trusts a store's paths; Identify reads all the headers.
func TestIndexFindsEachFileByTheIDsThatIdentifyGives(t *testing.T) {
	index, files := must(new(Catalog).Tree(t.Context(), cases)), 0
	must(0, filepath.WalkDir(cases, func(path string, _ fs.DirEntry, err error) error {
		infos, _ := Identify(t.Context(), path)
		for _, info := range infos {
			files++
			if info.ID != "" && !slices.Contains(index.Find(Module{ID: info.ID}), path) {
				t.Errorf("%s is not found by its ID", path)
			}
			if !slices.Contains(index.Find(Module{Name: filepath.Base(path)}), path) {
				t.Errorf("%s is not found by its name", path)
			}
			if info.CodeID != "" && idInStorePath(path) == "" && !slices.Contains(index.Find(Module{CodeID: info.CodeID}), path) {
				t.Errorf("%s is not found by its code ID", path)
			}
		}
		return err
	}))
	if files < 70 || len(index.Problems) > 0 {
		t.Errorf("identified %d files, with the problems %q", files, index.Problems)
	}
}

func TestStoreFiles(t *testing.T) {
	const guid = "00112233445566778899AABBCCDDEEFF"
	for _, test := range []struct {
		module Module
		want   string
	}{
		{Module{Name: "Xul.dll", DebugName: "Xul.pdb", ID: guid + "1A", CodeID: "5abcdef01a000"},
			"Xul.pdb/#1a/Xul.sym Xul.pdb/#1A/Xul.pdb Xul.pdb/#1A/Xul.pd_ Xul.pdb/#1A/file.ptr " +
				"Xul.dll/5ABCDEF01a000/Xul.dll Xul.dll/5ABCDEF01a000/Xul.dl_ Xul.dll/5ABCDEF01a000/file.ptr"},
		{Module{Name: "libstdc++.so", ID: guid + "0", CodeID: "abcdef0123"},
			"buildid/abcdef0123/debuginfo libstdc++.so/#0/libstdc++.so.sym libstdc++.so/#0/libstdc++.so.dbg.gz buildid/abcdef0123/executable"},
		{Module{Name: "XUL", ID: guid + "0", CodeID: strings.ToLower(guid)}, "XUL/#0/XUL.sym"},
		{Module{Name: "[vdso]", ID: guid + "0"}, ""},
	} {
		var paths []string
		for _, file := range test.module.StoreFiles() {
			paths = append(paths, strings.Replace(file.Path, guid, "#", 1))
		}
		if got := strings.Join(paths, " "); got != test.want {
			t.Errorf("got  %s\nwant %s", got, test.want)
		}
	}
}

func TestRecordedPathsNeverNameAHost(t *testing.T) {
	places := Places{ProfileDir: t.TempDir()}
	foreign := map[bool]string{true: "/usr/lib/libc.so", false: `C:\Windows\ntdll.dll`}[runtime.GOOS == "windows"]
	for _, path := range []string{`\\host\share\xul.pdb`, "//host/share/xul.pdb", `\??\UNC\host\x`, "libxul.so", "", foreign} {
		if got := places.Local(path); got != "" {
			t.Errorf("%s would be opened as %s", path, got)
		}
	}
	if got := places.Local(`bin\app`); got != filepath.Join(places.ProfileDir, "bin", "app") {
		t.Errorf("a relative path gives %s", got)
	}
}

func TestSystemFolders(t *testing.T) {
	root := filepath.Join(cases, "build-id-dir", "symbols")
	places := Places{System: []string{root}, Cached: func(string) []string { return nil }}
	want := filepath.Join(root, ".build-id", "fc", "88dac586eefee4d8f8302f5a2dc7677b39131c.debug")
	for _, m := range []Module{{CodeID: "fc88dac586eefee4d8f8302f5a2dc7677b39131c"}, {ID: "C5DA88FCEE86E4FED8F8302F5A2DC7670"}} {
		if got := places.Paths(m); !slices.Contains(got, want) {
			t.Errorf("%+v leads to %v", m, got)
		}
	}
	if got := places.Linked("/opt/app/bin", "../bin.debug"); !slices.Contains(got, filepath.Join(root, "opt", "app", "bin.debug")) {
		t.Errorf("a debug link leads to %v", got)
	}
}

func TestMovedFileWithTheLikestFolderComesFirst(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"dom", "gfx", "js"} {
		must(0, os.Mkdir(filepath.Join(dir, name), 0o777))
		must(0, os.WriteFile(filepath.Join(dir, name, "util.o"), []byte(name), 0o666))
	}
	var loader Loader
	defer loader.Close()
	finder := Finder{Places: &Places{Indexes: []*Index{must(new(Catalog).Tree(t.Context(), dir))}}, Loader: &loader}
	var got []string
	for source := range must(finder.Source(t.Context(), filepath.Join(cases, "oso/symbols/XUL"))).Finder.Find("/builds/obj/gfx/util.o", "") {
		got = append(got, string(source.Data))
	}
	if !slices.Equal(got, []string{"gfx", "dom", "js"}) {
		t.Errorf("got %v", got)
	}
}

// FuzzSurvey feeds what a folder may hold to the glance, and to the archive and unpacking code.
