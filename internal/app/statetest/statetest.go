// Package statetest makes random view states for tests, by the steps that a user could take in the window.
package statetest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"tokay/internal/app/viewstate"
	"tokay/model"
	"tokay/model/analysis"
)

// Random returns a state of one of the views of samples, with up to six changes.
func Random(t testing.TB, random *rand.Rand, analyzer *analysis.Analyzer) viewstate.State {
	t.Helper()
	user := &user{t: t, random: random, analyzer: analyzer, state: viewstate.New(analyzer.BusiestThread())}
	user.state.View = pick(random, viewstate.CallTree, viewstate.Inverted, viewstate.Functions)
	actions := []func(){
		user.selectThreads, user.mark, user.zoom, user.filter, user.filter, user.search, user.narrow,
		user.transform, user.transform, user.transform,
	}
	for range random.IntN(7) {
		pick(random, actions...)()
	}
	tree, node := user.pickNode()
	if node != analysis.Root {
		user.state.Selection = viewstate.Picked(tree.Anchor(node))
	}
	return user.state
}

func pick[T any](random *rand.Rand, items ...T) T { return items[random.IntN(len(items))] }

type user struct {
	t        testing.TB
	random   *rand.Rand
	analyzer *analysis.Analyzer
	state    viewstate.State
}

func (u *user) selectThreads() {
	count := len(u.analyzer.Profile().Threads)
	threads := u.random.Perm(count)[:1+u.random.IntN(count)]
	slices.Sort(threads)
	u.state.SelectThreads(threads)
}

// span returns a part of the times on screen that holds their middle.
func (u *user) span() analysis.Range {
	shown := u.state.Zoomed(u.analyzer.Profile())
	half := shown.Duration() / 2
	return analysis.Range{Start: shown.Start + half*u.random.Float64(), End: shown.End - half*u.random.Float64()}
}

func (u *user) mark() { u.state.Mark(u.span()) }

func (u *user) zoom() {
	u.state.Marked = viewstate.NoRange
	u.state.Push(viewstate.Step{Label: "Zoom", Zoom: u.span()})
}

func (u *user) filter() {
	filters := &u.state.Filters
	flag := pick(u.random, &filters.FoldUnnamed, &filters.NoIdle, &filters.NoInlines, &filters.OwnCode)
	*flag = !*flag
	if u.random.IntN(4) == 0 {
		filters.Implementation = pick(u.random, analysis.AllFrames, analysis.JSFrames, analysis.NativeFrames)
	}
	if u.random.IntN(8) == 0 {
		filters.CPU = pick(u.random, analysis.Running, analysis.Waiting)
	}
}

func (u *user) search() { u.state.Filters.Search = pick(u.random, "e", "a,r", "0x", "-s") }

func (u *user) narrow() {
	profile := u.analyzer.Profile()
	if len(profile.Libs) > 0 && u.random.IntN(2) == 0 {
		u.state.Push(viewstate.OnlyLibrary(profile, model.LibID(u.random.IntN(len(profile.Libs)))))
		return
	}
	first := u.span()
	second := analysis.Range{Start: first.End + 2, End: first.End + 9}
	u.state.Push(viewstate.Step{Label: "Inside markers", During: []analysis.Range{first, second}[:1+u.random.IntN(2)]})
}

func (u *user) transform() {
	tree, node := u.pickNode()
	kind := analysis.TransformKind(u.random.IntN(int(analysis.KeepMatching)))
	transform, applies := tree.Transform(kind, node)
	if applies {
		u.state.PushTransform(kind.String(), transform)
	}
}

func (u *user) pickNode() (*analysis.Tree, analysis.NodeID) {
	tree := treeOf(u.t, u.analyzer, u.state)
	node := analysis.Root
	for range 1 + u.random.IntN(5) {
		if children := tree.Children(node); len(children) > 0 {
			node = pick(u.random, children...)
		}
	}
	return tree, node
}

func treeOf(t testing.TB, analyzer *analysis.Analyzer, state viewstate.State) *analysis.Tree {
	t.Helper()
	view, err := analyzer.View(t.Context(), state.Query())
	if err != nil {
		t.Fatal(err)
	}
	return view.Tree(state.View == viewstate.Inverted)
}

// Rows spells each row of a state's tree, in order, as its depth, name, total and self weight.
// It also returns the index of the selected row, or -1.
func Rows(t testing.TB, analyzer *analysis.Analyzer, state viewstate.State) (rows []string, selected int) {
	t.Helper()
	tree := treeOf(t, analyzer, state)
	selectedNode := analysis.Root
	if state.Selection.Picked {
		selectedNode, _ = tree.Find(state.Selection.Anchor)
	}
	selected = -1
	var visit func(analysis.NodeID)
	visit = func(parent analysis.NodeID) {
		for _, id := range tree.Children(parent) {
			if id == selectedNode {
				selected = len(rows)
			}
			node := tree.Node(id)
			rows = append(rows, fmt.Sprintf("%d %s %g %g", node.Depth, node.Function.Name, node.Total, node.Self))
			visit(id)
		}
	}
	visit(analysis.Root)
	return rows, selected
}
