package app

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"slices"
	"strings"
	"testing"

	"tokay/internal/racetest"
	"tokay/model/gecko"
)

type zipEntry struct {
	name    string
	content []byte
}

func writeZip(t *testing.T, entries ...zipEntry) string {
	t.Helper()
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for _, entry := range entries {
		member, err := w.Create(entry.name)
		must(t, err)
		_, err = member.Write(entry.content)
		must(t, err)
	}
	must(t, w.Close())
	return writeTemp(t, "runs.zip", archive.Bytes())
}

func TestMembersOfOneNameCanEachBeOpened(t *testing.T) {
	profile := readFile(t, "cli/testdata/small.json")
	withThread := func(name string) []byte { return bytes.ReplaceAll(profile, []byte("Compositor"), []byte(name)) }
	path := writeZip(t,
		zipEntry{"p.json", withThread("first")},
		zipEntry{"p.json", withThread("second")},
		zipEntry{"p-2.json", withThread("third")},
	)
	_, err := Open(t.Context(), Input{Path: path}, Options{})
	several, ok := errors.AsType[*gecko.ArchiveError](err)
	if !ok || !slices.Equal(several.Names, []string{"p.json", "p-3.json", "p-2.json"}) {
		t.Fatalf("got %v with %+v", err, several)
	}
	for i, want := range []string{"first", "second", "third"} {
		input := ParseInput(Input{Path: path, Member: several.Names[i]}.String(), nil)
		d, err := Open(t.Context(), input, Options{})
		must(t, err)
		d.Close()
		if got := d.Profile.Threads[1].Name; got != want {
			t.Errorf("%s holds the %s profile", input, got)
		}
	}
}

func TestMembersAreHeldToTheLimitOnExpansion(t *testing.T) {
	racetest.Skip(t, "packing its input takes a minute there, on one goroutine")
	spaces := bytes.Repeat([]byte(" "), 70<<20)
	padded := slices.Concat([]byte("{"), spaces, readFile(t, "cli/testdata/small.json")[1:])
	// This layer alone expands too little to be refused. Only together with the zip's is it over the limit.
	var huffman bytes.Buffer
	w, err := gzip.NewWriterLevel(&huffman, gzip.HuffmanOnly)
	must(t, err)
	_, err = w.Write(padded)
	must(t, err, w.Close())

	path := writeZip(t, zipEntry{"a.json", padded}, zipEntry{"b.json.gz", huffman.Bytes()})
	for _, member := range []string{"a.json", "b.json.gz"} {
		_, err := Open(t.Context(), Input{Path: path, Member: member}, Options{})
		if err == nil || !strings.Contains(err.Error(), "over the limit of 300") {
			t.Errorf("%s: got %v", member, err)
		}
	}
}

func TestZipCacheReadsADirectoryOnce(t *testing.T) {
	var cache zipCache
	defer cache.close()
	path := writeZip(t, zipEntry{"a.json", []byte("{}")})
	first, err := cache.open(path)
	must(t, err, first.release())
	second, err := cache.open(path)
	must(t, err)
	if first != second {
		t.Error("the zip was opened again")
	}
	// A zip that is in use stays open when another takes its place.
	other, err := cache.open(writeZip(t, zipEntry{"b.json", nil}))
	must(t, err, other.release())
	_, _, err = second.openText("a.json")
	must(t, err, second.release())
}
