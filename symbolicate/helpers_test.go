package symbolicate

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"tokay/model"
	"tokay/model/gecko"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var cases = must(filepath.Abs("../testdata/cases"))

// symbols returns a path in a case's folder of symbol files.
func symbols(name string, inside ...string) string {
	return filepath.Join(cases, name, "symbols", filepath.Join(inside...))
}

func content(name string, inside ...string) []byte {
	return must(os.ReadFile(symbols(name, inside...)))
}

// library returns a fresh copy of one of a case's libraries.
func library(t *testing.T, name, lib string) *model.Lib {
	t.Helper()
	text := must(os.ReadFile(filepath.Join(cases, name, "profile.json")))
	profile := must(gecko.Read(t.Context(), bytes.NewReader(text), gecko.Options{}))
	return &profile.Libs[slices.IndexFunc(profile.Libs, func(l model.Lib) bool { return l.Name == lib })]
}

func withoutID(lib *model.Lib) *model.Lib {
	lib.ID, lib.CodeID = "", ""
	return lib
}

// run1 runs one request, away from the user's cache.
func run1(t *testing.T, session *Session, options Options, request Request) (result *Result) {
	t.Helper()
	if options.CacheDir == "" {
		options.CacheDir = t.TempDir()
	}
	must(0, session.Run(t.Context(), options, []Request{request}, nil, func(_ int, r *Result) { result = r }))
	return result
}

func fixed(t *testing.T, lib *model.Lib, fix Fix, paths ...string) *Result {
	t.Helper()
	return run1(t, new(Session), Options{Paths: paths}, Request{Lib: lib, Fix: fix})
}

func find(t *testing.T, lib *model.Lib, paths ...string) *Result {
	t.Helper()
	return fixed(t, lib, Fix{}, paths...)
}

// folder writes files under a new folder.
func folder(t *testing.T, files map[string][]byte) string {
	t.Helper()
	dir := must(filepath.EvalSymlinks(t.TempDir()))
	for name, data := range files {
		path := filepath.Join(dir, name)
		must(0, os.MkdirAll(filepath.Dir(path), 0o777))
		must(0, os.WriteFile(path, data, 0o666))
	}
	return dir
}

func gzipped(data []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	must(w.Write(data))
	w.Close()
	return out.Bytes()
}

func zipped(method uint16, files map[string][]byte) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for name, data := range files {
		must(must(w.CreateHeader(&zip.FileHeader{Name: name, Method: method})).Write(data))
	}
	w.Close()
	return out.Bytes()
}

func wantStatus(t *testing.T, r *Result, status Status, explanation string) {
	t.Helper()
	if r.Status != status || !strings.Contains(r.Explanation, explanation) {
		t.Fatalf("got %s: %q\nwant %s: %q\ntried %+v", r.Status, r.Explanation, status, explanation, r.Candidates)
	}
}

// wantCaseNames checks that every address has a name, and that the case's stacks hold each name.
func wantCaseNames(t *testing.T, r *Result, name string) {
	t.Helper()
	var expected struct{ Folded map[string]float64 }
	must(0, json.Unmarshal(must(os.ReadFile(filepath.Join(cases, name, "expected.json"))), &expected))
	bare := func(function string) string {
		function, _, _ = strings.Cut(function, "(")
		return function[strings.LastIndexAny(function, ": ")+1:]
	}
	chains := map[string]bool{}
	for stack := range expected.Folded {
		frames := strings.Split(stack, ";")
		chain := ""
		for _, frame := range slices.Backward(frames) {
			chain = ";" + bare(frame) + chain
			chains[chain] = true
		}
	}
	if r.Names == nil || r.Named == 0 || r.Named != r.Addresses {
		t.Fatalf("%d of %d addresses have names: %s", r.Named, r.Addresses, r.Explanation)
	}
	for i, location := range r.Names.Locations {
		chain := ""
		for _, call := range location.Calls {
			chain += ";" + bare(call.Name)
		}
		if !r.lib.Addresses[i].Return && !chains[chain] {
			t.Fatalf("no stack of %s ends in %s", name, chain)
		}
	}
}

func wantSameNames(t *testing.T, got, want *Result) {
	t.Helper()
	if got.Names == nil || want.Named == 0 || !reflect.DeepEqual(got.Names.Locations, want.Names.Locations) {
		t.Fatalf("the names differ: %d from %q (%s), want %d from %q", got.Named, got.File, got.Explanation, want.Named, want.File)
	}
}

func verdicts(r *Result, key func(Candidate) string) map[string]Verdict {
	all := map[string]Verdict{}
	for _, c := range r.Candidates {
		if c.Verdict != Absent {
			all[key(c)] = c.Verdict
		}
	}
	return all
}

func byName(c Candidate) string { return filepath.Base(c.Path) }
func byArch(c Candidate) string { return c.Arch }

func wantEqual[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
