package analysis

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"tokay/model"
)

// webSketch is sketch for a page. A name that starts with "my" is in its own script, one with "pkg" in a package,
// and one with "builtin" is self-hosted. A name that ends in a digit runs in the inner window of that number.
func webSketch(stacks ...string) *model.Profile {
	p := sketch(stacks...)
	files := map[string]string{
		"my":      "https://shop.example/app.js",
		"pkg":     "https://cdn.example:8443/node_modules/@ui/list/index.js",
		"builtin": selfHosted,
	}
	for i := range p.Frames {
		if p.Frames[i].Func == none {
			continue
		}
		fn := &p.Funcs[p.Frames[i].Func]
		for prefix, file := range files {
			if strings.HasPrefix(fn.Name, prefix) {
				fn.Kind = model.Script
				fn.File = file
			}
		}
		p.Frames[i].InnerWindowID = uint64(max(0, strings.IndexByte("0123456789", fn.Name[len(fn.Name)-1])))
	}
	return p
}

func shopSketch() *model.Profile {
	return webSketch(
		"root;xul!run",
		"root;xul!run;pkgRender",
		"root;xul!run;pkgRender;myList;builtinMap;myRow;xul!reflow",
		"root;xul!run;pkgRender;myList;builtinMap",
		"root;myList;pkgSort;xul!alloc",
		"myMain;pkgSort",
	)
}

func TestOwnCodeFoldsTheRestIntoCallers(t *testing.T) {
	p := shopSketch()
	for want, transforms := range map[string][]Transform{
		"* 2, *;myList 2, *;myList;myRow 1, myMain 1": nil,
		"myList 2, myList;myRow 1":                    {NamedTransform(FocusFunction, "myList")},
		"* 1, *;myList 1, *;myList;myRow 1":           {NamedTransform(FocusFunction, "pkgRender")},
		"* 2, *;myList 1, *;myList;myRow 1":           {NamedTransform(DropFunction, "pkgSort")},
		"myList 2, myList;myRow 1, myMain 1":          {NamedTransform(MergeNode, otherCodeName)},
		"*;myList 2":                                  {NamedTransform(FocusInvertedSubtree, "myList")},
	} {
		got := folded(viewOf(p, Query{OwnCode: true, Transforms: transforms}))
		expect(t, fmt.Sprint(transforms), strings.ReplaceAll(got, otherCodeName, "*"), want)
	}

	inverted := viewOf(p, Query{OwnCode: true}).Tree(true)
	var roots []string
	for _, id := range inverted.Children(Root) {
		roots = append(roots, fmt.Sprint(inverted.Node(id).Function.Name, " ", inverted.Node(id).Self))
	}
	expect(t, "inverted", roots, "[(not your code) 2 myList 2 myMain 1 myRow 1]")

	var names []string
	for _, fn := range New(p, nil).StackFunctions(p.Threads[0].Samples.Stack[2], Query{OwnCode: true}) {
		names = append(names, fn.Name)
	}
	expect(t, "a marker's stack", names, "[myRow myList (not your code)]")
}

func TestOtherCodeIsTransformedOnlyAsNode(t *testing.T) {
	p := shopSketch()
	tree := viewOf(p, Query{OwnCode: true}).Tree(false)
	other := tree.Children(Root)[0]
	if _, applies := tree.Transform(DropFunction, other); applies {
		t.Error("the row can be dropped as a function")
	}
	focus, _ := tree.Transform(FocusSubtree, other)
	query := must(SaveQuery(p, Query{OwnCode: true, Transforms: []Transform{focus}}).Resolve(p))
	focused := viewOf(p, query)
	expect(t, "samples", focused.Total(), "5")
	expect(t, "breadcrumb", focused.Breadcrumbs(), "[Focus node: (not your code)]")
}

func TestBreakdownGivesEachSampleToItsInnermostScript(t *testing.T) {
	view := viewOf(shopSketch(), Query{})
	for by, want := range map[Grouping]string{
		ByPackage: "[@ui/list 3/5 (scripts without a source map) 2/4 (no script) 1/1]",
		ByOrigin:  "[https://cdn.example:8443 3/5 https://shop.example 2/4 (no script) 1/1]",
	} {
		var rows []string
		for _, part := range must(view.Breakdown(t.Context(), by)) {
			rows = append(rows, fmt.Sprintf("%s %v/%v", part.Name, part.Self, part.Total))
		}
		expect(t, "parts", rows, want)
	}
}

func TestPackagesAndOrigins(t *testing.T) {
	for file, want := range map[string]string{
		"../node_modules/react-dom/cjs/react-dom.js":                                 "react-dom",
		"webpack://app/./node_modules/@mui/material/Box.js":                          "@mui/material",
		"node_modules/.pnpm/@vue+shared@3.5.1/node_modules/@vue/shared/dist/a.js":    "@vue/shared",
		"node_modules/a/node_modules/b/index.js":                                     "b",
		`C:\app\node_modules\ms\index.js`:                                            "ms",
		".yarn/cache/ms-npm-2.1.3-81ff3cfac1-aa92de6080.zip/node_modules/ms/main.js": "ms",
		"http://localhost:5173/node_modules/.vite/deps/react-dom_client.js?v=1f":     "react-dom",
		"http://localhost:5173/node_modules/.vite/deps/@mui_material.js":             "@mui/material",
		"src/app.ts": "",
	} {
		expect(t, file, packageOf(file), want)
	}
	for url, want := range map[string]string{
		"https://me:secret@a.example:8/x.js?u=http://b/": "https://a.example:8",
		"blob:https://a.example/1f":                      "https://a.example",
		"data:text/javascript,f()":                       "data:",
		"file:///home/u/a.js":                            localPart,
		`C:\app\a.js`:                                    localPart,
	} {
		expect(t, url, originOfURL(url), want)
	}
}

func TestTabHoldsItsPagesAndTheirFrames(t *testing.T) {
	p := webSketch("root;myA1;xul!reflow", "root;myFrame2", "root;myOther3", "root;wait", "root;myA1;myOther3")
	p.Pages = []model.Page{
		{TabID: 5, InnerWindowID: 4, URL: "about:preferences"},
		{TabID: 99, InnerWindowID: 2, EmbedderInnerWindowID: 1, URL: "https://ads.example/"},
		{TabID: 7, InnerWindowID: 1, URL: "https://shop.example/"},
		{TabID: 7, InnerWindowID: 6, URL: "about:blank"},
		{TabID: 8, InnerWindowID: 3, URL: "https://other.example/"},
	}
	p.Threads = append(p.Threads, model.Thread{Windows: []uint64{4}})
	var tabs []string
	for _, tab := range Tabs(p) {
		tabs = append(tabs, fmt.Sprint(tab.ID, " ", tab.URL))
	}
	expect(t, "tabs", tabs, "[7 https://shop.example/ 8 https://other.example/ 5 about:preferences]")
	expect(t, "threads", ThreadTabs(p), "[[7 8] [5]]")

	query := must(SaveQuery(p, Query{Tab: 7}).Resolve(p))
	expect(t, "samples", folded(viewOf(p, query)), "root;myA1;myOther3 1, root;myA1;reflow 1, root;myFrame2 1")
	if _, err := (SavedQuery{Tab: 99}).Resolve(p); err == nil {
		t.Error("a tab that the profile lacks was resolved")
	}
}

func TestTiersAndSubcategories(t *testing.T) {
	p := webSketch("myCold;xul!alloc", "myCold;myHot", "myHot;gc", "myHot")
	p.Categories = append(slices.Clone(p.Categories),
		model.Category{Name: "JavaScript", Subcategories: []string{"Other", "Interpreter", "Ion", "Minor GC"}})
	for i := range p.Frames {
		frame := &p.Frames[i]
		if frame.Func != none {
			frame.Category = model.CategoryID(len(p.Categories) - 1)
			frame.Subcategory = int16(slices.Index([]string{"", "myCold", "myHot", "gc"}, p.Funcs[frame.Func].Name))
		}
	}
	// The two are one function in two tiers.
	for i := range p.Funcs {
		if p.Funcs[i].Kind == model.Script {
			p.Funcs[i].Name = "my"
		}
	}
	view := viewOf(p, Query{})
	fn := view.Tree(false).Node(view.Tree(false).Children(Root)[0]).Func
	spell := func(list []SubcategoryWeight) (rows []string) {
		for _, each := range list {
			rows = append(rows, fmt.Sprint(each.Name, " ", each.Weight))
		}
		return rows
	}
	expect(t, "tiers", spell(view.Tiers(fn)), "[Ion 3 Interpreter 1]")
	expect(t, "subcategories", spell(view.FunctionSamples(fn).Subcategories()), "[Ion 2 Interpreter 1 Minor GC 1]")
}
