package page

import (
	"context"
	"reflect"

	"fyne.io/fyne/v2"

	"tokay/internal/app/viewstate"
	"tokay/model/analysis"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/shell"
	"tokay/ui/internal/view"
)

// This file has what a page needs while it shows only the first process of a file that is still being read.

// partialState is what a page keeps until the whole profile has come.
type partialState struct {
	// reading describes the work on the rest for the status bar.
	reading func() shell.Activity
	// opening is the state in which the page opened.
	opening viewstate.State
	// waiting holds what the user has asked for that needs the whole profile.
	waiting []func()
}

// StartPartial is Start for a partial document. Complete gives the page the whole one.
func (p *Page) StartPartial(reading func() shell.Activity) {
	p.partial.reading = reading
	p.show()
	p.partial.opening = p.state
}

// IsPartial reports whether what is on screen comes from only a part of the file. It may then be neither
// exported nor compared, and nothing passes a verdict on it.
func (p *Page) IsPartial() bool {
	return p.doc.IsPartial() || p.result != nil && p.result.Profile() != p.doc.Profile
}

// Complete puts the whole profile in place of its first process. The two number their threads and stacks
// alike, so the view and its history stay as they are. A page in which the user has done nothing starts anew
// instead, and Complete then returns false. Call Start next.
func (p *Page) Complete(whole Overview) (keptView bool) {
	part := p.doc
	keptView = p.wasUsed()
	restoreKeyboard := p.keepKeyboard()
	p.InBackground(func() error {
		part.Close()
		return nil
	})
	p.computing.Stop()
	p.seeking.Stop()
	p.doc = whole.doc
	p.snapshot = whole.doc.Snapshot()
	p.contents = whole.contents
	if !keptView {
		p.state = whole.first
		p.history = viewstate.History{}
		p.result = nil
		p.reveal = true
	}
	// A view with nodes finds its open rows again by their stacks.
	p.views.renewWhere(p, func(spec view.Spec) bool { return !keptView || !spec.HasNodes })
	p.views.selector.setTabs(analysis.Tabs(p.doc.Profile))
	p.filters.setSources(whole.sources)
	p.timeline.Replace(whole.tracks)
	p.code.Reload()
	p.headline.Update()
	p.selectionChanged()
	p.putViewOnStage()
	restoreKeyboard()
	return keptView
}

// wasUsed reports whether the user has done anything in a partial page that another view would undo.
func (p *Page) wasUsed() bool {
	list := p.ViewTable()
	hasOpenedRows := list != nil && list.Outline().Edits() > 0
	hasHistory := p.history.CanGoBack() || p.history.CanGoForward()
	hasOtherState := !reflect.DeepEqual(p.state.Save(p.doc.Profile), p.partial.opening.Save(p.doc.Profile))
	return hasOpenedRows || hasHistory || hasOtherState || p.code.IsOpen() || p.Overlays().Covered()
}

// finishWaiting does what the user asked for while the page was partial.
func (p *Page) finishWaiting() {
	waiting := p.partial.waiting
	p.partial = partialState{}
	for _, do := range waiting {
		do()
	}
}

// pendingView stands in for a view that needs the whole profile.
type pendingView struct{ message *controls.Surface }

func newPendingView(host view.Host, spec view.Spec) pendingView {
	return pendingView{controls.NewSurface(host.Controls().Host, func(canvas *paint.Canvas) {
		canvas.Fill(canvas.Bounds(), canvas.Content)
		canvas.Message(canvas.Bounds(), "The "+spec.Title+" view needs the whole profile.\nIt appears once that has been read.")
	})}
}

func (v pendingView) Object() fyne.CanvasObject { return v.message }
func (v pendingView) Focus()                    {}

func (v pendingView) Plan(*view.Request) view.Builder {
	return func(context.Context, *view.Result) (func(), error) { return func() {}, nil }
}
