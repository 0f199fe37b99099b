package analysis

import (
	"cmp"
	"slices"

	"tokay/model"
)

// Where a group keeps its stand-ins.
const (
	foldedIndex   = 0
	wholeLibIndex = 1
	// otherCodeIndex is in the first group, which has no library. So it is a FuncID too.
	otherCodeIndex = 1
)

// funcGroup holds the functions of one library, or of none. Its indexes are its own, so new
// names for one library leave the other groups as they are.
type funcGroup struct {
	funcs  []*Function
	chains chains // for each of the library's addresses
}

// chains is a list of short lists of functions.
type chains struct {
	funcs  []FuncID
	starts []int32 // of each list, and of the one to come
}

func newChains(lists int) chains { return chains{starts: make([]int32, 1, lists+1)} }

func (c *chains) at(i int32) []FuncID { return c.funcs[c.starts[i]:c.starts[i+1]] }

func (c *chains) finish() { c.starts = append(c.starts, int32(len(c.funcs))) }

// recordedFuncs sorts the functions that the profile itself names into groups.
type recordedFuncs struct {
	groups  []*funcGroup      // as in Functions
	index   []FuncID          // of each model.Func within its group
	scripts map[string]FuncID // the stand-in for each script, in the first group
}

func groupRecordedFuncs(p *model.Profile, scripts *model.ScriptNames) *recordedFuncs {
	r := &recordedFuncs{index: make([]FuncID, len(p.Funcs)), scripts: map[string]FuncID{}}
	loose := &funcGroup{}
	loose.add(Function{Name: "unnamed frames", Kind: model.Unnamed, Lib: none, Folded: true})
	loose.add(Function{Name: otherCodeName, Kind: model.Label, Lib: none, otherCode: true})
	r.groups = append(r.groups, loose)
	for id := range p.Libs {
		lib := model.LibID(id)
		name := p.Libs[id].Name
		group := &funcGroup{}
		group.add(Function{
			Name:    "unnamed frames in " + name,
			Kind:    model.Unnamed,
			Lib:     lib,
			Library: name,
			Folded:  true,
		})
		group.add(Function{Name: name, Kind: model.Native, Lib: lib, Library: name, collapsed: true})
		r.groups = append(r.groups, group)
	}
	known := make(map[model.Func]FuncID, len(p.Funcs))
	for id := range model.FuncID(len(p.Funcs)) {
		fn := scripts.Func(p, id)
		identity := fn
		if fn.Lib != none {
			identity = recordedIdentity(fn)
		}
		// Each process gives JavaScript's built-in functions an ID of its own, although they are the same.
		if fn.File == selfHosted {
			identity.SourceID = ""
		}
		index, ok := known[identity]
		if !ok {
			index = r.add(p, &fn)
			known[identity] = index
		}
		r.index[id] = index
		if fn.Kind == model.Script {
			original, _ := scripts.Original(id)
			row := r.groups[fn.Lib+1].funcs[index]
			row.Script = cmp.Or(row.Script, p.Funcs[id].File)
			row.Ignored = row.Ignored || original.Ignored
			row.Forced = row.Forced || original.Forced
			if whole, ok := r.scripts[fn.File]; ok {
				loose.funcs[whole].Script = row.Script
				loose.funcs[whole].Ignored = row.Ignored
			}
		}
	}
	return r
}

func (r *recordedFuncs) add(p *model.Profile, fn *model.Func) FuncID {
	group, library := r.groups[fn.Lib+1], ""
	if fn.Lib != none {
		library = p.Libs[fn.Lib].Name
	} else if _, ok := r.scripts[fn.File]; !ok && fn.File != "" && fn.Kind == model.Script {
		r.scripts[fn.File] = group.add(Function{
			Name:      fn.File,
			Kind:      model.Script,
			Lib:       none,
			File:      fn.File,
			collapsed: true,
		})
	}
	forced := fn.Lib != none && p.Libs[fn.Lib].Saved != nil && p.Libs[fn.Lib].Saved.ForcedFile != ""
	return group.add(Function{
		Name: fn.Name, Kind: fn.Kind, Lib: fn.Lib, Library: library, Forced: forced,
		File: fn.File, Line: fn.Line, Column: fn.Column, relevantForJS: fn.RelevantForJS,
	})
}

func (g *funcGroup) add(fn Function) FuncID {
	g.funcs = append(g.funcs, &fn)
	return FuncID(len(g.funcs) - 1)
}

// withAddresses returns a library's recorded functions together with those at its addresses.
func (g *funcGroup) withAddresses(p *model.Profile, symbols model.Symbols, lib model.LibID) *funcGroup {
	addresses := len(p.Libs[lib].Addresses)
	if addresses == 0 {
		return g
	}
	group := &funcGroup{slices.Clone(g.funcs), newChains(addresses)}
	// Which calls are one function depends on all of them, so the chains first hold identities.
	identities := newIdentities(addresses)
	for address := range int32(addresses) {
		location := symbols.Locate(p, lib, address)
		group.chains.funcs = identities.appendChain(group.chains.funcs, &location)
		group.chains.finish()
	}
	funcOf := slices.Repeat([]FuncID{none}, len(identities.all))
	for index := wholeLibIndex + 1; index < len(g.funcs); index++ {
		if id := identities.soleNamed(g.funcs[index].Name); id != none && funcOf[id] == none {
			funcOf[id] = FuncID(index)
		}
	}
	names := symbols.Of(p, lib)
	for i, id := range group.chains.funcs {
		id = identities.settle(id)
		if funcOf[id] == none {
			fn := identities.all[id].function()
			fn.Lib = lib
			fn.Library = p.Libs[lib].Name
			fn.Forced = names != nil && names.ForcedFile != ""
			funcOf[id] = group.add(fn)
		}
		group.chains.funcs[i] = funcOf[id]
	}
	return group
}
