package itanium

import (
	"debug/elf"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ianlancetaylor/demangle"

	"tokay/internal/needtest"
)

// common has each construct that must take the fast path.
var common = []string{
	"_Z1fv", "_ZL1fiz", "_ZN12_GLOBAL__N_11fB5cxx11Ev", "_ZNVK1A1fEDn", "_ZNKR1A1fEv", "_ZNO1A1fEv",
	"_ZN1AIiEC2ERKS0_", "_ZN1A1BD0Ev", "_ZN1AC4IcEEOT_", "_ZN1AltIiEEbT_", "_ZN1AdaEPv", "_ZNK1AcvPKcEv",
	"_ZNSt6vectorISsSaISsEE9push_backERKSs", "_ZSt4swapIiEvRT_S1_",
	"_Z1fPFviERA3_KcM1AKFivEMS4_iKPFvvE", "_Z1fIFviEEvPT_", "_Z1fIA2_cEvRKT_", "_Z1fIKiEvRKT_",
	"_Z1fIRiOcEvOT_RT0_OS4_", "_Z1fIJiRcEEvDpOT_", "_Z1fIJEEviDpRKT_", "_Z1fIJicEEv1AIJDpT_EES3_",
	"_Z1fILi1ELjn2ELb1ELc65EL1E3EEv1AIXT_EE", "_Z1fI1AEvNT_4typeES2_",
	"_ZZ4mainENKUlvE_clEv", "_ZZ1fIiEvT_ENKUliE0_clEi", "_ZZ1fvEN1A1gE_0v", "_ZN1AUt_1fEv",
	"_ZZ1fvENKUlOT_E_clIiEEDaS0_",
	"_Z1gIZ1fIiEvRT_E1AEvS2_", // "S2_" is a reference to the parameter of f, and stands for that of g.
}

// compare reports whether the symbol took the fast path.
func compare(t *testing.T, symbol string) bool {
	t.Helper()
	got, ok := Demangle(symbol)
	if !ok {
		return false
	}
	want, err := demangle.ToString(symbol, demangle.NoClones)
	if got != want {
		t.Errorf("%s\n got %s\nwant %s (%v)", symbol, got, want, err)
	}
	return true
}

func TestCommonSymbolsAreSpelledAsByTheLibrary(t *testing.T) {
	for _, symbol := range common {
		if !compare(t, symbol) {
			t.Errorf("%s was declined", symbol)
		}
		for end := range len(symbol) {
			compare(t, symbol[:end])
		}
	}
}

func TestNearlyAllOfLLVMTakesTheFastPath(t *testing.T) {
	paths, _ := filepath.Glob("/usr/lib/*/libLLVM.so.19*")
	if len(paths) == 0 {
		needtest.Missing(t, "LLVM 19 is not installed")
	}
	library, err := elf.Open(paths[0])
	if err != nil {
		t.Fatal(err)
	}
	defer library.Close()
	symbols, err := library.DynamicSymbols()
	if err != nil {
		t.Fatal(err)
	}
	functions, fast := 0, 0
	for _, symbol := range symbols {
		if elf.ST_TYPE(symbol.Info) != elf.STT_FUNC || !strings.HasPrefix(symbol.Name, "_Z") {
			continue
		}
		functions++
		if compare(t, symbol.Name) {
			fast++
		}
	}
	if fast <= functions*9/10 {
		t.Errorf("only %d of %d functions took the fast path", fast, functions)
	}
}

func TestSymbolsPastTheLimitsAreDeclined(t *testing.T) {
	doubling := "_Z1f1AIiE"
	for _, number := range "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ" {
		doubling += "S_IS" + string(number) + "_S" + string(number) + "_E"
	}
	for _, symbol := range []string{doubling, "_Z1f" + strings.Repeat("P", 60_000) + "i"} {
		if name, ok := Demangle(symbol); ok {
			t.Errorf("%.40s gave %d bytes", symbol, len(name))
		}
	}
}

func FuzzDemangle(f *testing.F) {
	for _, symbol := range common {
		f.Add(symbol)
	}
	f.Fuzz(func(t *testing.T, symbol string) { compare(t, symbol) })
}
