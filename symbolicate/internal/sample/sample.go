// Package sample serves the tests of the Windows and macOS formats. It holds one program,
// built for each of them by testdata/make.py, and what LLVM's tools say of each build.
package sample

import (
	"bytes"
	"embed"
	"encoding/binary"
	"fmt"
	"io"
	"strconv"
	"strings"
	"testing"

	"tokay/model"
	"tokay/symbolicate/internal/object"
)

//go:embed testdata
var files embed.FS

// Read returns a copy of one of the files.
func Read(t testing.TB, name string) []byte {
	t.Helper()
	data, err := files.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// Format is the two functions of a format's package.
type Format struct {
	Identify func(io.ReaderAt, int64) ([]object.Info, error)
	Open     func(object.Source) (object.File, error)
}

// Load opens a source, and checks that Identify says the same of it.
func (f Format) Load(t testing.TB, source object.Source) object.File {
	t.Helper()
	file, err := f.Open(source)
	if err != nil {
		t.Fatal(err)
	}
	infos, err := f.Identify(bytes.NewReader(source.Data), int64(len(source.Data)))
	for _, info := range infos {
		if info == file.Info() {
			return file
		}
	}
	t.Fatalf("Open says %+v, but Identify says %+v, %v", file.Info(), infos, err)
	return nil
}

// Fuzz checks that no data makes a reader panic, hang, or answer for other addresses.
func (f Format) Fuzz(fuzzer *testing.F, finder object.Finder, seeds ...[]byte) {
	for _, seed := range seeds {
		fuzzer.Add(seed)
	}
	var addresses []uint64
	for address := uint64(0); address < 0x1300; address += 29 {
		addresses = append(addresses, address)
	}
	addresses = append(addresses, 1<<32, 1<<64-1)
	fuzzer.Fuzz(func(t *testing.T, data []byte) {
		infos, _ := f.Identify(bytes.NewReader(data), int64(len(data)))
		for _, info := range infos {
			file, err := f.Open(object.Source{Data: data, Slice: info.Slice, Finder: finder})
			if err != nil {
				continue
			}
			// A panic that Guard caught comes back as an error, which fails the test too.
			if locations := Lookup(t, file, addresses...).Locations; len(locations) != len(addresses) {
				t.Fatalf("%d locations for %d addresses", len(locations), len(addresses))
			}
			if image, isImage := file.(object.Image); isImage {
				image.Unwind()
				image.Code(0x1000, 16)
				image.StartsThread(0x1000)
			}
			if recorder, ok := file.(object.SourceRecorder); ok {
				recorder.SourceRecord(t.Context(), 0x1028, `C:\src\sample.cpp`)
			}
			if reader, ok := file.(object.SlotReader); ok {
				reader.Slots(append([]uint64{0x2000, 0x2100}, addresses...))
			}
		}
	})
}

// Lookup fails the test if the lookup fails.
func Lookup(t testing.TB, file object.File, addresses ...uint64) object.Answer {
	t.Helper()
	answer, err := file.Lookup(t.Context(), addresses)
	if err != nil {
		t.Fatal(err)
	}
	for i, location := range answer.Locations {
		if location.Address != addresses[i] {
			t.Fatalf("asked for %#x and got %#x", addresses[i], location.Address)
		}
	}
	return answer
}

// Expect checks what some addresses are called. A chain is written outermost first, as in
// "outer a.c:3 > inlined a.h:9", and an address with no name as its placeholder.
func Expect(t testing.TB, file object.File, want map[uint64]string) {
	t.Helper()
	for address, chain := range want {
		if got := spell(Lookup(t, file, address).Locations[0]); got != chain {
			t.Errorf("%#x is %q, want %q", address, got, chain)
		}
	}
}

func spell(l model.Location) string {
	if len(l.Calls) == 0 {
		return l.Placeholder()
	}
	parts := make([]string, len(l.Calls))
	for i, call := range l.Calls {
		if parts[i] = call.Name; call.Line != 0 {
			parts[i] += fmt.Sprintf(" %s:%d", baseName(call.File), call.Line)
		}
	}
	return strings.Join(parts, " > ")
}

func baseName(path string) string { return path[strings.LastIndexAny(path, `/\`)+1:] }

// AgreesWithLLVM checks every address of every function against a build's record.
func AgreesWithLLVM(t testing.TB, file object.File, build string) {
	t.Helper()
	var addresses []uint64
	var chains [][]string
	for line := range strings.Lines(string(Read(t, build+".txt"))) {
		fields := strings.Fields(line)
		start, _ := strconv.ParseUint(fields[0], 16, 64)
		end, _ := strconv.ParseUint(fields[1], 16, 64)
		for address := start; address < end; address++ {
			addresses, chains = append(addresses, address), append(chains, fields[2:])
		}
	}
	if len(addresses) == 0 {
		t.Fatalf("%s has no addresses", build)
	}
	for i, location := range Lookup(t, file, addresses...).Locations {
		if !agrees(location.Calls, chains[i]) {
			t.Fatalf("%#x is %q, want %q", location.Address, spell(location), chains[i])
		}
	}
}

func agrees(calls []model.Call, chain []string) bool {
	if len(calls) != len(chain) {
		return false
	}
	for i, call := range calls {
		name, position, _ := strings.Cut(chain[i], ":")
		// A PDB has no line 0: such code keeps the line before it.
		samePosition := strings.HasSuffix(position, ":0") || position == fmt.Sprintf("%s:%d", baseName(call.File), call.Line)
		if !samePosition || !strings.Contains(call.Name, name) {
			return false
		}
	}
	return true
}

// Fields packs little-endian fields: sized integers, NUL-terminated strings, and bytes.
// A plain int takes four bytes.
func Fields(fields ...any) (data []byte) {
	for _, field := range fields {
		switch value := field.(type) {
		case string:
			data = append(append(data, value...), 0)
		case int:
			data = binary.LittleEndian.AppendUint32(data, uint32(value))
		default:
			data, _ = binary.Append(data, binary.LittleEndian, value)
		}
	}
	return data
}
