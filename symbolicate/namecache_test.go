package symbolicate

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"

	"tokay/symbolicate/internal/namecache"
)

// settledFile writes a file with a fixed time, long ago.
func settledFile(path string, data []byte, size int) {
	must(0, os.WriteFile(path, data, 0o666))
	must(0, os.Truncate(path, int64(max(size, len(data)))))
	then := time.Unix(1e9, 0)
	must(0, os.Chtimes(path, then, then))
}

// largeCopy returns options that lead to a case's library alone, padded to be worth an entry.
func largeCopy(t *testing.T, name string) (options Options, dir string) {
	program := namecache.ThisProgram
	namecache.ThisProgram = "test" // The test's own file is too new to have a stamp.
	t.Cleanup(func() { namecache.ThisProgram = program })
	dir = folder(t, nil)
	settledFile(filepath.Join(dir, "libxul.so"), content(name, "libxul.so"), smallestCachedFile)
	return Options{Paths: []string{dir}, OnlyPaths: true, CacheDir: t.TempDir()}, dir
}

func TestKeptNamesFollowTheSplitFiles(t *testing.T) {
	options, dir := largeCopy(t, "dwo")
	request := Request{Lib: library(t, "dwo", "libxul.so")}
	bare := run1(t, new(Session), options, request)
	if len(bare.Problems) == 0 || must(options.NameCacheSize()) != 0 {
		t.Fatalf("an answer that lacks its .dwo files has the problems %q, or was kept", bare.Problems)
	}
	for _, name := range []string{"back.dwo", "front.dwo", "util.dwo"} {
		settledFile(filepath.Join(dir, name), content("dwo", name), 0)
	}
	first := run1(t, new(Session), options, request)
	wantCaseNames(t, first, "dwo")
	if must(options.NameCacheSize()) == 0 {
		t.Fatal("nothing was kept")
	}
	wantEqual(t, run1(t, new(Session), options, request).Names, first.Names)

	for _, name := range []string{"back.dwo", "front.dwo", "util.dwo"} {
		must(0, os.Remove(filepath.Join(dir, name)))
	}
	wantEqual(t, run1(t, new(Session), options, request).Names, bare.Names)

	must(0, options.ClearCache())
	wantEqual(t, must(options.NameCacheSize()), 0)
}

func TestKeptNamesYieldToAFixAndToAChangedFile(t *testing.T) {
	options, dir := largeCopy(t, "dwarf5")
	lib := library(t, "dwarf5", "libxul.so")
	some := library(t, "dwarf5", "libxul.so")
	some.Addresses = some.Addresses[:len(some.Addresses)/2]
	run1(t, new(Session), options, Request{Lib: some})
	for _, fix := range []Fix{{}, {Bias: 64}, {File: symbols("dwarf4", "libxul.so")}, {}} {
		got := run1(t, new(Session), options, Request{Lib: lib, Fix: fix})
		wantEqual(t, got.Names, fixed(t, lib, fix, symbols("dwarf5")).Names)
	}

	// The ID, the size and the time stay the same.
	renamed := bytes.ReplaceAll(content("dwarf5", "libxul.so"), []byte(".cpp\x00"), []byte(".cxx\x00"))
	must(0, os.Rename(filepath.Join(dir, "libxul.so"), filepath.Join(t.TempDir(), "old")))
	settledFile(filepath.Join(dir, "libxul.so"), renamed, smallestCachedFile)
	want := find(t, lib, folder(t, map[string][]byte{"libxul.so": renamed}))
	wantEqual(t, run1(t, new(Session), options, Request{Lib: lib}).Names, want.Names)
}

func TestTestsKeepNoNamesInTheUsersCache(t *testing.T) {
	wantEqual(t, Options{}.nameCache().Dir, "")
}
