package ui

import (
	"context"
	"fmt"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"tokay/app"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/analysis/marker"
	"tokay/symbolicate"
	"tokay/ui/internal/controls"
)

// survey is what must be known of a profile before its page can be shown.
type survey struct {
	threads []analysis.ThreadSummary
	busiest int
	markers *marker.Index
	films   []marker.Lane
	sources []analysis.Source
}

func surveyProfile(doc *app.Document) survey {
	analyzer, markers := doc.Snapshot().Analyzer, doc.Markers
	return survey{
		threads: analyzer.Threads(), busiest: analyzer.BusiestThread(),
		markers: markers, films: markers.Screenshots(), sources: recordedSources(doc.Profile),
	}
}

// profilePage is the tab of one open profile.
type profilePage struct {
	survey
	kit
	doc      *app.Document
	profile  *model.Profile
	snapshot *app.Snapshot
	ctx      context.Context
	cancel   context.CancelFunc

	place   place
	history history
	// scene is the last answer. While computing is busy, it may be to an older question.
	scene     *scene
	computing *task
	// revealSelection asks the next scene's view to scroll to the selected node.
	revealSelection bool

	export         *task
	exportProgress *progress
	checkingNames  *task
	seeking        *task

	views       [viewCount]view
	libraries   *librariesView
	functions   *functionsView
	markersView *markersView
	tabs        [viewCount]*controls.Button

	content, lower, tabRow, stage *fyne.Container
	timeline                      *timeline
	filters                       *filterBar
	warning, unnamed              *banner
	sidebar                       *nodeSidebar
	code                          *codePanel
}

func newProfilePage(w *Window, doc *app.Document, found survey) *profilePage {
	p := &profilePage{survey: found, kit: w.newKit(), doc: doc, profile: doc.Profile, snapshot: doc.Snapshot(), revealSelection: true}
	p.ctx, p.cancel = context.WithCancel(w.ctx)
	p.computing, p.checkingNames, p.seeking = p.task("Computing the view"), p.task(""), p.task("Finding the function")
	p.export = p.task("Exporting")
	p.place.filters.FoldUnnamed = true
	if found.busiest != model.None {
		p.place.filters.Threads = []int{found.busiest}
	}

	p.filters, p.sidebar = newFilterBar(p), newNodeSidebar(p)
	p.functions, p.libraries, p.markersView = newFunctionsView(p), newLibrariesView(p), newMarkersView(p)
	p.views = [viewCount]view{
		callTreeID: newTreeView(p, false), invertedID: newTreeView(p, true), functionsID: p.functions,
		flameID: newFlameView(p), stackChartID: newStackChartView(p), markersID: p.markersView,
		librariesID: p.libraries, healthID: newHealthView(p), infoID: newInfoView(p),
	}
	p.tabRow = controls.Row(30, nil)
	for id := range viewCount {
		p.tabs[id] = controls.NewButton(p.host, controls.Tab, viewNames[id], func() { p.showView(id) })
		p.tabRow.Objects = append(p.tabRow.Objects, p.tabs[id])
	}
	relayout := func() { controls.Relayout(p.lower) }
	p.warning, p.unnamed = newBanner(p.host, relayout), newBanner(p.host, relayout)
	p.stage = container.NewStack()
	p.code = newCodePanel(p, p.stage)
	p.lower = controls.Column(p.code.split.Container, p.tabRow, controls.Rule(),
		controls.On(controls.Content, p.filters.row), controls.Rule(), p.warning.box, p.unnamed.box, p.code.split.Container)
	p.timeline = newTimeline(p)
	p.content = p.newSplit("timeline", controls.Top, p.timeline.naturalHeight(), p.timeline.pane, p.lower).Container
	p.swapIn(p.stage, p.view().object())
	return p
}

func (p *profilePage) task(label string) *task { return p.w.workers.task(p.ctx, label) }

// start shows the profile as it was saved, and sets symbolication going.
func (p *profilePage) start() {
	if warnings := p.profile.Warnings; len(warnings) > 0 {
		p.warning.show(strings.Join(warnings, dot))
	}
	p.placeChanged(p.compute)
	p.timeline.reveal(p.busiest)
	changed := p.w.workers.throttled(p.documentChanged)
	p.edit(func(doc *app.Document) error { return doc.Start(changed) })
	if early := p.w.droppedEarly; len(early) > 0 {
		p.w.droppedEarly = nil
		p.w.notice.hide()
		p.addSymbols(early...)
	}
}

func (p *profilePage) documentChanged() {
	if p.ctx.Err() != nil {
		return
	}
	before := p.snapshot
	p.snapshot = p.doc.Snapshot()
	renamed, settled := p.snapshot.Analyzer != before.Analyzer, before.Total > 0 && p.snapshot.Total == 0
	if renamed || settled || p.place.view == librariesID {
		p.computeNext()
	}
	// A comparison starts afresh, so it waits for all the names.
	if settled || renamed && p.snapshot.Total == 0 {
		for _, comparison := range p.w.comparisonsOf(p) {
			comparison.recompute()
		}
	}
	badge := ""
	if troubled := len(p.troubledLibraries()); troubled > 0 {
		badge = count(troubled)
	}
	p.tabs[librariesID].SetBadge(badge)
	controls.Relayout(p.tabRow)
	p.libraries.folders.update()
	p.w.update()
}

// hasFewNames is true of a stripped library, whose file fits but tells little.
func hasFewNames(lib *app.Library) bool { return lib.File != "" && lib.Named*2 < lib.Addresses }

func needsAttention(lib *app.Library) bool {
	return lib.State != app.Pending && (lib.Status.NeedsAttention() || hasFewNames(lib) || lib.Status == symbolicate.Forced)
}

func (p *profilePage) troubledLibraries() (troubled []model.LibID) {
	for id := range p.snapshot.Libraries {
		if needsAttention(&p.snapshot.Libraries[id]) {
			troubled = append(troubled, model.LibID(id))
		}
	}
	return troubled
}

// placeChanged shows the new place at once, and then has compute fill it.
func (p *profilePage) placeChanged(compute func()) {
	p.seeking.stop()
	p.w.status.done = ""
	for id, tab := range p.tabs {
		tab.SetOn(viewID(id) == p.place.view)
	}
	p.swapIn(p.stage, p.view().object())
	p.filters.update()
	p.timeline.update()
	compute()
	p.w.update()
}

func (p *profilePage) view() view                { return p.views[p.place.view] }
func (p *profilePage) title() string             { return p.doc.Input.Name() }
func (p *profilePage) object() fyne.CanvasObject { return p.content }
func (p *profilePage) focus()                    { p.view().focus() }
func (p *profilePage) exporting() bool           { return p.export.busy() }

func (p *profilePage) subtitle() string {
	meta, interval := &p.profile.Meta, ""
	if meta.Interval > 0 {
		interval = fmt.Sprintf("%.3g ms interval", meta.Interval)
	}
	return joined(meta.Product, meta.OSCPU, duration(meta.End-meta.Start), interval)
}

func (p *profilePage) summary() string {
	if own, ok := p.view().(interface{ summary() string }); ok {
		return own.summary()
	}
	if p.scene == nil {
		return ""
	}
	total := ""
	if view := p.scene.view; view.Unit() != model.UnitSamples {
		total = weight(view.Total(), view.Unit())
	} else if view.Total() != float64(view.Samples()) {
		total = "they stand for " + figure(view.Total())
	}
	return joined(counted(p.scene.view.Samples(), "sample", "samples"), total, p.threadsLabel(p.place.filters.Threads))
}

func (p *profilePage) threadsLabel(threads []int) string {
	if len(threads) != 1 {
		return counted(len(threads), "thread", "threads")
	}
	thread := &p.profile.Threads[threads[0]]
	return thread.Name + " in " + processName(thread)
}

func (p *profilePage) activity() activity {
	if p.exporting() {
		return activity{label: "Exporting", share: p.exportProgress.share(), cancel: p.cancelExport}
	}
	snapshot := p.snapshot
	if snapshot.Total == 0 {
		return activity{}
	}
	doing := activity{label: "Looking for symbols", share: max(0.02, float64(snapshot.Done)/float64(snapshot.Total)), cancel: p.doc.Cancel}
	for id, lib := range snapshot.Libraries {
		if lib.State == app.Pending && lib.Progress.Stage != "" {
			doing.label = stageVerbs[lib.Progress.Stage] + " " + p.profile.Libs[id].Name
			break
		}
	}
	doing.label += fmt.Sprintf(" (%d of %d)", min(snapshot.Done+1, snapshot.Total), snapshot.Total)
	return doing
}

var stageVerbs = map[symbolicate.Stage]string{
	symbolicate.Searching: "Searching for", symbolicate.Downloading: "Downloading", symbolicate.Reading: "Reading",
}

// edit changes the document off the UI goroutine, since that writes the settings.
func (p *profilePage) edit(change func(*app.Document) error) {
	doc := p.doc
	p.w.inBackground(func() error { return change(doc) })
}

// close empties the page, because Fyne holds on to widgets for a minute after they leave the screen.
func (p *profilePage) close() {
	p.cancel()
	p.w.closeComparisonsOf(p)
	p.edit(func(doc *app.Document) error {
		doc.Close()
		return nil
	})
	p.host.Release()
	p.w.giveMemoryBack()
	*p = profilePage{ctx: p.ctx}
}
