package symbolicate

import (
	"debug/elf"
	"encoding/hex"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/gzip"

	"tokay/internal/model/unwind"
	"tokay/model"
	"tokay/symbolicate/internal/object"
)

// step is one instruction of testdata/unwind/program.c. Its frames come from watching calls and returns under qemu.
type step struct {
	Registers, Stack []byte
	Frames           []uint64
}

// stepped is one build of that program.
type stepped struct {
	name  string
	lib   model.Lib
	code  unwind.Mapping
	steps []step
	// elsewhere, unless it is empty, is a part of the code that is mapped as if it were in no file.
	elsewhere unwind.Mapping
}

func readStepped(t *testing.T, name string) *stepped {
	t.Helper()
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	path := filepath.Join("testdata", "unwind", name)
	binary, err := elf.Open(path)
	check(err)
	defer binary.Close()
	note, err := binary.Section(".note.gnu.build-id").Data()
	check(err)
	arch, _, _ := strings.Cut(name, "-")
	s := &stepped{name: name, lib: model.Lib{Name: name, Arch: arch, CodeID: hex.EncodeToString(note[16:])}}
	for _, segment := range binary.Progs {
		if segment.Type == elf.PT_LOAD && segment.Flags&elf.PF_X != 0 {
			s.code = unwind.Mapping{Start: segment.Vaddr, End: segment.Vaddr + segment.Memsz, Offset: segment.Off}
		}
	}
	file, err := os.Open(path + ".json.gz")
	check(err)
	defer file.Close()
	text, err := gzip.NewReader(file)
	check(err)
	check(json.NewDecoder(text).Decode(&s.steps))
	return s
}

func searchIn(t *testing.T, fix Fix, paths ...string) BinarySearch {
	t.Helper()
	return BinarySearch{
		Context: t.Context(), Session: new(Session), Options: Options{Paths: paths, OnlyPaths: true},
		Request: func(lib *model.Lib) Request { return Request{Lib: lib, Fix: fix} },
	}
}

// unwind gives each step's stack at most some bytes. It fails unless every frame is a true one, with none skipped,
// and returns how often each reason ended a stack.
func (s *stepped) unwind(t *testing.T, binaries *Binaries, stackBytes int) map[model.Stop]int {
	t.Helper()
	stops := map[model.Stop]int{}
	s.run(t, binaries, stackBytes, func(want []uint64, frames []unwind.Frame) {
		var got []uint64
		for _, frame := range frames {
			got = append(got, frame.Address)
		}
		stop := frames[len(frames)-1].Stop
		stops[stop]++
		isWhole := len(got) == len(want)
		if len(got) > len(want) || !slices.Equal(got, want[:len(got)]) || stop == model.StopAtEntry && !isWhole {
			t.Errorf("%s: got %x with reason %d, want %x", s.name, got, stop, want)
		}
	})
	return stops
}

func (s *stepped) run(t *testing.T, binaries *Binaries, stackBytes int, check func([]uint64, []unwind.Frame)) {
	t.Helper()
	mask := map[string]uint64{"x86_64": 0xff0fff, "arm64": 1<<33 - 1}[s.lib.Arch]
	code := s.code
	code.Library = &unwind.Library{Lib: s.lib}
	mappings := mappingList{code}
	if s.elsewhere.End != 0 {
		rest := code
		rest.Start = s.elsewhere.End
		rest.Offset += rest.Start - code.Start
		code.End = s.elsewhere.Start
		mappings = mappingList{code, s.elsewhere, rest}
	}
	queue := unwind.NewQueue(t.Context(), binaries, check)
	for _, each := range s.steps {
		queue.Add(each.Frames, &unwind.Sample{
			Registers: unwind.ArchOfPerfMask(mask).PerfRegisters(mask, each.Registers),
			Stack:     each.Stack[:min(len(each.Stack), stackBytes)],
			Mappings:  mappings,
		})
	}
	for _, err := range []error{queue.Finish(), binaries.Close()} {
		if err != nil {
			t.Fatal(err)
		}
	}
}

const wholeStack = 1 << 16

func forEachArch(t *testing.T, test func(t *testing.T, arch string)) {
	t.Helper()
	for _, arch := range []string{"x86_64", "arm64"} {
		t.Run(arch, func(t *testing.T) { test(t, arch) })
	}
}

func TestTablesUnwindEveryInstruction(t *testing.T) {
	forEachArch(t, func(t *testing.T, arch string) {
		for _, way := range []string{"gcc", "lld", "debug-frame"} {
			s := readStepped(t, arch+"-"+way)
			stops := s.unwind(t, NewBinaries(searchIn(t, Fix{}, "testdata/unwind")), wholeStack)
			if stops[model.StopAtEntry] != len(s.steps) {
				t.Errorf("%s: of %d stacks, these stopped: %v", way, len(s.steps), stops)
			}
		}
	})
}

func TestWithoutTablesNoFrameIsInventedOrSkipped(t *testing.T) {
	forEachArch(t, func(t *testing.T, arch string) {
		// On arm64, frame pointers do not tell where a signal's frame lies.
		for way, leastWhole := range map[string]float64{"frame-pointers": 0.85, "frame-pointers-stripped": 0.85, "nothing": 0} {
			s := readStepped(t, arch+"-"+way)
			stops := s.unwind(t, NewBinaries(searchIn(t, Fix{}, "testdata/unwind")), wholeStack)
			whole := stops[model.StopAtEntry]
			if float64(whole) < leastWhole*float64(len(s.steps)) || whole+stops[model.StopNoTable] != len(s.steps) {
				t.Errorf("%s: of %d stacks, these stopped: %v", way, len(s.steps), stops)
			}
		}
	})
}

func TestAShortCopyOfTheStackIsBlamed(t *testing.T) {
	forEachArch(t, func(t *testing.T, arch string) {
		s := readStepped(t, arch+"-gcc")
		stops := s.unwind(t, NewBinaries(searchIn(t, Fix{}, "testdata/unwind")), 64)
		if stops[model.StopStackBytes] == 0 || stops[model.StopStackBytes]+stops[model.StopAtEntry] != len(s.steps) {
			t.Errorf("of %d stacks, these stopped: %v", len(s.steps), stops)
		}
	})
}

// moveOut maps a function as if it were in no file, and leaves out the steps within it.
func (s *stepped) moveOut(t *testing.T, function string) {
	t.Helper()
	binary, err := elf.Open(filepath.Join("testdata", "unwind", s.name))
	if err != nil {
		t.Fatal(err)
	}
	defer binary.Close()
	symbols, _ := binary.Symbols()
	symbol := symbols[slices.IndexFunc(symbols, func(symbol elf.Symbol) bool { return symbol.Name == function })]
	s.elsewhere = unwind.Mapping{Start: symbol.Value, End: symbol.Value + symbol.Size}
	s.steps = slices.DeleteFunc(s.steps, func(each step) bool { return each.Frames[0]-symbol.Value < symbol.Size })
}

func TestStacksLeadThroughCodeInNoFile(t *testing.T) {
	// The first is like JIT code that keeps a frame pointer, and the second like a vDSO that is not at hand.
	forEachArch(t, func(t *testing.T, arch string) {
		functions := map[string][]string{"x86_64": {"varying"}, "arm64": {"varying", "return_from_signal"}}
		for _, function := range functions[arch] {
			s := readStepped(t, arch+"-gcc")
			s.moveOut(t, function)
			stops := s.unwind(t, NewBinaries(searchIn(t, Fix{}, "testdata/unwind")), wholeStack)
			if stops[model.StopAtEntry] != len(s.steps) {
				t.Errorf("%s: of %d stacks, these stopped: %v", function, len(s.steps), stops)
			}
		}
	})
}

// underName returns a folder that holds one of the builds under another's name.
func underName(t *testing.T, build, name string) string {
	t.Helper()
	folder := t.TempDir()
	content, err := os.ReadFile(filepath.Join("testdata", "unwind", build))
	if err == nil {
		err = os.WriteFile(filepath.Join(folder, name), content, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	return folder
}

func TestAnotherBuildIsNotUsedEvenIfChosen(t *testing.T) {
	s := readStepped(t, "x86_64-gcc")
	folder := underName(t, "x86_64-debug-frame", s.name)
	forced := Fix{File: filepath.Join(folder, s.name)}
	for _, fix := range []Fix{{}, forced} {
		stops := s.unwind(t, NewBinaries(searchIn(t, fix, folder)), wholeStack)
		if stops[model.StopNoFile] != len(s.steps) {
			t.Errorf("with %+v, of %d stacks, these stopped: %v", fix, len(s.steps), stops)
		}
	}
	stops := s.unwind(t, NewBinaries(searchIn(t, forced, "testdata/unwind")), wholeStack)
	if stops[model.StopAtEntry] != len(s.steps) {
		t.Errorf("beside the right build, of %d stacks, these stopped: %v", len(s.steps), stops)
	}
}

func TestABinaryThatIsRewrittenInUseFailsTheReading(t *testing.T) {
	s := readStepped(t, "x86_64-gcc")
	folder := underName(t, "x86_64-gcc", s.name)
	binaries := NewBinaries(searchIn(t, Fix{}, folder))
	if binaries.Open(&s.lib) == nil {
		t.Fatal("the binary was not found")
	}
	later := time.Now().Add(time.Hour)
	must(0, os.Chtimes(filepath.Join(folder, s.name), later, later))
	if err := binaries.Close(); !errors.Is(err, object.ErrChanged) {
		t.Errorf("closing gave %v", err)
	}
}

// mappingList is a process's mappings, ascending.
type mappingList []unwind.Mapping

func (l mappingList) Highest() uint64 { return l[len(l)-1].End - 1 }

func (l mappingList) At(address uint64) *unwind.Mapping {
	for i := range l {
		if address >= l[i].Start && address < l[i].End {
			return &l[i]
		}
	}
	return nil
}
