package model_test

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"testing"

	"tokay/model"
	"tokay/model/export"
	"tokay/model/gecko"
)

// build makes a profile the way a careless reader would: it leaves out all that it can, and adds
// its samples out of order.
func build(t *testing.T) *model.Profile {
	t.Helper()
	b := model.NewBuilder()
	lib := b.Lib(model.Lib{Name: "libdraw.so", Path: "/lib/libdraw.so"})
	blank := model.BlankFrame()
	root := b.Stack(model.None, b.FuncFrame(blank, b.Func(model.Func{Name: "main"})))
	bare := b.Stack(root, b.AddressFrame(blank, lib, model.Address{Value: 0x20}))
	location := model.Location{Address: 0x40, Calls: []model.Call{{Name: "draw"}, {Name: "clip"}}}
	named := b.Stack(root, b.NamedAddressFrame(blank, lib, model.Address{Value: 0x40}, location))
	b.Func(model.Func{Name: "fill", Kind: model.Native, Lib: lib})

	thread := model.NewThread("Main")
	thread.Samples.Stack = []model.StackID{named, bare, named}
	thread.Samples.Time = []float64{12, 10, 11}
	thread.Samples.Weight = []float64{4, 1, 2}
	var markers model.MarkerBuilder
	markers.Add(model.MarkerRow{Name: "Click", Start: 11, Category: model.CategoryDOM})
	markers.Add(model.MarkerRow{
		Name: "Load", Phase: model.Interval, Start: 10, End: 12, Type: "Text", Payload: []byte(`{"type":"Text"}`),
	})
	thread.Markers = markers.Markers()
	thread.Markers.Causes = []model.Cause{{Row: 0, Stack: root}, {Row: 1, Stack: root}}
	b.AddThread(thread)
	b.AddCounter(model.Counter{Name: "malloc", Time: []float64{11, 10}, Count: []float64{2, 1}})
	p, err := b.Finish()
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func exported(t *testing.T, p *model.Profile, format export.Format) []byte {
	t.Helper()
	var out bytes.Buffer
	err := export.Write(t.Context(), &out, p, nil, export.Options{Format: format})
	if err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

// The folded export is made from the call tree, so this covers analysis too.
func TestBuiltProfileIsAnalysedAndExported(t *testing.T) {
	built := build(t)
	reopened, err := gecko.Read(t.Context(), bytes.NewReader(exported(t, built, export.Processed)), gecko.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range []*model.Profile{built, reopened} {
		lines := strings.Split(strings.TrimSpace(string(exported(t, p, export.Folded))), "\n")
		slices.Sort(lines)
		if !slices.Equal(lines, []string{"main;0x20 1", "main;draw;clip 6"}) {
			t.Errorf("the stacks are %q", lines)
		}
		thread := &p.Threads[0]
		if !slices.Equal(thread.Samples.Weight, []float64{1, 2, 4}) || p.Meta.Start != 10 || p.Meta.End != 13 {
			t.Errorf("the weights are %v, from %v to %v", thread.Samples.Weight, p.Meta.Start, p.Meta.End)
		}
		if !slices.Equal(thread.Markers.End, []float64{11, 12}) || !slices.Equal(p.Counters[0].Count, []float64{1, 2}) {
			t.Errorf("the markers end at %v, and the counts are %v", thread.Markers.End, p.Counters[0].Count)
		}
	}
}

func TestBuilderAddsEachThingOnce(t *testing.T) {
	b := model.NewBuilder()
	for _, path := range []string{"", "/a/libxul.so", "/b/libxul.so"} {
		lib := b.Lib(model.Lib{ID: "AB0", Path: path})
		root := b.Stack(model.None, b.FuncFrame(model.BlankFrame(), b.Func(model.Func{Name: "main"})))
		b.Stack(root, b.AddressFrame(model.BlankFrame(), lib, model.Address{Value: 1}))
	}
	p, err := b.Finish()
	if err != nil {
		t.Fatal(err)
	}
	counts := []int{len(p.Libs), len(p.Libs[0].Addresses), len(p.Funcs), len(p.Frames), len(p.Stacks.Parent)}
	if !slices.Equal(counts, []int{1, 1, 1, 2, 2}) || p.Libs[0].Path != "/a/libxul.so" {
		t.Errorf("the tables have %v rows, and the library is %q", counts, p.Libs[0].Path)
	}
}

func TestFinishRefusesColumnsOfUnequalLength(t *testing.T) {
	b := model.NewBuilder()
	thread := model.NewThread("Main")
	thread.Samples.Stack = []model.StackID{model.None}
	thread.Samples.Time = []float64{2, 1}
	b.AddThread(thread)
	_, err := b.Finish()
	const want = "the profile is inconsistent: thread 0: the column of samples' times has 2 cells for 1 rows"
	if err == nil || err.Error() != want {
		t.Errorf("got the error %v", err)
	}
}

func TestValidateRefusesEachKindOfFault(t *testing.T) {
	var p *model.Profile
	var samples *model.Samples
	var markers *model.Markers
	for want, damage := range map[string]func(){
		"interval is 0":                     func() { p.Meta.Interval = 0 },
		"spans from 10 to 9":                func() { p.Meta.End = 9 },
		"no grey category":                  func() { p.Categories[model.CategoryOther].Color = "red" },
		"category 2 has no subcategory":     func() { p.Categories[2].Subcategories = nil },
		"saved names has 0 cells for 2":     func() { p.Libs[0].Saved.Locations = nil },
		"only a native function has a":      func() { p.Funcs[0] = model.Func{Name: "f"} },
		"function 1: there is no library 3": func() { p.Funcs[1].Lib = 3 },
		"no kind 9":                         func() { p.Funcs[0].Kind = 9 },
		"frame 0: there is no function 2":   func() { p.Frames[0].Func = 2 },
		"both a function and a library":     func() { p.Frames[0].Lib = 0 },
		"frame 1: there is no library 1":    func() { p.Frames[1].Lib = 1 },
		"no address 2":                      func() { p.Frames[1].Address = 2 },
		"frame 1: there is no category 8":   func() { p.Frames[1].Category = 8 },
		"no subcategory 1":                  func() { p.Frames[1].Category, p.Frames[1].Subcategory = 0, 1 },
		"stack 1 has the caller 1":          func() { p.Stacks.Parent[1] = 1 },
		"stacks' frames has 2 cells":        func() { p.Stacks.Frame = p.Stacks.Frame[:2] },
		"no frame -1":                       func() { p.Stacks.Frame[0] = model.None },
		"no stack 3":                        func() { samples.Stack[0] = 3 },
		`no unit "kg"`:                      func() { samples.Unit = "kg" },
		"weights has 0 cells":               func() { samples.Weight = []float64{} },
		"CPU use has 1 cells":               func() { samples.CPU = []float64{1} },
		"a weight is NaN":                   func() { samples.Weight[0] = math.NaN() },
		"a time is NaN":                     func() { samples.Time[1] = math.NaN() },
		"time of row 2 is out of order":     func() { samples.Time[2] = 0 },
		"times has 1 cells for 0":           func() { p.Threads[0].JSAllocations.Time = []float64{1} },
		"ends has 0 cells":                  func() { markers.End = nil },
		"payloads has 0 cells":              func() { markers.Payloads = model.Payloads{} },
		"no string 2":                       func() { markers.Name[0] = 2 },
		"no phase 4":                        func() { markers.Phase[0] = 4 },
		"thread 0: there is no category -1": func() { markers.Category[0] = model.None },
		"no payload type 1":                 func() { markers.Type[0] = 1 },
		"start is +Inf":                     func() { markers.Start[0] = math.Inf(1) },
		"no marker 2":                       func() { markers.Causes[1].Row = 2 },
		"no stack 7":                        func() { markers.Causes[1].Stack = 7 },
		"marker 0 is out of order":          func() { markers.Causes[1].Row = 0 },
		"counter 0: there is no thread 1":   func() { p.Counters[0].MainThread = 1 },
		"addresses has 1 cells":             func() { samples.Address = []float64{1} },
		"overhead 0: the column of locking": func() { p.Overheads = []model.Overhead{{Time: []float64{1}}} },
		"no source 0":                       func() { p.Originals.Funcs = map[model.FuncID]model.SourcePosition{0: {}} },
		"counts has 0 cells":                func() { p.Counters[0].Count = nil },
		"counter 0: the time of row 1":      func() { p.Counters[0].Time[1] = 0 },
	} {
		p = build(t)
		samples = &p.Threads[0].Samples
		markers = &p.Threads[0].Markers
		damage()
		err := p.Validate()
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want one with %q", err, want)
		}
	}
}

func TestMarkersSetTheSpanOnlyWithoutSamples(t *testing.T) {
	for _, c := range []struct{ samples, span []float64 }{
		{[]float64{100, 199}, []float64{100, 200}},
		{nil, []float64{-5000, 901}},
	} {
		b := model.NewBuilder()
		var markers model.MarkerBuilder
		markers.Add(model.MarkerRow{Name: "Startup", Phase: model.Interval, Start: -5000, End: 900})
		b.AddThread(model.Thread{Markers: markers.Markers()})
		stacks := slices.Repeat([]model.StackID{model.None}, len(c.samples))
		b.AddThread(model.Thread{Samples: model.Samples{Stack: stacks, Time: c.samples}})
		p, err := b.Finish()
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal([]float64{p.Meta.Start, p.Meta.End}, c.span) {
			t.Errorf("the span is %v to %v, want %v", p.Meta.Start, p.Meta.End, c.span)
		}
	}
}
