package app

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/export"
)

// The recordings there have a sample for each instruction of a program. Only that for arm64 has a build ID.
const steppedFolder = "../symbolicate/testdata/unwind"

func readStepped(t *testing.T, name string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(steppedFolder, name))
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// steppedAlone copies one of the files to a folder of its own, under a name.
func steppedAlone(t *testing.T, file, name string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	err := os.WriteFile(path, readStepped(t, file), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func openNamed(t *testing.T, input Input, options Options) *Document {
	t.Helper()
	d, err := Open(t.Context(), input, options)
	if err == nil {
		t.Cleanup(d.Close)
		err = d.Start(nil)
	}
	if err == nil {
		_, err = d.Wait(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func searching(paths ...string) Options {
	var options Options
	options.Symbols.Paths = paths
	options.Symbols.OnlyPaths = true
	return options
}

// wantStop fails unless the stacks stop for one reason alone, and returns the advice.
func wantStop(t *testing.T, d *Document, want model.Stop) string {
	t.Helper()
	health, err := d.Health(t.Context(), analysis.Query{})
	if err != nil {
		t.Fatal(err)
	}
	lib := health.Libraries[0]
	got := model.StopAtEntry
	if len(lib.Stops) > 0 {
		got = lib.Stops[0].Reason
	}
	if got != want || len(lib.Stops) > 1 || want == model.StopAtEntry && Shares(health.StackCounts).Complete != 1 {
		t.Fatalf("the stacks are %+v and stop at %+v, want reason %d", health.StackCounts, lib.Stops, want)
	}
	return strings.Join(append(health.Advice, lib.Advice...), " ")
}

func TestStacksAreUnwoundFromFilesAndPipes(t *testing.T) {
	for _, build := range []string{"x86_64-gcc", "arm64-gcc"} {
		recording := build + ".data.gz"
		options := searching(steppedAlone(t, build, build))
		wantStop(t, openNamed(t, Input{Path: steppedAlone(t, recording, "perf.data")}, options), model.StopAtEntry)
		piped := ParseInput("-", bytes.NewReader(readStepped(t, recording)))
		wantStop(t, openNamed(t, piped, options), model.StopAtEntry)
	}
}

func TestWithoutABuildIDTheStacksTellTheBuildsApart(t *testing.T) {
	const build = "x86_64-gcc"
	wrong := steppedAlone(t, "x86_64-debug-frame", build)
	piped := func() Input { return ParseInput("-", bytes.NewReader(readStepped(t, build+".data.gz"))) }

	d := openNamed(t, piped(), searching(wrong))
	advice := wantStop(t, d, model.StopNoFile)
	if named := d.Snapshot().Libraries[0].Named; named > 0 || !strings.Contains(advice, "only other builds") {
		t.Errorf("another build gave %d names, and the advice is %q", named, advice)
	}
	wantStop(t, openNamed(t, piped(), searching(wrong, steppedAlone(t, build, build))), model.StopAtEntry)
}

// unwound returns the document that takes another's place, which it closes.
func unwound(t *testing.T, d *Document) *Document {
	t.Helper()
	_, err := d.Wait(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	next, err := d.Unwind(t.Context(), nil)
	if next == nil {
		t.Fatalf("nothing was unwound: %v", err)
	}
	t.Cleanup(next.Close)
	d.Close()
	return next
}

func TestAPipeIsUnwoundAgainWithAChosenBinary(t *testing.T) {
	options := searching()
	options.UnwindLater = true
	d := openNamed(t, ParseInput("-", bytes.NewReader(readStepped(t, "arm64-gcc.data.gz"))), options)
	wantStop(t, d, model.StopNotUnwound)

	d = unwound(t, d)
	wantStop(t, d, model.StopNoFile)
	same, err := d.Unwind(t.Context(), nil)
	if same != nil || err != nil {
		t.Fatalf("with the same binaries, the recording was read again: %v", err)
	}

	_ = d.ChooseFile(0, steppedAlone(t, "arm64-gcc", "renamed")) // There are no settings to save.
	d = unwound(t, d)
	wantStop(t, d, model.StopAtEntry)

	_ = d.Undo()
	wantStop(t, unwound(t, d), model.StopNoFile)
}

func TestAnExportKeepsWhyStacksStop(t *testing.T) {
	d := openNamed(t, Input{Path: steppedAlone(t, "arm64-gcc.data.gz", "perf.data")}, searching())
	path := filepath.Join(t.TempDir(), "export.json")
	err := d.Export(t.Context(), path, export.Options{})
	if err != nil {
		t.Fatal(err)
	}
	advice := wantStop(t, openNamed(t, Input{Path: path}, searching()), model.StopNoFile)
	if !strings.Contains(advice, "open the recording itself") {
		t.Errorf("the advice is %q", advice)
	}
}
