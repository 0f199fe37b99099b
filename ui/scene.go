package ui

import (
	"context"
	"fmt"

	"fyne.io/fyne/v2"

	"tokay/app"
	"tokay/model"
	"tokay/model/analysis"
)

type viewID int

const (
	callTreeID viewID = iota
	invertedID
	functionsID
	flameID
	stackChartID
	markersID
	librariesID
	healthID
	infoID
	viewCount
)

var viewNames = [viewCount]string{
	"Call Tree", "Inverted", "Functions", "Flame Graph", "Stack Chart", "Markers", "Libraries", "Health", "Info",
}

// A view is one of the tabs under the timeline.
type view interface {
	object() fyne.CanvasObject
	// bar returns the controls for the left and the right of the breadcrumbs.
	bar() (left, right []fyne.CanvasObject)
	focus()
	// plan runs on the UI goroutine and may amend the question. What it returns runs on a worker.
	plan(*question) builder
}

// builder works out what a view shows of a scene, and returns a function that shows it.
type builder func(context.Context, *scene) (show func(), err error)

// question is what a worker is asked.
type question struct {
	place    place
	snapshot *app.Snapshot
	query    analysis.Query
	inverted bool
	reveal   bool
}

// scene is the answer to a question. Only node changes once it is shown.
type scene struct {
	question
	view *analysis.View
	tree *analysis.Tree
	node analysis.NodeID // the selected one, or Root
	// leaf is the end of the heaviest path, if the selection was made by following it.
	leaf analysis.NodeID
}

// function returns the selected function, or nil.
func (s *scene) function() *analysis.Function {
	if s == nil {
		return nil
	}
	return s.tree.Node(s.node).Function
}

func answer(ctx context.Context, asked question) (*scene, error) {
	view, err := asked.snapshot.Analyzer.View(ctx, asked.query)
	if err != nil {
		return nil, err
	}
	s := &scene{question: asked, view: view, tree: view.Tree(asked.inverted)}
	if asked.place.anchored {
		s.node, _ = s.tree.Find(asked.place.anchor)
	}
	if top := s.tree.Children(analysis.Root); s.node == analysis.Root && len(top) > 0 {
		if s.node, s.reveal = top[0], true; !asked.inverted {
			s.leaf = s.tree.Heaviest(top[0])
			s.node = lastNamed(s.tree, s.leaf)
		}
	}
	return s, nil
}

// lastNamed returns a node's nearest caller that has a name, as that tells the user more.
func lastNamed(tree *analysis.Tree, leaf analysis.NodeID) analysis.NodeID {
	for node := leaf; tree.Node(node).Depth > 0; node = tree.Node(node).Parent {
		if !tree.Node(node).Function.Unnamed() {
			return node
		}
	}
	return leaf
}

// computeNext is compute for changes that come in quick succession.
func (p *profilePage) computeNext() { p.computing.whenFree(p.compute) }

// compute brings the view on screen up to date. Other views wait until they are shown.
func (p *profilePage) compute() {
	asked := question{place: p.place, snapshot: p.snapshot, query: p.place.query(), reveal: p.revealSelection}
	build := p.view().plan(&asked)
	p.computing.start(func(ctx context.Context) func() {
		fresh, err := answer(ctx, asked)
		var show func()
		if err == nil {
			show, err = build(ctx, fresh)
		}
		if err != nil {
			return func() { p.w.report(err) }
		}
		return func() { p.present(fresh, show) }
	})
}

func (p *profilePage) present(fresh *scene, show func()) {
	// What the user did meanwhile must not be undone by an answer that does not know of it.
	if p.place.picked && p.place.anchor != fresh.place.anchor {
		p.compute()
		return
	}
	p.scene, p.revealSelection = fresh, p.revealSelection && !fresh.reveal
	if !p.place.picked && fresh.node != analysis.Root && p.place.dragged == fresh.place.dragged {
		p.place.anchor, p.place.anchored = fresh.tree.Anchor(fresh.node), true
	}
	show()
	p.filters.crumbs.Refresh()
	p.selectionChanged()
	p.checkNames()
}

// pick selects a node of the scene on screen.
func (p *profilePage) pick(node analysis.NodeID) {
	p.scene.node = node
	p.place.anchor, p.place.anchored, p.place.picked = p.scene.tree.Anchor(node), true, true
	p.selectionChanged()
}

func (p *profilePage) selectionChanged() {
	p.sidebar.update()
	p.code.update()
	p.w.update()
}

// seek selects the node that find gives on a worker, and shows it in a view.
func (p *profilePage) seek(in viewID, find func(context.Context, *scene) (analysis.NodeID, error)) {
	asked := question{place: p.place, snapshot: p.snapshot, query: p.place.query(), inverted: in == invertedID}
	p.seeking.start(func(ctx context.Context) func() {
		found, err := answer(ctx, asked)
		node := analysis.Root
		if err == nil {
			node, err = find(ctx, found)
		}
		if err != nil || node == analysis.Root {
			return func() { p.w.report(err) }
		}
		anchor := found.tree.Anchor(node)
		return func() {
			p.revealSelection = true
			p.goTo(func(at *place) { at.view, at.anchor, at.anchored, at.picked = in, anchor, true, true })
			p.w.focusPage()
		}
	})
}

// nodeView returns the view on screen if it shows call nodes, and else the call tree.
func (p *profilePage) nodeView() viewID {
	if p.place.view <= stackChartID {
		return p.place.view
	}
	return callTreeID
}

// jumpTo selects the heaviest call of a function, which may be from a scene under older names.
func (p *profilePage) jumpTo(wanted *analysis.Function, in viewID) {
	p.seek(in, func(ctx context.Context, s *scene) (analysis.NodeID, error) {
		functions := s.view.Functions()
		for id := range analysis.FuncID(functions.Len()) {
			if sameFunction(functions.At(id), wanted) {
				return s.tree.HeaviestOf(ctx, id)
			}
		}
		return analysis.Root, nil
	})
}

func sameFunction(a, b *analysis.Function) bool {
	return a != nil && b != nil && a.Name == b.Name && a.Lib == b.Lib && a.Kind == b.Kind &&
		(a.Lib != model.None || a.File == b.File && a.Line == b.Line && a.Column == b.Column)
}

// whyEmpty explains a scene without samples.
func (s *scene) whyEmpty() string {
	q := &s.query
	switch {
	case len(s.snapshot.Profile.Threads) == 0:
		return "This profile has no threads."
	case q.Search != "":
		return fmt.Sprintf("No sample matches “%s”.", q.Search)
	case q.Implementation == analysis.JSFrames:
		return "No JavaScript ran here. Choose All frames, or another thread or range."
	case len(s.place.steps) > 0 || q.Range != noRange:
		return "No sample is left in this range or after these steps. The breadcrumbs lead back."
	case q.Source != analysis.Timing:
		return "No allocations of this kind were recorded on this thread."
	case q.NoIdle:
		return "The thread was idle all the time, and idle samples are hidden."
	case q.Implementation == analysis.NativeFrames:
		return "No native frames were recorded on this thread."
	}
	return "No samples were recorded on this thread."
}
