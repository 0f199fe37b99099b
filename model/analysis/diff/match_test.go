package diff

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"tokay/model"
	"tokay/model/analysis"
)

// pairsOf compares two sides whose functions have 1, 2, 3… samples. It spells each row as the number of its
// function on each side, with 0 for none.
func pairsOf(t *testing.T, earlier, later []model.Func) string {
	var views []*analysis.View
	for _, functions := range [][]model.Func{earlier, later} {
		var runs []run
		for i, fn := range functions {
			runs = append(runs, run{stack(fn), i + 1})
		}
		views = append(views, viewOf(t, 1, runs...))
	}
	var pairs []string
	for _, row := range must(Compare(t.Context(), views[before], views[after], Absolute)).Rows {
		pairs = append(pairs, fmt.Sprintf("%.0f>%.0f", row.Self.Before, row.Self.After))
	}
	slices.Sort(pairs)
	return strings.Join(pairs, " ")
}

func onLines(lines ...int32) []model.Func {
	var functions []model.Func
	for _, line := range lines {
		functions = append(functions, script("f", "app.js", line))
	}
	return functions
}

func atColumns(columns ...int32) []model.Func {
	functions := onLines(columns...)
	for i := range functions {
		functions[i].Column = functions[i].Line
		functions[i].Line = 1
	}
	return functions
}

func inFiles(files ...string) []model.Func {
	var functions []model.Func
	for _, file := range files {
		functions = append(functions, script("f", file, 1))
	}
	return functions
}

func labelled(urls ...string) []model.Func {
	var functions []model.Func
	for _, url := range urls {
		functions = append(functions, model.Func{Name: "Reflow " + url, Lib: model.None})
	}
	return functions
}

func TestFunctionsOfOneNameArePairedOneToOne(t *testing.T) {
	for _, c := range []struct {
		name           string
		earlier, later []model.Func
		want           string
	}{
		{"same columns", atColumns(120, 4800), atColumns(4800, 120), "1>2 2>1"},
		{"both moved", atColumns(120, 4800), atColumns(5100, 131), "1>2 2>1"},
		{"one moved", onLines(10, 50), onLines(10, 57), "1>1 2>2"},
		{"moved onto the other's line", onLines(10, 20), onLines(20, 30), "1>1 2>2"},
		{"not sampled on both sides", atColumns(120, 4800), atColumns(4800, 9000), "0>2 1>0 2>1"},
		{"moved, with a new one between", onLines(10, 50), onLines(13, 30, 53), "0>2 1>1 2>3"},
		{"no telling which", onLines(10), onLines(13, 30), "0>1 0>2 1>0"},
		{
			"moved as far as a neighbour",
			append(onLines(10), script("g", "app.js", 5)), append(onLines(2, 13), script("g", "app.js", 8)),
			"0>1 1>2 2>3",
		},
		{
			"one file name in two folders",
			inFiles("http://x:1/a/index.js", "http://x:1/b/index.js"),
			inFiles("http://y:2/b/index.js?v=2", "http://y:2/a/index.js?v=2"), "1>2 2>1",
		},
		{
			"one path on two hosts",
			inFiles("http://x:1/app.js", "http://y:1/app.js"), inFiles("http://y:2/app.js", "http://x:2/app.js"),
			"1>2 2>1",
		},
		{
			"hashes in file names",
			inFiles("main.3f2a9c1b.js", "vendor-Bx81kQ0z.js"), inFiles("vendor-C9dk2LmA.js", "main.77aa01fe.js"),
			"1>2 2>1",
		},
		{"two renamed files", inFiles("a.js", "b.js"), inFiles("c.js", "d.js"), "0>1 0>2 1>0 2>0"},
		{
			"labels of two pages",
			labelled("http://news:1/", "http://ads:1/frame"), labelled("http://ads:2/frame?id=7", "http://news:2/"),
			"1>2 2>1",
		},
		{"a label of another site", labelled("http://news/"), labelled("http://ads/"), "0>1 1>0"},
	} {
		expect(t, c.name, pairsOf(t, c.earlier, c.later), c.want)
	}
}

func TestRangesOfOneRecordingKeepNamesakesApart(t *testing.T) {
	for _, functions := range [][]model.Func{onLines(10, 20), inFiles("a.js", "b.js"), inFiles("a/x.js", "b/x.js")} {
		analyzer := viewOf(t, 1, run{stack(functions[0]), 5}, run{stack(functions[1]), 5}).Analyzer()
		from := must(analyzer.View(t.Context(), analysis.Query{Range: analysis.Range{End: 5}}))
		to := must(analyzer.View(t.Context(), analysis.Query{Range: analysis.Range{Start: 5, End: 10}}))
		c := must(Compare(t.Context(), from, to, Absolute))
		if len(c.Rows) != 2 || c.Labels().Name(c.Rows[0].Function) == c.Labels().Name(c.Rows[1].Function) {
			t.Errorf("%v gives the rows %s", functions, table(c))
		}
	}
}

// definedAt returns a view in which static functions called "flush" have 1, 2, 3… samples.
func definedAt(t *testing.T, definitions ...model.Definition) *analysis.View {
	var runs []run
	for i := range definitions {
		runs = append(runs, run{stack(native("flush")), i + 1})
	}
	p := *viewOf(t, 1, runs...).Analyzer().Profile()
	p.Funcs = nil
	p.Frames = nil
	lib := model.Lib{Name: "libdb.so", Saved: &model.LibNames{}}
	for i, defined := range definitions {
		p.Frames = append(p.Frames, model.Frame{Func: model.None, Address: int32(i)})
		lib.Addresses = append(lib.Addresses, model.Address{Value: uint64(i)})
		location := model.Location{Calls: []model.Call{{Name: "flush", Defined: defined}}}
		lib.Saved.Locations = append(lib.Saved.Locations, location)
	}
	p.Libs = []model.Lib{lib}
	return must(analysis.New(&p, nil).View(t.Context(), analysis.Query{}))
}

func TestStaticFunctionsArePairedAcrossBuilds(t *testing.T) {
	in := func(file string, line int32) model.Definition { return model.Definition{File: file, Line: line} }
	at := func(start uint64) model.Definition { return model.Definition{Start: start} }
	for want, sides := range map[string][2][]model.Definition{
		"flush (libdb.so disk.c) 1>2, flush (libdb.so net.c) 2>1": {
			{in("/one/src/disk.c", 3), in("/one/src/net.c", 3)}, {in("/two/src/net.c", 9), in("/two/src/disk.c", 4)},
		},
		"flush (libdb.so a/io.c) 1>2, flush (libdb.so b/io.c) 2>1": {
			{in("/one/a/io.c", 3), in("/one/b/io.c", 3)}, {in(`C:\two\b\io.c`, 9), in(`C:\two\a\io.c`, 4)},
		},
		"flush (libdb.so at 0x20) 1>2, flush (libdb.so at 0x95) 2>1": {{at(0x10), at(0x80)}, {at(0x95), at(0x20)}},
		"flush 1>1": {{in("old.c", 3)}, {in("new.c", 70)}},
	} {
		c := must(Compare(t.Context(), definedAt(t, sides[before]...), definedAt(t, sides[after]...), Absolute))
		var rows []string
		for _, row := range c.Rows {
			name := c.Labels().Name(row.Function)
			rows = append(rows, fmt.Sprintf("%s %.0f>%.0f", name, row.Self.Before, row.Self.After))
		}
		slices.Sort(rows)
		expect(t, "rows", strings.Join(rows, ", "), want)
	}
}
