package viewstate

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"tokay/app"
	"tokay/model/analysis"
)

// page has ten samples, 1 ms apart: five of layout, three of script under draw, and two of paint.
const page = "testdata/page.json"

func open(t *testing.T) *app.Snapshot {
	t.Helper()
	doc, err := app.Open(t.Context(), app.Input{Path: page}, app.Options{NoSymbols: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(doc.Close)
	return doc.Snapshot()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// describe spells a state's tree with the samples of each node, and marks the selected one.
func describe(t *testing.T, snapshot *app.Snapshot, state State) string {
	t.Helper()
	view := must(snapshot.Analyzer.View(t.Context(), state.Query()))
	tree := view.Tree(false)
	selected, _ := tree.Find(state.Selection.Anchor)
	var parts []string
	var visit func(analysis.NodeID)
	visit = func(parent analysis.NodeID) {
		for _, id := range tree.Children(parent) {
			node := tree.Node(id)
			part := fmt.Sprint(node.Function.Name, " ", node.Total)
			if id == selected {
				part = "[" + part + "]"
			}
			parts = append(parts, part)
			visit(id)
		}
	}
	visit(analysis.Root)
	return strings.Join(view.Breadcrumbs(), " > ") + ": " + strings.Join(parts, ", ")
}

// nodeCalled returns the tree of a state, and the heaviest node of a function in it.
func nodeCalled(t *testing.T, snapshot *app.Snapshot, state State, name string) (*analysis.Tree, analysis.NodeID) {
	t.Helper()
	view := must(snapshot.Analyzer.View(t.Context(), state.Query()))
	tree := view.Tree(false)
	for _, row := range must(view.FunctionList(t.Context())) {
		if row.Function.Name == name {
			return tree, must(tree.HeaviestOf(t.Context(), row.Func))
		}
	}
	t.Fatalf("there is no function %s", name)
	return nil, analysis.Root
}

// exampleState leaves out the first sample and those under draw, and selects layout.
func exampleState(t *testing.T, snapshot *app.Snapshot) State {
	t.Helper()
	state := New(0)
	state.View = "flame-graph"
	state.SetOption("flame-graph.inverted", "yes")
	state.Push(Step{Label: "9 ms", Zoom: analysis.Range{Start: 1, End: 10}})
	tree, draw := nodeCalled(t, snapshot, state, "draw")
	drop, _ := tree.Transform(analysis.DropFunction, draw)
	state.PushTransform("Drop: draw", drop)
	tree, layout := nodeCalled(t, snapshot, state, "layout")
	state.Selection = Picked(tree.Anchor(layout))
	return state
}

const exampleTree = "Drop: draw: main 6, [layout 4], paint 2"

func TestAStateSurvivesJSONAndAnotherReadingOfTheFile(t *testing.T) {
	first := open(t)
	stored := must(json.Marshal(exampleState(t, first).Save(first.Profile)))
	var saved Saved
	err := json.Unmarshal(stored, &saved)
	if err != nil {
		t.Fatal(err)
	}
	second := open(t)
	if got := describe(t, second, must(saved.Resolve(second.Profile))); got != exampleTree {
		t.Errorf("got %s, want %s", got, exampleTree)
	}
}

func readFixture(t *testing.T) Saved {
	t.Helper()
	var saved Saved
	err := json.Unmarshal(must(os.ReadFile("testdata/version-1.json")), &saved)
	if err != nil {
		t.Fatal(err)
	}
	return saved
}

func TestVersion1StillOpens(t *testing.T) {
	snapshot := open(t)
	state := must(readFixture(t).Resolve(snapshot.Profile))
	if got := describe(t, snapshot, state); got != exampleTree {
		t.Errorf("got %s, want %s", got, exampleTree)
	}
	if state.View != "flame-graph" || state.Option("flame-graph.inverted") != "yes" {
		t.Errorf("the view is %s, with the options %v", state.View, state.options)
	}
}

func TestMarkersThatCoverNoTimeStayApartFromNoMarkers(t *testing.T) {
	snapshot := open(t)
	state := New(0)
	state.Narrow(Step{Label: "Inside instants", During: []analysis.Range{}})
	var saved Saved
	err := json.Unmarshal(must(json.Marshal(state.Save(snapshot.Profile))), &saved)
	if err != nil {
		t.Fatal(err)
	}
	if got := describe(t, snapshot, must(saved.Resolve(snapshot.Profile))); got != ": " {
		t.Errorf("the tree is %s, want none", got)
	}
}

func TestALaterVersionIsRefusedByName(t *testing.T) {
	saved := readFixture(t)
	saved.Version = Version + 1
	_, err := saved.Resolve(open(t).Profile)
	if err == nil || !strings.Contains(err.Error(), "version 2") {
		t.Errorf("got %v", err)
	}
}
