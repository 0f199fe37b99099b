package page

import (
	"context"
	"reflect"
	"time"

	"tokay/app"
	"tokay/internal/app/viewstate"
	"tokay/internal/app/workspace"
	"tokay/model/analysis"
	"tokay/ui/internal/shell"
	"tokay/ui/internal/task"
	"tokay/ui/internal/view"
)

// unwindJob unwinds a recording's stacks in the background: once the page has opened, and again whenever the user
// has brought other binaries. A profile never changes, so the outcome is a new document, which the page moves to.
type unwindJob struct {
	page    *Page
	working *task.Task
	// progress has a share once the recording is being read. Most runs only find that nothing has changed.
	progress *task.Progress
	// opening is the state in which the page opened. lastView is the stored view that it was meant to open in,
	// or nil. Until the stacks are unwound, the calls that such a view selects are missing.
	opening  viewstate.State
	lastView *viewstate.Saved
}

// unwound is a document that waits to take the place of the page's.
type unwound struct {
	Overview
	// keepOpen takes back the closing of the document with the page.
	keepOpen func() bool
}

func newUnwindJob(p *Page) *unwindJob {
	return &unwindJob{page: p, working: p.Task("Unwinding the stacks"), progress: &task.Progress{}}
}

// checkBinaries unwinds again if the search for symbols has found other binaries.
func (u *unwindJob) checkBinaries() { u.working.WhenFree(u.start) }

// RestoreWhenUnwound gives the page a stored view to go to once its stacks are unwound, unless the user has moved on.
func (p *Page) RestoreWhenUnwound(saved *viewstate.Saved) { p.unwinding.lastView = saved }

// AwaitsUnwinding reports whether the stacks on screen have no callers yet, and are about to get them.
func (p *Page) AwaitsUnwinding() bool { return p.doc.AwaitsUnwinding() && p.unwinding.working.Busy() }

func (u *unwindJob) activity() shell.Activity {
	if !u.working.Busy() || u.progress.Share() == 0 {
		return shell.Activity{}
	}
	return shell.Activity{Label: "Unwinding the stacks", Share: u.progress.Share(), Cancel: u.cancel}
}

func (u *unwindJob) cancel() {
	u.working.Stop()
	u.page.diagnose()
	u.page.UpdateWindow()
}

func (u *unwindJob) start() {
	doc := u.page.doc
	if doc.Profile.Meta.StackBytes == 0 {
		return
	}
	pageContext := u.page.Context()
	progress := &task.Progress{}
	u.progress = progress
	u.working.Start(func(ctx context.Context) (func(), error) {
		next, err := doc.Unwind(ctx, progress.Set)
		if next == nil {
			return func() { u.giveUp(err) }, nil
		}
		keepOpen := context.AfterFunc(pageContext, next.Close)
		overview, err := Prepare(ctx, next)
		return func() { u.convertView(unwound{overview, keepOpen}) }, err
	})
}

// giveUp leaves the stacks as they are. The error is nil if no binary has changed.
func (u *unwindJob) giveUp(err error) {
	if err != nil {
		u.page.Report(err)
		u.page.diagnose()
	}
}

// convertView has a worker find the user's place in the new document. If the user is in the middle of something
// by then, it tries again a little later.
func (u *unwindJob) convertView(next unwound) {
	const pause = 50 * time.Millisecond
	p := u.page
	from := p.doc.Profile
	state := p.state
	history := p.history.Copy()
	hasMoved := !p.doc.AwaitsUnwinding() || !reflect.DeepEqual(state.Save(from), u.opening.Save(from))
	lastView := u.lastView
	mustWait := u.mustWait()
	u.working.Start(func(ctx context.Context) (func(), error) {
		if mustWait {
			time.Sleep(pause)
			return func() { u.convertView(next) }, nil
		}
		converted := next.startingState(ctx, lastView)
		if hasMoved {
			converted = state.Unwound(from, next.doc.Profile)
		}
		convertedHistory := history.Unwound(from, next.doc.Profile)
		return func() {
			if u.mustWait() || !reflect.DeepEqual(state, p.state) {
				u.convertView(next)
				return
			}
			u.moveTo(next, converted, convertedHistory)
		}, nil
	})
}

// mustWait reports whether something is under way that refers to the present document.
func (u *unwindJob) mustWait() bool {
	p := u.page
	return p.Overlays().Covered() || p.Exporting() || p.drops.answering.Busy()
}

// startingState returns a stored view if there is one and it fits, or else the usual first screen.
func (o *Overview) startingState(ctx context.Context, saved *viewstate.Saved) viewstate.State {
	if saved == nil {
		return o.first
	}
	state, err := workspace.RestoreIn(ctx, *saved, o.doc.Snapshot().Analyzer)
	if err != nil {
		return o.first
	}
	return state
}

// moveTo puts a document in the page, and lets go of all that refers to the old one's stacks.
func (u *unwindJob) moveTo(next unwound, state viewstate.State, history viewstate.History) {
	p := u.page
	old := p.doc
	next.keepOpen()
	u.handOver(old, next.doc)
	for _, stale := range []*task.Task{p.computing, p.seeking, p.labelling, p.diagnosing} {
		stale.Stop()
	}
	restoreKeyboard := p.keepKeyboard()
	p.doc = next.doc
	p.snapshot = next.doc.Snapshot()
	p.result = nil
	p.labelled = nil
	p.labels = analysis.Labels{}
	p.reveal = true
	p.history = history
	p.Overlays().CloseAll() // None is open, but past dialogs refer to the old document.
	p.views.renew(p)
	p.state = p.withKnownView(state)
	p.timeline.Reload()
	p.code.Reload()
	p.setFindings(view.Findings{Current: view.NoFinding, Chosen: p.findings.Chosen})
	p.selectionChanged()
	p.show()
	restoreKeyboard()
	if !old.AwaitsUnwinding() {
		p.Reassure("The stacks have been unwound again with the binaries that are now at hand.")
	}
	p.namesSettled()
}

// handOver closes the old document once its pending edits have been made, and the new one has them too.
func (u *unwindJob) handOver(old, next *app.Document) {
	wasEdited := false
	takeOver := func() error {
		wasEdited = next.TakeOver(old)
		old.Close()
		return nil
	}
	u.page.InOrder(takeOver, func(err error) {
		u.page.Report(err)
		if wasEdited {
			u.checkBinaries()
		}
	})
}
