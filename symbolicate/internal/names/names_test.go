package names

import (
	"strings"
	"testing"

	"tokay/model"
)

const moduleHash = "0123456789abcdef0123456789abcdef"

// The demangled spellings are those of c++filt and llvm-undname.
var spellings = map[string]string{
	"m": "m", "w": "w", "i": "i", "__GI___open": "__GI___open", "_Rb_tree_lookup": "_Rb_tree_lookup",
	"_Zeal": "_Zeal", "": "", ".cold": ".cold", "-[NSView drawRect:]": "-[NSView drawRect:]", "f@8": "f@8",
	"main.run.func1.2": "main.run.func1.2", "runtime.main": "runtime.main", "price$1": "price$1",

	"parse.cold": "parse", "parse.isra.0.cold": "parse", "parse.constprop.3.part.1": "parse", "parse.4012": "parse",
	"parse.llvm.123": "parse", "parse.lto_priv.0": "parse", "parse$" + moduleHash: "parse",
	"parse$" + moduleHash + ".cfi": "parse", "memcpy@@GLIBC_2.14": "memcpy", "memcpy@GLIBC_2.2.5": "memcpy",

	"_ZN2js8RunStateC2Ev":                 "js::RunState::RunState()",
	"_Z3maxIiET_S0_S0_":                   "int max<int>(int, int)",
	"_ZL4workv.__uniq.1234.llvm.99":       "work()",
	"_ZL4workv.unheard_of.1":              "work()",
	"_ZL4workv$" + moduleHash:             "work()",
	"_ZdlPv@plt":                          "operator delete(void*)@plt",
	"_ZdlPv@@GLIBCXX_3.4":                 "operator delete(void*)",
	"_ZThn8_N4View4DrawEv":                "non-virtual thunk to View::Draw()",
	"_ZTv0_n24_N4View4DrawEv.cold":        "virtual thunk to View::Draw()",
	"_RNvCs15kBYyAo9fc_7mycrate7example":  "mycrate::example",
	"_RNvCs15kBYyAo9fc_3app3run.llvm.123": "app::run",
	"?Draw@View@@QEAAXH@Z":                "View::Draw(int)",

	"_ZN4demo2_x17h0123456789abcdefE":                                                  "demo::_x",
	"_ZN4demo3__x17h0123456789abcdefE":                                                 "demo::__x",
	"_ZN49_$LT$demo..Cell$u20$as$u20$core..clone..Clone$GT$5clone17h0123456789abcdefE": "<demo::Cell as core::clone::Clone>::clone",
	"_ZN4demo8caf$ue9$17h0123456789abcdefE":                                            "demo::café",

	"_D8geometry4areaFiiZi": "geometry.area", "_D8geometry4areaFiiZi.cold": "geometry.area",
	"_DYNAMIC_hook": "_DYNAMIC_hook", "_D3D_Init": "_D3D_Init",

	"_ZN4core3ptr23drop_in_place$LT$u8$GT$17h0123456789abcdefE":            "core::ptr::drop_in_place<u8>",
	"_ZN3app3run28_$u7b$$u7b$closure$u7d$$u7d$17h0123456789abcdefE.llvm.1": "app::run::{{closure}}",
}

func TestDisplay(t *testing.T) {
	var cache Cache
	for raw, want := range spellings {
		if got := Display(raw); got != want {
			t.Errorf("%q is shown as %q, want %q", raw, got, want)
		}
		for range 2 {
			if got := cache.Call(raw); got != (model.Call{Name: want, RawName: raw}) {
				t.Errorf("%q is cached as %+v", raw, got)
			}
		}
	}
}

func TestNameSurvivesUnreadableParameters(t *testing.T) {
	if got := Display("_ZN4View4DrawET_"); got != "View::Draw" {
		t.Errorf("got %q", got)
	}
}

func TestExponentialNameIsCut(t *testing.T) {
	// Each parameter is a pair of the one before.
	symbol := "_Z1f1PIiiE"
	for _, digit := range "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ" {
		symbol += strings.ReplaceAll("S_IS#_S#_E", "#", string(digit))
	}
	if got := Display(symbol); len(got) > 1<<lengthBits || got == "" {
		t.Errorf("got %d bytes", len(got))
	}
}

func TestImproves(t *testing.T) {
	var cache Cache
	for _, c := range []struct {
		symbol, described string
		want              bool
	}{
		{"anything", "", true},
		{"malloc", "__libc_malloc", true},
		{"realpath@@GLIBC_2.3", "__realpath", true},
		{"free", "arena_free", false},
		{"isnan_do_not_use", "__isnan", false},
		{"_ZZ4mainENKUlvE_clEv", "operator()", true},
		{"_ZN12_GLOBAL__N_13maxIiEEvv", "max<int>", true},
		{"_ZN5Batch10MarkCommitEv", "MarkEndPrepare", false},
	} {
		if got := Improves(cache.Call(c.symbol), cache.Call(c.described)); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func FuzzDisplay(f *testing.F) {
	for raw := range spellings {
		f.Add(raw)
	}
	f.Fuzz(func(t *testing.T, raw string) {
		if got := Display(raw); !Mangled(raw) && !strings.HasPrefix(raw, strings.TrimSuffix(got, "@plt")) {
			t.Errorf("%q is not mangled, yet is shown as %q", raw, got)
		}
	})
}
