package object

import (
	"fmt"
	"os"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"tokay/internal/seedtest"
	"tokay/model"
)

var someCode = []Segment{{Address: 100, Size: 100}}

func TestMain(m *testing.M) {
	seedtest.FixSeed()
	os.Exit(m.Run())
}

func TestFunctionEnds(t *testing.T) {
	table := NewTable([]Symbol{
		{Address: 190, Name: "last"},
		{Address: 100, Size: 10, Name: "sized"},
		{Address: 104, Size: 2}, // a bare start does not split a named function
		{Address: 120, Name: "framed"}, {Address: 120, Size: 5},
		{Address: 130, Name: "unsized"},
		{Address: 140, Size: 20, Name: "outer"}, {Address: 145, Size: 5, Name: "inner"},
		{Address: 170, Size: 4},
		{Address: 300, Name: "outside"},
	}, someCode)
	for address, want := range map[uint64]string{
		99: "", 100: "sized 100+10", 105: "sized 100+10", 110: "", 124: "framed 120+5", 125: "",
		139: "unsized 130+10", 145: "inner 145+5", 150: "outer 140+20", 160: "", 173: " 170+4", 174: "",
		199: "last 190+10", 200: "", 300: "",
	} {
		got := ""
		if s, found := table.At(address); found {
			got = fmt.Sprintf("%s %d+%d", s.Name, s.Address, s.Size)
		}
		if got != want {
			t.Errorf("%d is in %q, want %q", address, got, want)
		}
	}
}

func TestAliases(t *testing.T) {
	for _, aliases := range [][]Symbol{ // the best first
		{{Name: "malloc"}, {Name: "__libc_malloc"}, {Name: "__GI___libc_malloc", Binding: Local}, {}},
		{{Name: "write", Binding: Weak}, {Name: "__write"}},
		{{Name: "strchr"}, {Name: "index", Binding: Weak}},
		{{Name: "open"}, {Name: "open64"}},
		{{Name: "__isnan"}, {Name: "isnan_do_not_use", Binding: Local}},
	} {
		want := aliases[0].Name
		symbols := slices.Clone(aliases)
		slices.Reverse(symbols)
		for _, list := range [][]Symbol{symbols, slices.Clone(aliases)} {
			table := NewTable(list, []Segment{{Size: 1}})
			if got, _ := table.At(0); got.Name != want || table.Names() != 1 {
				t.Errorf("chose %q, want %q", got.Name, want)
			}
		}
	}
}

func TestTableAgreesWithLinearSearch(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var symbols []Symbol
		for _, start := range rapid.SliceOfDistinct(rapid.Uint64Range(100, 160), rapid.ID).Draw(t, "starts") {
			symbols = append(symbols, Symbol{Address: start, Size: rapid.Uint64Range(1, 30).Draw(t, "size"), Name: "f"})
		}
		table := NewTable(slices.Clone(symbols), someCode)
		for address := range uint64(200) {
			var want Symbol
			for _, s := range symbols {
				if address-s.Address < s.Size && s.Address > want.Address {
					want = s
				}
			}
			if got, _ := table.At(address); got != want {
				t.Fatalf("%d is in %+v, want %+v", address, got, want)
			}
		}
	})
}

func TestLocateCompletesDebugInformation(t *testing.T) {
	const lambda = "_ZZ4mainENKUlvE_clEv"
	table := NewTable([]Symbol{{Address: 100, Size: 10, Name: lambda}, {Address: 110, Size: 10, Name: "memcpy"}}, someCode)
	inlined := model.Call{Name: "min", RawName: "min", Line: 2}
	got, err := table.Locate(t.Context(), []uint64{101, 111, 112, 130}, []model.Location{
		{HasFunc: true, FuncStart: 100, FuncSize: 10, Calls: []model.Call{{Name: "operator()", RawName: "operator()", Line: 1}, inlined}},
		{Calls: []model.Call{{File: "copy.S", Line: 3}}},
		{},
		{Calls: []model.Call{{File: "copy.S", Line: 4}}},
	})
	want := []model.Location{
		{Address: 101, HasFunc: true, FuncStart: 100, FuncSize: 10, Calls: []model.Call{
			{Name: "main::{lambda()#1}::operator()() const", RawName: lambda, Line: 1}, inlined,
		}},
		{Address: 111, HasFunc: true, FuncStart: 110, FuncSize: 10, Calls: []model.Call{{Name: "memcpy", RawName: "memcpy", File: "copy.S", Line: 3}}},
		{Address: 112, HasFunc: true, FuncStart: 110, FuncSize: 10, Calls: []model.Call{{Name: "memcpy", RawName: "memcpy"}}},
		{Address: 130},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v (%v)\nwant %+v", got, err, want)
	}
}
