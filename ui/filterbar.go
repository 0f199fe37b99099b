package ui

import (
	"slices"

	"fyne.io/fyne/v2"

	"tokay/model"
	"tokay/model/analysis"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
)

var implementationNames = []string{analysis.AllFrames: "All frames", analysis.JSFrames: "JavaScript", analysis.NativeFrames: "Native"}

var sourceNames = []string{
	analysis.Timing: "Timing", analysis.JSAllocations: "JavaScript allocations",
	analysis.NativeAllocations: "Native allocations", analysis.NativeDeallocations: "Native deallocations",
}

// A switchFilter is a filter that is on or off.
type switchFilter struct {
	label, tip string
	field      func(*analysis.Query) *bool
	// negated is set if the switch is on while the field is false.
	negated bool
}

var switchFilters = []switchFilter{
	{"Fold unnamed", "Show each run of unnamed frames in one library as one row", func(q *analysis.Query) *bool { return &q.FoldUnnamed }, false},
	{"Inlines", "Show inlined calls as frames of their own", func(q *analysis.Query) *bool { return &q.NoInlines }, true},
	{"Hide idle", "Leave out the samples in which the thread was waiting", func(q *analysis.Query) *bool { return &q.NoIdle }, false},
}

func (f switchFilter) isOn(p *profilePage) bool { return *f.field(&p.place.filters) != f.negated }

func (f switchFilter) flip(p *profilePage) {
	p.goTo(func(at *place) { *f.field(&at.filters) = !*f.field(&at.filters) })
}

// filterBar is the row above the view: its controls, the breadcrumbs and the search.
type filterBar struct {
	p                         *profilePage
	row                       *fyne.Container
	implementations, switches []*controls.Button
	source, back, forward     *controls.Button
	crumbs                    *controls.Surface
	search                    *controls.Entry
	// frames and searchBox are the controls that the views of samples share.
	frames, searchBox []fyne.CanvasObject
}

func newFilterBar(p *profilePage) *filterBar {
	b, host := &filterBar{p: p}, p.host
	b.source = p.newDropDown(b.sourceItems).WithTip("What to weigh: time or bytes")
	if len(p.sources) > 1 {
		b.frames = append(b.frames, b.source)
	}
	for kind, name := range implementationNames {
		button := controls.NewButton(host, controls.Outlined, name, func() { p.setImplementation(analysis.Implementation(kind)) })
		b.implementations, b.frames = append(b.implementations, button), append(b.frames, button)
	}
	b.frames = append(b.frames, controls.AtLeast(2, 0))
	for _, filter := range switchFilters {
		button := controls.NewButton(host, controls.Toggle, filter.label, func() { filter.flip(p) }).WithTip(filter.tip)
		b.switches, b.frames = append(b.switches, button), append(b.frames, button)
	}
	b.back = controls.NewButton(host, controls.Link, "", p.back).WithIcon(paint.Back).WithTip("Back (Alt+Left)")
	b.forward = controls.NewButton(host, controls.Link, "", p.forward).WithIcon(paint.Forward).WithTip("Forward (Alt+Right)")
	b.crumbs = newBreadcrumbs(p)
	b.search = p.newSearchEntry("Search functions (Ctrl+F)", func(text string) {
		if text != p.place.filters.Search {
			p.revealSelection = true
			p.adjust(func(at *place) { at.filters.Search = text })
		}
	})
	b.searchBox = []fyne.CanvasObject{controls.Wide(searchWidth, b.search)}
	b.row = controls.Row(34, b.crumbs)
	return b
}

const searchWidth = 210

// newSearchEntry returns a box that Escape clears, and that Enter or Down leaves for the view.
func (k kit) newSearchEntry(placeholder string, onChanged func(string)) *controls.Entry {
	entry := controls.NewEntry(k.host, placeholder)
	entry.OnChanged = onChanged
	entry.OnKey = func(key fyne.KeyName) bool {
		if key == fyne.KeyEscape {
			entry.SetText("")
		}
		leaves := key == fyne.KeyEscape || key == fyne.KeyReturn || key == fyne.KeyDown
		if leaves {
			k.w.focusPage()
		}
		return leaves
	}
	return entry
}

func (p *profilePage) setImplementation(kind analysis.Implementation) {
	p.revealSelection = true
	p.goTo(func(at *place) { at.filters.Implementation = kind })
}

func (p *profilePage) setSource(source analysis.Source) {
	p.goTo(func(at *place) { at.filters.Source, at.picked = source, false })
}

// recordedSources lists what the profile has recorded on any thread.
func recordedSources(p *model.Profile) (recorded []analysis.Source) {
	for source := range analysis.Source(len(sourceNames)) {
		if source == analysis.Timing || slices.ContainsFunc(p.Threads, func(t model.Thread) bool { return len(source.Of(&t).Stack) > 0 }) {
			recorded = append(recorded, source)
		}
	}
	return recorded
}

func (b *filterBar) sourceItems() (items []*fyne.MenuItem) {
	for _, source := range b.p.sources {
		items = append(items, checkedItem(sourceNames[source], source == b.p.place.filters.Source, func() { b.p.setSource(source) }))
	}
	return items
}

func (b *filterBar) update() {
	p, filters := b.p, &b.p.place.filters
	for kind, button := range b.implementations {
		button.SetOn(analysis.Implementation(kind) == filters.Implementation)
	}
	for i, button := range b.switches {
		button.SetOn(switchFilters[i].isOn(p))
	}
	b.source.SetText(sourceNames[filters.Source])
	b.back.SetEnabled(len(p.history.back) > 0)
	b.forward.SetEnabled(len(p.history.forward) > 0)
	if b.search.Text != filters.Search {
		b.search.SetText(filters.Search)
	}
	left, right := p.view().bar()
	b.row.Objects = slices.Concat(left, []fyne.CanvasObject{b.back, b.forward, b.crumbs}, right)
	controls.Relayout(b.row)
	b.crumbs.Refresh()
}

// focusSearch puts the cursor in the search box of the view on screen.
func (p *profilePage) focusSearch() {
	entry := p.filters.search
	if p.place.view == markersID {
		entry = p.markersView.search
	} else if p.place.view > librariesID {
		p.showView(callTreeID)
	}
	p.host.Canvas.Focus(entry)
	entry.TypedShortcut(&fyne.ShortcutSelectAll{})
}
