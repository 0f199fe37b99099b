package analysis

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"tokay/model"
)

func throughJSON[T any](t *testing.T, value T) T {
	t.Helper()
	var read T
	if err := json.Unmarshal(must(json.Marshal(value)), &read); err != nil {
		t.Fatal(err)
	}
	return read
}

func reversed[T any](items []T) []T {
	items = slices.Clone(items)
	slices.Reverse(items)
	return items
}

// flip returns where an index points once its table has been reversed.
func flip[ID ~int16 | ~int32](id ID, length int) ID {
	if id == none {
		return none
	}
	return ID(length-1) - id
}

// reordered returns the same recording and names with every table in another order. As in a raw
// profile, each thread gets its own copy of the stacks.
func reordered(p *model.Profile, symbols model.Symbols) (*model.Profile, model.Symbols) {
	other := &model.Profile{
		Meta: p.Meta, Categories: reversed(p.Categories), Libs: reversed(p.Libs),
		Funcs: reversed(p.Funcs), Frames: reversed(p.Frames), Threads: reversed(p.Threads),
	}
	var otherSymbols model.Symbols
	for id := range model.LibID(len(p.Libs)) {
		other.Libs[id].Addresses = reversed(other.Libs[id].Addresses)
		if names := symbols.Of(p, flip(id, len(p.Libs))); names != nil {
			otherSymbols = otherSymbols.With(id, &model.LibNames{Locations: reversed(names.Locations)})
		}
	}
	for i := range other.Funcs {
		other.Funcs[i].Lib = flip(other.Funcs[i].Lib, len(p.Libs))
	}
	for i := range other.Frames {
		frame := &other.Frames[i]
		if frame.Func == none {
			frame.Address = flip(frame.Address, len(p.Libs[frame.Lib].Addresses))
		}
		frame.Func = flip(frame.Func, len(p.Funcs))
		frame.Lib = flip(frame.Lib, len(p.Libs))
		frame.Category = flip(frame.Category, len(p.Categories))
	}
	for i := range other.Threads {
		first := model.StackID(len(other.Stacks.Parent))
		move := func(stack model.StackID) model.StackID {
			if stack == none {
				return none
			}
			return first + stack
		}
		other.Stacks.Parent = append(other.Stacks.Parent, convertEach(p.Stacks.Parent, move)...)
		for _, frame := range p.Stacks.Frame {
			other.Stacks.Frame = append(other.Stacks.Frame, flip(frame, len(p.Frames)))
		}
		other.Threads[i].Samples.Stack = convertEach(other.Threads[i].Samples.Stack, move)
	}
	return other, otherSymbols
}

// spellPath describes a node without any index.
func spellPath(tree *Tree, id NodeID) (path string) {
	for _, step := range Path(tree, id) {
		fn := tree.Node(step).Function
		path += fmt.Sprintf(";%s@%s%s", fn.Name, fn.Library, fn.File)
	}
	return path
}

func spellTree(v *View) map[string]Weights {
	tree := v.Tree(false)
	nodes := map[string]Weights{fmt.Sprint(v.Breadcrumbs()): {}}
	for _, id := range allNodes(tree) {
		nodes[spellPath(tree, id)] = tree.Node(id).Weights()
	}
	return nodes
}

func TestSavedQueriesGiveTheSameTree(t *testing.T) {
	forSeeds(t, 600, func(t *testing.T, r *rand.Rand, o oracle) {
		for i := range o.Threads {
			o.Threads[i].Start = float64(i) // They have the same name and IDs.
		}
		a := New(o.Profile, o.symbols)
		q, _ := randomQuery(t, r, a)
		if ends := must(a.Health(t.Context(), Query{}, nil)).Libs; len(ends) > 0 && r.IntN(4) == 0 {
			q.EndsAt = slices.Concat(ends[0].BrokenAt, ends[0].UnknownAt)
		}
		saved := throughJSON(t, SaveQuery(o.Profile, q))
		for _, symbols := range []model.Symbols{o.symbols, randomSymbols(r, o.Profile)} {
			want := spellTree(must(New(o.Profile, symbols).View(t.Context(), q)))
			for _, again := range []*Analyzer{New(o.Profile, symbols), New(reordered(o.Profile, symbols))} {
				resolved := must(saved.Resolve(again.Profile()))
				sameMap(t, "tree", spellTree(must(again.View(t.Context(), resolved))), want)
			}
		}
	})
}

func TestSavedAnchorsFindTheirNodes(t *testing.T) {
	forSeeds(t, 300, func(t *testing.T, r *rand.Rand, o oracle) {
		for i := range o.Threads {
			o.Threads[i].TID = fmt.Sprint(i)
		}
		a := New(o.Profile, o.symbols)
		q, _ := randomQuery(t, r, a)
		tree := must(a.View(t.Context(), q)).Tree(r.IntN(2) == 0)

		again := New(reordered(o.Profile, o.symbols))
		resolved := must(SaveQuery(o.Profile, q).Resolve(again.Profile()))
		other := must(again.View(t.Context(), resolved)).Tree(tree.Inverted())
		nodes := append(allNodes(tree), Root)
		for range 10 {
			id := pick(r, nodes...)
			saved := throughJSON(t, SaveAnchor(o.Profile, tree.Anchor(id)))
			found, _ := other.Find(must(saved.Resolve(again.Profile(), resolved)))
			expect(t, "node", spellPath(other, found), spellPath(tree, id))
		}
	})
}

func TestTheStoredFormOfAQuery(t *testing.T) {
	const stored = `{"threads":[{"name":"Main","pid":"7","tid":"8"}],"source":"js-allocations","range":{"start":1.5},` +
		`"during":[],"endsAt":[{"library":{"name":"xul","buildID":"AB0"},"address":32}],"noIdle":true,"search":"x",` +
		`"frames":{"implementation":"native","noInlines":true,"library":{"name":"xul","buildID":"AB0"}},` +
		`"transforms":[{"kind":"drop","names":["draw"]},{"kind":"focus-category","at":{"stack":[{"name":"a"},` +
		`{"library":{"name":"xul","buildID":"AB0"},"address":32},{"name":"wait","category":"Idle"}],` +
		`"depth":1,"inline":1},"frames":{"foldUnnamed":true},"category":"Other"}]}`
	p := sketch("a;xul!f+g;wait")
	p.Threads[0].Name, p.Threads[0].PID, p.Threads[0].TID = "Main", "7", "8"
	p.Libs[0].ID = "AB0"
	p.Libs[0].Addresses[0].Value = 32
	focus := Transform{kind: FocusCategory, at: Anchor{1, 1, 2}, filter: frameFilter{fold: true, library: none}, category: 1}
	q := Query{
		Threads: []int{0}, Source: JSAllocations, Range: Range{1.5, math.Inf(1)}, During: []Range{},
		EndsAt: []model.FrameID{1}, NoIdle: true, Search: "x",
		Implementation: NativeFrames, NoInlines: true, Library: new(model.LibID(0)),
		Transforms: []Transform{NamedTransform(DropFunction, "draw"), focus},
	}
	expect(t, "JSON", string(must(json.Marshal(SaveQuery(p, q)))), stored)
	expect(t, "the zero query", string(must(json.Marshal(SaveQuery(p, Query{})))), "{}")
	expect(t, "kinds with a word", len(transformWords), fmt.Sprint(len(transformTitles)))

	p.Libs[0].Name = "the same build under another name"
	for text, want := range map[string]Query{stored: q, "{}": {}} {
		var saved SavedQuery
		must(0, json.Unmarshal([]byte(text), &saved))
		if got := must(saved.Resolve(p)); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestResolveSaysWhatAProfileLacks(t *testing.T) {
	p := sketch("a;xul!f")
	transform := func(kind, rest string) string { return `{"transforms":[{"kind":"` + kind + `"` + rest + `}]}` }
	for text, want := range map[string]string{
		`{"threads":[{"name":"IO","tid":"3"}]}`:               `the profile has no thread "IO" with PID "" and TID "3"`,
		`{"frames":{"library":{"name":"xul","buildID":"1"}}}`: `the profile has no library "xul" with the ID "1"`,
		`{"endsAt":[{"library":{"name":"xul"},"address":9}]}`: `the profile has no frame 0x9 in "xul"`,
		`{"source":"energy"}`:                                 `"energy" is no source of samples that this version of Tokay knows`,

		transform("twist", ""): `transform 1: "twist" is no kind of transform that this version of Tokay knows`,
		transform("drop", ""):  "transform 1: it has neither a name nor a stack",

		transform("drop", `,"at":{"stack":[{"name":"a"},{"name":"b"}]}`):              `transform 1: the profile has no such stack: it lacks "b" at depth 1`,
		transform("drop", `,"at":{"stack":[{"name":"a"}],"depth":1}`):                 "transform 1: a saved stack of 1 frames has no depth 1",
		transform("focus-category", `,"at":{"stack":[{"name":"a"}]},"category":"GC"`): `transform 1: the profile has no category "GC"`,
		transform("collapse-library", `,"at":{"stack":[{"name":"a"}]}`):               `"a" lies in no library or script that could be collapsed`,
	} {
		var saved SavedQuery
		must(0, json.Unmarshal([]byte(text), &saved))
		q, err := saved.Resolve(p)
		if err == nil {
			_, err = New(p, nil).View(t.Context(), q)
		}
		expect(t, text, err, want)
	}
}
