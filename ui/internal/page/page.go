// Package page is the tab of one open profile. It holds the view state and its history, has a worker
// bring the view on screen up to date, and lays out the timeline, the filters and the panels around it.
//
// A Page is the view.Host of its parts, and through a viewHost of its views. It knows those only
// by the table of specs that it is given.
package page

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"tokay/app"
	"tokay/internal/app/findings"
	"tokay/internal/app/report"
	"tokay/internal/app/viewstate"
	"tokay/model/analysis"
	"tokay/ui/internal/codepanel"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/headline"
	"tokay/ui/internal/notes"
	"tokay/ui/internal/shell"
	"tokay/ui/internal/sidebar"
	"tokay/ui/internal/task"
	"tokay/ui/internal/timeaxis"
	"tokay/ui/internal/timeline"
	"tokay/ui/internal/view"
)

// Overview is what must be known of a profile before its page can be shown.
type Overview struct {
	doc      *app.Document
	first    viewstate.State
	tracks   timeline.Tracks
	sources  []analysis.Source
	contents report.Contents
}

// Prepare reads a whole profile, so call it from a worker.
func Prepare(ctx context.Context, doc *app.Document) (Overview, error) {
	analyzer := doc.Snapshot().Analyzer
	contents := report.ContentsOf(analyzer, doc.Markers)
	first, err := findings.FirstView(ctx, analyzer)
	first.View = findings.MainView(contents)
	return Overview{
		doc:      doc,
		first:    first,
		tracks:   timeline.ListTracks(doc, findings.WorkThread(analyzer)),
		sources:  report.Sources(doc.Profile),
		contents: contents,
	}, err
}

// Page implements shell.Page and view.Host.
type Page struct {
	*shell.Scope
	// OnEventChosen is called when the user asks for another of the file's events.
	OnEventChosen func(name string)

	doc      *app.Document
	snapshot *app.Snapshot
	contents report.Contents
	// onNamesSettled are called when new names have arrived and no more are on their way.
	onNamesSettled []func()

	state   viewstate.State
	history viewstate.History
	// result is the last one to arrive. While computing is busy, it may be that of an older state.
	result    *view.Result
	computing *task.Task
	seeking   *task.Task
	labelling *task.Task
	// labelled is the table of functions that labels belongs to.
	labelled *analysis.Functions
	labels   analysis.Labels
	// reveal asks the view to scroll to the selection when the next result arrives.
	reveal bool

	findings   view.Findings
	diagnosing *task.Task
	// turnedToFinding is set once the user has looked at the evidence of one.
	turnedToFinding bool

	content  *fyne.Container
	stage    *fyne.Container
	views    *viewTabs
	timeAxes timeaxis.Group
	headline *headline.Strip
	timeline *timeline.Timeline
	// A profile without times has a threadBar, and any other has a timelineSplit. The other one is nil.
	timelineSplit *controls.Split
	threadBar     *threadBar
	filters       *filterBar
	banners       *banners
	sidebar       *sidebar.Sidebar
	code          *codepanel.Panel
	export        *exportJob
	drops         *dropHandler
	unwinding     *unwindJob
	partial       partialState
	notes         *notes.Notes
}

// New returns a page with a tab for each view. Call Start once it has a tab of its own.
func New(scope *shell.Scope, overview Overview, specs []view.Spec) *Page {
	p := &Page{
		Scope:     scope,
		doc:       overview.doc,
		snapshot:  overview.doc.Snapshot(),
		contents:  overview.contents,
		state:     overview.first,
		computing: scope.Task("Computing the view"),
		seeking:   scope.Task("Finding the function"),
		reveal:    true,
		stage:     container.NewStack(),
	}
	p.diagnosing = p.FollowUpTask()
	p.labelling = p.FollowUpTask()
	p.headline = headline.New(p, p.hideHeadline)
	p.views = newViewTabs(p, specs)
	p.timeline = timeline.New(p, overview.tracks)
	p.filters = newFilterBar(p, overview.sources)
	p.sidebar = sidebar.New(p)
	p.code = codepanel.New(p, p.stage)
	p.export = newExportJob(p)
	p.drops = newDropHandler(p)
	p.unwinding = newUnwindJob(p)

	lower := controls.Column(p.code.Object())
	p.banners = newBanners(p, func() { controls.Relayout(lower) })
	lower.Objects = slices.Concat(
		[]fyne.CanvasObject{
			p.views.row, controls.Rule(), controls.On(controls.Content, p.filters.row), controls.Rule(),
		},
		p.banners.boxes(),
		[]fyne.CanvasObject{p.code.Object()},
	)
	body := p.addNotes(p.underTimeline(lower), lower)
	p.timeAxes.OnMoved = p.followAxis
	p.content = controls.Column(body, p.headline.Box, body)
	p.putViewOnStage()
	return p
}

// underTimeline puts the timeline above the views or, in a profile without times, the bar that takes its place.
func (p *Page) underTimeline(views *fyne.Container) *fyne.Container {
	if p.hasTimes() {
		p.timelineSplit = p.Controls().GrowingSplit("timeline", controls.Top,
			p.timeline.NaturalHeight, p.timeline.Object, views)
		p.code.OnShown = p.makeRoomForCode
		return p.timelineSplit.Container
	}
	p.threadBar = newThreadBar(p)
	return controls.Column(views, controls.On(controls.Content, p.threadBar.row), controls.Rule(), views)
}

// makeRoomForCode has the timeline of a small window shrink to as little as one track while the code panel shows.
func (p *Page) makeRoomForCode(height float32) {
	p.timelineSplit.GiveWay(height, timeline.OneTrackHeight)
}

// Start shows the profile as it was saved, and sets symbolication going.
func (p *Page) Start() {
	p.banners.showWarnings()
	if p.doc.AwaitsUnwinding() {
		p.unwinding.opening = p.state
		p.unwinding.start()
	}
	p.show()
	p.finishWaiting()
}

// show puts the document on screen, and follows its changes from then on.
func (p *Page) show() {
	p.stateChanged()
	p.compute()
	p.timeline.Reveal(p.state.Filters.Threads...)
	onChange := p.Throttled(func() { p.SetSnapshot(p.doc.Snapshot()) })
	p.Edit(func(doc *app.Document) error { return doc.Start(onChange) })
}

func (p *Page) hideHeadline() {
	p.headline.Box.Hide()
	controls.Relayout(p.content)
}

// putViewOnStage shows the state's view, beside the sidebar if it has nodes.
func (p *Page) putViewOnStage() {
	object := p.currentView().Object()
	if p.ViewSpec().HasNodes {
		object = p.sidebar.Beside(object)
	}
	p.Controls().SwapIn(p.stage, object)
}

// Document implements view.Host.
func (p *Page) Document() *app.Document { return p.doc }

// Snapshot implements view.Host.
func (p *Page) Snapshot() *app.Snapshot { return p.snapshot }

// Contents implements view.Host.
func (p *Page) Contents() report.Contents { return p.contents }

// Edit implements view.Host. A change may write the settings, which is why it leaves the UI goroutine.
func (p *Page) Edit(change func(*app.Document) error) {
	doc := p.doc
	p.InBackground(func() error { return change(doc) })
}

// OnNamesSettled has a function called whenever new names have arrived and no more are on their way.
func (p *Page) OnNamesSettled(do func()) { p.onNamesSettled = append(p.onNamesSettled, do) }

func (p *Page) namesSettled() {
	for _, do := range p.onNamesSettled {
		do()
	}
}

// SetSnapshot shows a newer state of the document.
func (p *Page) SetSnapshot(snapshot *app.Snapshot) {
	before := p.snapshot
	p.snapshot = snapshot
	renamed := p.snapshot.Analyzer != before.Analyzer
	working := p.snapshot.Total > 0
	// A quick search may begin and end between two snapshots.
	justFinished := !working && (before.Total > 0 || resultsDiffer(before, snapshot))

	if renamed || justFinished {
		p.Refresh()
	}
	if renamed && p.result != nil {
		p.diagnose()
	}
	if !working && (renamed || justFinished) {
		p.namesSettled()
		p.unwinding.checkBinaries()
	}
	p.views.documentChanged()
	p.banners.offerRightBuild()
	p.Report(snapshot.Failure)
	for id, library := range snapshot.Libraries {
		if library.Result != before.Libraries[id].Result {
			p.Report(library.InternalError)
		}
	}
	p.UpdateWindow()
}

// resultsDiffer reports whether some library or script was searched for between two snapshots of a document.
func resultsDiffer(before, after *app.Snapshot) bool {
	sameLibrary := func(a, b app.Library) bool { return a.Result == b.Result }
	sameScript := func(a, b app.Script) bool { return a.Result == b.Result }
	return !slices.EqualFunc(before.Libraries, after.Libraries, sameLibrary) ||
		!slices.EqualFunc(before.ScriptStates, after.ScriptStates, sameScript)
}

// Title implements shell.Page.
func (p *Page) Title() string { return p.doc.Input.Name() }

// Subtitle implements shell.Page.
func (p *Page) Subtitle() string { return report.Subtitle(p.doc.Profile) }

// Object implements shell.Page.
func (p *Page) Object() fyne.CanvasObject { return p.content }

// Focus implements shell.Page.
func (p *Page) Focus() { p.currentView().Focus() }

// Summary implements shell.Page.
func (p *Page) Summary() string {
	own, hasOwn := p.currentView().(view.WithSummary)
	switch {
	case hasOwn:
		return own.Summary()
	case p.result == nil:
		return ""
	}
	return report.SummarizeView(p.result.View, p.state.Filters.Threads)
}

// Activity implements shell.Page.
func (p *Page) Activity() shell.Activity {
	if p.doc.IsPartial() && p.partial.reading != nil {
		return p.partial.reading()
	}
	if p.Exporting() {
		return p.export.activity()
	}
	label, share := report.Progress(p.snapshot)
	if label == "" {
		return p.unwinding.activity()
	}
	// A share of 0 would mean that it is unknown.
	const leastShare = 0.02
	return shell.Activity{Label: label, Share: max(leastShare, share), Cancel: p.doc.Cancel}
}

// Close implements shell.Page. It empties the page, because Fyne holds on to widgets for a minute
// after they have left the screen, and they must not keep the profile in memory.
func (p *Page) Close() {
	p.Scope.Close()
	p.views.release()
	p.Edit(func(doc *app.Document) error {
		doc.Close()
		return nil
	})
	*p = Page{Scope: p.Scope}
}
