package page

import (
	"context"
	"errors"

	"tokay/internal/app/report"
	"tokay/internal/app/viewstate"
	"tokay/model/analysis"
	"tokay/ui/internal/task"
	"tokay/ui/internal/view"
)

// Result implements view.Host.
func (p *Page) Result() *view.Result { return p.result }

// Computing reports whether the view on screen is waiting for a newer result.
func (p *Page) Computing() bool { return p.computing.Busy() }

// FollowUpTask implements view.Host.
func (p *Page) FollowUpTask() *task.Task { return p.Task("").GiveWayTo(p.computing) }

// Refresh implements view.Host. It lets the running request finish first, so that changes in quick
// succession still put something on screen.
func (p *Page) Refresh() { p.computing.WhenFree(p.compute) }

func (p *Page) newRequest() view.Request {
	return view.Request{State: p.state, Snapshot: p.snapshot, Query: p.state.Query(), Reveal: p.reveal}
}

// compute brings the view on screen up to date. The other views wait until they are shown.
func (p *Page) compute() {
	p.notes.Update()
	request := p.newRequest()
	build := p.currentView().Plan(&request)
	p.computing.Start(func(ctx context.Context) (func(), error) {
		result, err := view.Compute(ctx, request)
		if errors.Is(err, analysis.ErrMixedUnits) {
			return func() { p.refuseThreads(err) }, nil
		}
		if err != nil {
			return nil, err
		}
		show, err := build(ctx, result)
		return func() { p.present(result, show) }, err
	})
}

// refuseThreads says why the selected threads cannot be shown together, and keeps only the first of them.
func (p *Page) refuseThreads(reason error) {
	p.banners.answer.Show(report.Sentence(reason))
	p.Adjust(func(state *viewstate.State) { state.SelectThreads(state.Filters.Threads[:1]) })
}

func (p *Page) present(result *view.Result, show func()) {
	selection := &p.state.Selection
	// What the user picked meanwhile must not be undone by a result that does not know of it.
	if selection.Picked && selection.Anchor != result.State.Selection.Anchor {
		p.compute()
		return
	}
	// The rules wait for the first result, so that they never delay it.
	isFirst := p.result == nil || p.IsPartial()
	p.result = result
	if isFirst {
		p.diagnose()
		p.headline.Update()
		p.notes.Update()
	}
	if result.Reveal {
		p.reveal = false
	}
	// Anchoring the node that was chosen for the user keeps it selected when names arrive.
	if !selection.Picked && result.Node != analysis.Root && p.state.Marked == result.State.Marked {
		selection.Anchor = result.Tree.Anchor(result.Node)
		selection.Anchored = true
	}
	p.addLabels(result)
	show()
	p.filters.update()
	p.selectionChanged()
	p.banners.checkNames()
}

// addLabels gives a result the labels that tell its functions apart. If the names are new, that takes
// a worker, and the view is painted again afterwards, so that its first rows do not wait.
func (p *Page) addLabels(result *view.Result) {
	functions := result.View.Functions()
	if functions == p.labelled {
		result.SetLabels(p.labels)
		return
	}
	p.labelling.StartWhenFree(func(context.Context) (func(), error) {
		labels := functions.Labels().WithVariants()
		return func() {
			p.labelled = functions
			p.labels = labels
			result.SetLabels(labels)
			p.stage.Refresh()
		}, nil
	})
}

// SelectNode implements view.Host.
func (p *Page) SelectNode(result *view.Result, node analysis.NodeID) {
	if result != p.result {
		return
	}
	result.Node = node
	p.state.Selection = viewstate.Picked(result.Tree.Anchor(node))
	p.selectionChanged()
}

func (p *Page) selectionChanged() {
	p.sidebar.Update()
	p.code.Update()
	p.UpdateWindow()
}

// Highlight implements sidebar.Host.
func (p *Page) Highlight(samples *analysis.SampleSet) { p.timeline.Highlight(samples) }

// ShowFunction implements view.Host. The function may come from a result with older names.
func (p *Page) ShowFunction(function *analysis.Function, in viewstate.ViewID) {
	p.seek(in, heaviestCallOf(function))
}

func heaviestCallOf(function *analysis.Function) nodeFinder {
	return func(ctx context.Context, result *view.Result) (analysis.NodeID, error) {
		functions := result.View.Functions()
		for id := range analysis.FuncID(functions.Len()) {
			if view.SameFunction(functions.At(id), function) {
				return result.Tree.HeaviestOf(ctx, id)
			}
		}
		return analysis.Root, nil
	}
}

// SelectSample implements timeline.Host.
func (p *Page) SelectSample(sample analysis.Sample) {
	if !p.ViewSpec().HasNodes {
		return
	}
	p.seek(p.state.View, func(_ context.Context, result *view.Result) (analysis.NodeID, error) {
		node, _ := result.Tree.NodeOf(sample)
		return node, nil
	})
}

// nodeFinder runs on a worker, and returns Root if it finds nothing.
type nodeFinder func(context.Context, *view.Result) (analysis.NodeID, error)

// seek selects the node that find returns in a view. If there is none, nothing changes.
func (p *Page) seek(in viewstate.ViewID, find nodeFinder) {
	state := p.state
	state.View = in
	p.findNode(state, find, func(selection viewstate.Selection) {
		if selection.Picked {
			p.Jump(func(state *viewstate.State) {
				state.View = in
				state.Selection = selection
			})
		}
	})
}

// findNode has a worker look for a node in the tree of a state. found gets its selection, or the zero one.
func (p *Page) findNode(in viewstate.State, find nodeFinder, found func(viewstate.Selection)) {
	request := view.Request{State: in, Snapshot: p.snapshot, Query: in.Query(), Inverted: in.View == viewstate.Inverted}
	p.seeking.Start(func(ctx context.Context) (func(), error) {
		result, err := view.Compute(ctx, request)
		if err != nil {
			return nil, err
		}
		node, err := find(ctx, result)
		var selection viewstate.Selection
		if err == nil && node != analysis.Root {
			selection = viewstate.Picked(result.Tree.Anchor(node))
		}
		return func() { found(selection) }, err
	})
}
