package export

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"

	"tokay/model"
	"tokay/model/analysis/marker"
	"tokay/model/gecko"
)

const recordings = "../../testdata/profiles/"

// sample is a profile with its source and names.
type sample struct {
	*model.Profile
	source  []byte
	symbols model.Symbols
	spelled []string // each stack
}

func open(t testing.TB, source []byte) *sample {
	t.Helper()
	p, err := gecko.Read(t.Context(), bytes.NewReader(source), gecko.Options{})
	if err != nil {
		t.Fatalf("%v in %.2000s", err, source)
	}
	return &sample{Profile: p, source: source}
}

func load(t testing.TB, path string) *sample {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if unpacked, err := gzip.NewReader(bytes.NewReader(data)); err == nil {
		data, _ = io.ReadAll(unpacked)
	}
	return open(t, data)
}

// named gives every address of the first library two calls, named after it.
func (s *sample) named() *sample {
	if len(s.Libs) == 0 {
		return s
	}
	names := &model.LibNames{Settled: true}
	for _, address := range s.Libs[0].Addresses {
		at := address.Guess()
		names.Locations = append(names.Locations, model.Location{Address: at, HasFunc: true, FuncStart: at &^ 0xff, FuncSize: 0x100, Calls: []model.Call{
			{Name: fmt.Sprintf("outer_%x(int)", at), RawName: "_Z5outeri", File: "/build/src/outer.cpp", Line: 3},
			{Name: "inlined", RawName: "inlined", File: "src/inlined.h", Line: 40},
		}})
	}
	s.symbols = model.Symbols{names}
	return s
}

func handMade(t testing.TB) *sample { return load(t, "testdata/raw.json").named() }

func (s *sample) export(t testing.TB, opts Options) []byte {
	t.Helper()
	var out bytes.Buffer
	opts.Source = bytes.NewReader(s.source)
	if err := Write(t.Context(), &out, s.Profile, s.symbols, opts); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func (s *sample) reopen(t testing.TB, opts Options) *sample {
	t.Helper()
	return open(t, s.export(t, opts))
}

// stack spells a stack root first, without the help of the code under test. A long one is
// shortened to a checksum and its end.
func (s *sample) stack(id model.StackID) string {
	if s.spelled == nil {
		s.spelled = make([]string, len(s.Stacks.Frame))
		for i, frame := range s.Stacks.Frame {
			text := s.stack(s.Stacks.Parent[i])
			for _, name := range s.names(s.Frames[frame]) {
				text = extend(text, name)
			}
			s.spelled[i] = text
		}
	}
	if id == model.None {
		return ""
	}
	return s.spelled[id]
}

func extend(stack, name string) string {
	if len(stack) > 100 {
		stack = strconv.Itoa(int(crc32.ChecksumIEEE([]byte(stack))))
	}
	return strings.TrimPrefix(stack+";"+name, ";")
}

func (s *sample) names(frame model.Frame) (names []string) {
	if frame.Lib == model.None {
		return []string{s.Funcs[frame.Func].Name}
	}
	location := s.symbols.Locate(s.Profile, frame.Lib, frame.Address)
	for _, call := range location.Calls {
		names = append(names, call.Name)
	}
	if names == nil {
		return []string{location.Placeholder()}
	}
	return names
}

func (s *sample) samples() (lines []string) {
	for _, thread := range s.Threads {
		for _, table := range []model.Samples{thread.Samples, thread.JSAllocations, thread.NativeAllocations} {
			for row, stack := range table.Stack {
				lines = append(lines, fmt.Sprintf("%s %s %.2f %s %v", thread.TID, table.Unit, math.Round(table.Time[row]*1e6)/1e6, s.stack(stack), table.WeightOf(row)))
			}
		}
	}
	return lines
}

func (s *sample) markers() (lines []string) {
	index := marker.NewIndex(s.Profile)
	for thread := range s.Threads {
		for _, m := range index.Markers(thread) {
			line := fmt.Sprintf("%s %.0f-%.0f", m.Name, m.Start, m.End)
			if !strings.HasPrefix(index.Type(m), "GC") { // their timings change their form
				line += " " + index.Label(m, marker.InTable)
			}
			if cause, ok := index.Cause(m); ok {
				line += " from " + s.stack(cause.Stack)
			}
			lines = append(lines, line)
		}
	}
	return lines
}

func sameLines(t testing.TB, got []string, want ...string) {
	t.Helper()
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			t.Fatalf("line %d:\n got %q\nwant %q", i, got[i], want[i])
		}
	}
	if len(got) != len(want) {
		t.Fatalf("%d lines, want %d: %.20q", len(got), len(want), got)
	}
}

func holds(t testing.TB, text []byte, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !bytes.Contains(text, []byte(part)) {
			t.Errorf("%q is missing", part)
		}
	}
}

func lacks(t testing.TB, text []byte, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if at := bytes.Index(text, []byte(part)); at >= 0 {
			t.Errorf("%q is left in %q", part, text[max(0, at-80):min(len(text), at+80)])
		}
	}
}
