package view

import (
	"context"
	"sync/atomic"

	"tokay/app"
	"tokay/internal/app/report"
	"tokay/internal/app/viewstate"
	"tokay/model"
	"tokay/model/analysis"
)

// Request is what a worker is asked to work out for a view. Nothing in it changes afterwards.
type Request struct {
	State    viewstate.State
	Snapshot *app.Snapshot
	// Query starts as the state's. A view's Plan may change it, and may ask for the inverted tree.
	Query    analysis.Query
	Inverted bool
	// Reveal asks the view to scroll to the selection.
	Reveal bool
}

// Builder works out on a worker what a view shows of a result. It returns a function that shows
// that on the UI goroutine. It may choose the result's Node.
type Builder func(ctx context.Context, result *Result) (show func(), err error)

// Result is the answer to a Request. Only Node and the labels change once it is on screen.
type Result struct {
	Request
	View   *analysis.View
	Tree   *analysis.Tree
	Colors *analysis.Colors
	// Node is the selected node, or analysis.Root if none is.
	Node analysis.NodeID
	// HeaviestLeaf is the end of the heaviest path if Node was chosen by following it, or else analysis.Root.
	HeaviestLeaf analysis.NodeID

	labels atomic.Pointer[analysis.Labels]
}

// Labels tells apart the result's functions that share a name. Working them out reads every name, so
// they may follow a moment after the result. Until then they tell none apart. Any goroutine may call it.
func (r *Result) Labels() analysis.Labels {
	labels := r.labels.Load()
	if labels == nil {
		return analysis.Labels{}
	}
	return *labels
}

// SetLabels supplies what Labels returns.
func (r *Result) SetLabels(labels analysis.Labels) { r.labels.Store(&labels) }

// Compute answers a request. It may be slow, so call it from a worker.
func Compute(ctx context.Context, request Request) (*Result, error) {
	samples, err := request.Snapshot.Analyzer.View(ctx, request.Query)
	if err != nil {
		return nil, err
	}
	result := &Result{Request: request, View: samples, Tree: samples.Tree(request.Inverted)}
	result.Colors = request.Snapshot.Analyzer.Colors(request.State.ColorBy())
	selection := request.State.Selection
	if selection.Anchored {
		result.Node, _ = result.Tree.Find(selection.Anchor)
	}
	if result.Node == analysis.Root {
		result.selectHeaviest()
	}
	return result, nil
}

// selectHeaviest selects the first row of an inverted tree, or the last named call on the heaviest path.
func (r *Result) selectHeaviest() {
	roots := r.Tree.Children(analysis.Root)
	if len(roots) == 0 {
		return
	}
	r.Reveal = true
	if r.Inverted {
		r.Node = roots[0]
		return
	}
	r.HeaviestLeaf = r.Tree.Heaviest(roots[0])
	r.Node = lastNamed(r.Tree, r.HeaviestLeaf)
}

// lastNamed returns a leaf or its nearest caller that has a name, since that tells the user more.
func lastNamed(tree *analysis.Tree, leaf analysis.NodeID) analysis.NodeID {
	for node := leaf; tree.Node(node).Depth > 0; node = tree.Node(node).Parent {
		if !tree.Node(node).Function.Unnamed() {
			return node
		}
	}
	return leaf
}

// Function returns the selected function. It returns nil if there is none, or if the result is nil.
func (r *Result) Function() *analysis.Function {
	if r == nil {
		return nil
	}
	return r.Tree.Node(r.Node).Function
}

// Profile returns the recording.
func (r *Result) Profile() *model.Profile { return r.Snapshot.Profile }

// WhyEmpty explains a result without samples.
func (r *Result) WhyEmpty() string { return report.WhyEmpty(r.Profile(), r.Query) }

// SameFunction reports whether two functions are one, although they may come from different results.
// It is false if either is nil.
func SameFunction(a, b *analysis.Function) bool {
	if a == nil || b == nil {
		return false
	}
	samePlace := a.Lib == b.Lib && a.File == b.File && a.Line == b.Line && a.Column == b.Column && a.Start == b.Start
	return samePlace && a.Name == b.Name && a.Kind == b.Kind
}
