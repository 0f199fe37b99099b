package analysis

import (
	"slices"
	"testing"

	"tokay/model"
)

func TestWhichCallsAreOneFunction(t *testing.T) {
	type defined = model.Definition
	at := func(d defined) model.Call { return model.Call{Name: "f", Defined: d} }
	in := func(file string) model.Call { return model.Call{Name: "f", File: file, Line: 9} }
	disk, net := at(defined{File: "/disk/a.c", Line: 1}), at(defined{File: "/net/a.c", Line: 1})
	// Calls with the same letter in want are one function.
	for name, test := range map[string]struct {
		calls []model.Call
		want  string
	}{
		"statics":          {[]model.Call{disk, net, disk, net}, "abab"},
		"lines":            {[]model.Call{disk, at(defined{File: "/disk/a.c", Line: 2})}, "ab"},
		"columns":          {[]model.Call{disk, at(defined{File: "/disk/a.c", Line: 1, Column: 9})}, "ab"},
		"starts":           {[]model.Call{at(defined{Start: 16}), at(defined{Start: 32}), at(defined{Start: 16})}, "aba"},
		"two paths":        {[]model.Call{disk, net, at(defined{File: "/net/../disk/a.c", Line: 1})}, "aba"},
		"one unknown":      {[]model.Call{at(defined{}), disk}, "aa"},
		"unknown of two":   {[]model.Call{at(defined{}), disk, net}, "abc"},
		"included code":    {[]model.Call{disk, {Name: "f", File: "b.c", Line: 5, Defined: disk.Defined}}, "aa"},
		"only their lines": {[]model.Call{in("disk.c"), in("net.c"), in("disk.c")}, "aba"},
		"a header's line":  {[]model.Call{in("vector.h"), in("net.c"), in("body.inc")}, "aaa"},
	} {
		identities := newIdentities(0)
		var chain []FuncID
		for _, call := range test.calls {
			chain = identities.appendChain(chain, &model.Location{Calls: []model.Call{call}})
		}
		var seen []FuncID
		got := ""
		for _, id := range chain {
			id = identities.settle(id)
			if !slices.Contains(seen, id) {
				seen = append(seen, id)
			}
			got += string(rune('a' + slices.Index(seen, id)))
		}
		if got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}

func TestOneStretchOfCodeIsOneFunction(t *testing.T) {
	identities := newIdentities(0)
	var chain []FuncID
	for _, file := range []string{"parser.c", "lexer.c"} {
		calls := []model.Call{{Name: "parse", File: file, Line: 3}}
		chain = identities.appendChain(chain, &model.Location{HasFunc: true, FuncStart: 16, Calls: calls})
	}
	if chain[0] != chain[1] {
		t.Errorf("got %v", chain)
	}
}
