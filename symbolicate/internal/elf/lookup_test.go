package elf

import (
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/edsrzf/mmap-go"

	"tokay/model"
	"tokay/symbolicate/internal/names"
	"tokay/symbolicate/internal/object"
)

func TestLookupAgreesWithLLVMSymbolizer(t *testing.T) {
	for _, path := range samples(t) {
		t.Run(path, func(t *testing.T) {
			var addresses []uint64
			var chains [][]string
			for line := range strings.Lines(string(must(os.ReadFile(strings.TrimSuffix(path, ".so") + ".txt")))) {
				fields := strings.Split(strings.TrimSpace(line), "\t")
				addresses = append(addresses, must(strconv.ParseUint(fields[0], 16, 64)))
				for i, call := range fields[1:] {
					symbol, place, _ := strings.Cut(call, " ")
					fields[i+1] = names.Display(symbol) + " " + place
				}
				chains = append(chains, fields[1:])
			}
			answer := must(image(source(path)).Lookup(t.Context(), addresses))
			if len(answer.Problems) > 0 {
				t.Error(answer.Problems)
			}
			for i, l := range answer.Locations {
				var got []string
				for _, call := range l.Calls {
					got = append(got, fmt.Sprint(call.Name, " ", call.File, " ", call.Line))
				}
				if !slices.Equal(got, chains[i]) || l.Address != addresses[i] || l.Address-l.FuncStart >= l.FuncSize {
					t.Errorf("%#x: got %q in %#x+%d, want %q", addresses[i], got, l.FuncStart, l.FuncSize, chains[i])
				}
			}
		})
	}
}

// A batch takes short cuts that a single address does not.
func TestBatchEqualsSingleLookups(t *testing.T) {
	for _, path := range []string{"testdata/gcc-lto.so", "testdata/x86.so", cases + "dwarf5/symbols/libnss3.so"} {
		f := image(source(path))
		for _, want := range lookupAll(t, source(path)).Locations {
			if got := locate(t, f, want.Address); !reflect.DeepEqual(got, want) {
				t.Fatalf("%s: alone %+v, in a batch %+v", path, got, want)
			}
		}
	}
}

func TestCompanionFiles(t *testing.T) {
	for path, problem := range map[string]string{
		cases + "dwo/symbols/libxul.so":  ".dwo (and 2 more)",
		cases + "dwp/symbols/libxul.so":  "no matching split debug file",
		cases + "dwp/symbols/libnss3.so": "no matching split debug file",
		cases + "dwz/symbols/libxul.so":  "firefox.debug was not found",
		"testdata/supplemented.so":       "supplemented.sup was not found",
	} {
		s := source(path)
		whole := lookupAll(t, s)
		if len(whole.Problems) > 0 || deepest(whole) < 3 {
			t.Errorf("%s: chains of up to %d calls, with problems %q", path, deepest(whole), whole.Problems)
		}
		for _, s.Finder = range []object.Finder{nil, impostor{cases + "dwz/symbols/libnss3.so"}, impostor{"testdata/type-units.so-back.dwo"}} {
			alone := lookupAll(t, s)
			if !mentions(alone, problem) {
				t.Errorf("%s with %v: problems %q, want %q", path, s.Finder, alone.Problems, problem)
			}
			for i, l := range alone.Locations {
				if outerName(l) != outerName(whole.Locations[i]) {
					t.Fatalf("%s with %v: %#x is %q, want %q", path, s.Finder, l.Address, outerName(l), outerName(whole.Locations[i]))
				}
			}
		}
	}
}

func TestStubsAreNamedAfterTheirTargets(t *testing.T) {
	for _, name := range []string{"dwarf2", "dwarf64", "clang-lto", "x86", "thumb", "arm64", "riscv"} {
		path := "testdata/" + name + ".so"
		var got []string
		for _, l := range lookupAll(t, source(path)).Locations {
			if l.Address == l.FuncStart && strings.HasSuffix(outerName(l), "@plt") {
				got = append(got, l.Calls[0].RawName)
			}
		}
		// In these files the stubs are in the order of their relocations.
		f := oracle(t, path)
		symbols, table := must(f.DynamicSymbols()), f.Section(".rela.plt")
		if table == nil {
			table = f.Section(".rel.plt")
		}
		var want []string
		for entry := range slices.Chunk(must(table.Data()), int(table.Entsize)) {
			index := elf.R_SYM32(f.ByteOrder.Uint32(entry[4:]))
			if f.Class == elf.ELFCLASS64 {
				index = elf.R_SYM64(f.ByteOrder.Uint64(entry[8:]))
			}
			want = append(want, symbols[index-1].Name+"@plt")
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestWithoutSectionHeaders(t *testing.T) {
	for _, path := range []string{"testdata/dwarf2.so", "testdata/x86.so", "testdata/thumb.so", "testdata/mips-be.so"} {
		s := source(path)
		whole := image(source(path))
		if elf.Class(s.Data[elf.EI_CLASS]) == elf.ELFCLASS64 {
			clear(s.Data[40:48])
		} else {
			clear(s.Data[32:36])
		}
		f := image(s)
		if got, want := f.Info(), whole.Info(); got.ID != want.ID || got.Detail != object.Exports || !got.HasCode {
			t.Errorf("%s: %+v", path, got)
		}
		for _, symbol := range must(oracle(t, path).DynamicSymbols()) {
			if elf.ST_TYPE(symbol.Info) == elf.STT_FUNC && symbol.Section != elf.SHN_UNDEF {
				if got := outerName(locate(t, f, symbol.Value)); got != names.Display(symbol.Name) {
					t.Errorf("%s: %s is %q", path, symbol.Name, got)
				}
			}
		}
		if got, want := f.Unwind().EHFrame, whole.Unwind().EHFrame; got != want {
			t.Errorf("%s: .eh_frame covers %d bytes, want %d", path, got, want)
		}
	}
}

func TestStrippedFunctionsAreGroupedButNotNamed(t *testing.T) {
	const path = "testdata/dwarf2.so"
	s := source(path)
	h := must(parse(s.Data))
	for _, name := range []string{".symtab", ".debug_info"} {
		clear(h.contents(h.named(name)))
	}
	hidden := symbolNamed(t, path, "_ZL8complaini")
	address := hidden.Value + hidden.Size - 1
	want := model.Location{Address: address, HasFunc: true, FuncStart: hidden.Value, FuncSize: hidden.Size}
	if got := locate(t, image(s), address); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestMiniDebugInfo(t *testing.T) {
	s := source(cases + "minidebuginfo/symbols/libxul.so")
	whole := lookupAll(t, s)
	h := must(parse(s.Data))
	h.contents(h.named(".gnu_debugdata"))[40] ^= 0xff
	damaged := lookupAll(t, s)
	if damaged.Symbols == 0 || damaged.Symbols >= whole.Symbols || !mentions(damaged, ".gnu_debugdata") || whole.Problems != nil {
		t.Errorf("%d symbols and %q; when damaged %d and %q", whole.Symbols, whole.Problems, damaged.Symbols, damaged.Problems)
	}
}

func TestDamagedDWARFLeavesTheSymbols(t *testing.T) {
	for damage, problem := range map[int]string{0: "compression is unknown", 14: "past the limit", 24: "cannot be decompressed"} {
		const path = "testdata/clang-lto.so"
		s := source(path)
		h := must(parse(s.Data))
		h.contents(h.named(".debug_info"))[damage] ^= 0xff
		answer := must(image(s).Lookup(t.Context(), []uint64{symbolNamed(t, path, "start").Value}))
		if outerName(answer.Locations[0]) != "start" || !mentions(answer, problem) {
			t.Errorf("got %+v, want the name and %q", answer, problem)
		}
	}
}

func TestFileThatShrinksCostsOnlyItself(t *testing.T) {
	if os.Getenv("TOKAY_TEST_EMULATOR") == "qemu-aarch64" {
		t.Skip("qemu-user leaves out the address of a bus error, so Go takes it for a nil pointer")
	}
	path := filepath.Join(t.TempDir(), "lib.so")
	if err := os.WriteFile(path, source("testdata/mips-be.so").Data, 0o600); err != nil {
		t.Fatal(err)
	}
	handle := must(os.Open(path))
	defer handle.Close()
	mapped := must(mmap.Map(handle, mmap.RDONLY, 0))
	t.Cleanup(func() { _ = mapped.Unmap() })
	f := image(object.Source{Data: mapped})
	if os.Truncate(path, 0) != nil {
		t.Skip("this system protects mapped files")
	}
	for range 2 {
		if _, err := f.Lookup(t.Context(), everyAddress(f)); err == nil || !strings.Contains(err.Error(), "changed") {
			t.Errorf("got %v", err)
		}
	}
}

func TestLookupCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	f := image(source("testdata/clang-lto.so"))
	if _, err := f.Lookup(ctx, everyAddress(f)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestResultsDoNotPointIntoTheFile(t *testing.T) {
	for _, path := range samples(t) {
		s := source(path)
		got := lookupAll(t, s)
		clear(s.Data)
		if !reflect.DeepEqual(got, lookupAll(t, source(path))) {
			t.Errorf("%s: the answer changed with the file", path)
		}
	}
}
