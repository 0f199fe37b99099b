package ui

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"

	"tokay/app"
	"tokay/app/settings"
	"tokay/model/analysis"
	"tokay/ui/internal/table"
)

type menu struct {
	title    string
	commands []command
}

var separator = []command{{}}

func (w *Window) menus() []menu {
	return []menu{
		{"File", w.fileCommands()}, {"Edit", w.editCommands()}, {"View", w.viewCommands()}, {"Timeline", w.onPage(timelineCommands()...)},
		{"Function", w.onPage(nodeCommands()...)}, {"Markers", w.onPage(markerMenu()...)}, {"Symbols", w.symbolCommands()},
		{"Help", []command{{label: "Keyboard Shortcuts", letter: '?', run: w.showShortcuts}, {label: "Open the Demo", run: w.openDemo}}},
	}
}

func (w *Window) openDemo() { w.Open(app.Input{Demo: true}) }

func (w *Window) fileCommands() []command {
	recent := []command{}
	for _, path := range w.recent {
		recent = append(recent, command{label: path, run: func() { w.Open(app.ParseInput(path, nil)) }})
	}
	hasTabs := func() bool { return len(w.pages) > 0 }
	return slices.Concat([]command{
		{label: "Open…", key: ctrl(fyne.KeyO), run: func() { w.askForProfile(nil) }},
		{label: "Open Recent", submenu: recent, when: func() bool { return len(recent) > 0 }},
		{label: "Record…", key: ctrl(fyne.KeyR), run: w.askToRecord},
		{label: "Compare…", key: ctrl(fyne.KeyD), run: w.askToCompare, when: func() bool { return w.profile() != nil }},
		{},
	}, w.onPage(pageCommand{label: "Export…", key: ctrl(fyne.KeyE), run: (*profilePage).askToExport, when: func(p *profilePage) bool { return !p.exporting() }}), []command{
		{label: "Export Table as CSV…", key: shiftCtrl(fyne.KeyE), run: w.askToExportTable, when: func() bool { return w.currentTable() != nil }},
		{},
		{label: "Next Tab", key: ctrl(fyne.KeyPageDown), run: func() { w.cycleTabs(1) }, when: hasTabs},
		{label: "Previous Tab", key: ctrl(fyne.KeyPageUp), run: func() { w.cycleTabs(-1) }, when: hasTabs},
		{label: "Close Tab", key: ctrl(fyne.KeyW), run: func() { w.closeTab(w.current) }, when: hasTabs},
		{label: quitLabel, key: ctrl(fyne.KeyQ), run: w.quit, overDialogs: true},
	})
}

// A searcher is a page with a search box.
type searcher interface{ focusSearch() }

const quitLabel = "Quit"

func (w *Window) editCommands() []command {
	var undo, redo string
	if p := w.profile(); p != nil {
		undo, redo = p.snapshot.Undo, p.snapshot.Redo
	}
	history := w.onPage(
		pageCommand{label: "Undo " + undo, key: &fyne.ShortcutUndo{}, run: func(p *profilePage) { p.edit((*app.Document).Undo) },
			when: func(p *profilePage) bool { return p.snapshot.Undo != "" }},
		pageCommand{label: "Redo " + redo, key: &fyne.ShortcutRedo{}, run: func(p *profilePage) { p.edit((*app.Document).Redo) },
			when: func(p *profilePage) bool { return p.snapshot.Redo != "" }})
	copyKey := &fyne.ShortcutCopy{Clipboard: fyne.CurrentApp().Clipboard()}
	return slices.Concat(
		[]command{w.orInEntry(history[0]), w.orInEntry(history[1]), {}, w.orInEntry(command{label: "Copy", key: copyKey, run: w.copySelection}), {}},
		[]command{{label: "Search", key: ctrl(fyne.KeyF), run: func() { w.current.(searcher).focusSearch() }, when: func() bool {
			_, ok := w.current.(searcher)
			return ok
		}}},
		w.onPage(
			pageCommand{label: "Go to Function…", key: ctrl(fyne.KeyP), run: func(p *profilePage) { p.showFinder() },
				when: func(p *profilePage) bool { return p.scene != nil }}))
}

// viewSwitches lists the tabs of the page on screen.
func (w *Window) viewSwitches() (commands []command) {
	number := func(i int) fyne.Shortcut { return ctrl(fyne.KeyName(strconv.Itoa(i + 1))) }
	if _, comparing := w.current.(*comparePage); comparing {
		for i, name := range compareLayoutNames {
			commands = append(commands, command{label: name, key: number(i), run: func() { w.current.(*comparePage).setLayout(compareLayout(i)) }})
		}
		return commands
	}
	for id := range viewCount {
		commands = append(commands, w.onPage(pageCommand{label: viewNames[id], key: number(int(id)),
			run: func(p *profilePage) { p.showView(id) }, checked: func(p *profilePage) bool { return p.place.view == id }})...)
	}
	return commands
}

func (w *Window) viewCommands() []command {
	var sources, filters []pageCommand
	for source := range analysis.Source(len(sourceNames)) {
		sources = append(sources, pageCommand{label: sourceNames[source], run: func(p *profilePage) { p.setSource(source) },
			when:    func(p *profilePage) bool { return slices.Contains(p.sources, source) },
			checked: func(p *profilePage) bool { return p.place.filters.Source == source }})
	}
	for kind, name := range implementationNames {
		filters = append(filters, pageCommand{label: name, key: alt(fyne.KeyName(strconv.Itoa(kind + 1))),
			run:     func(p *profilePage) { p.setImplementation(analysis.Implementation(kind)) },
			checked: func(p *profilePage) bool { return p.place.filters.Implementation == analysis.Implementation(kind) }})
	}
	for i, filter := range switchFilters {
		filters = append(filters, pageCommand{label: filter.label, key: alt(fyne.KeyName(strconv.Itoa(i + 4))), run: filter.flip, checked: filter.isOn})
	}
	var themes []command
	for _, each := range []struct {
		label string
		theme settings.Theme
	}{{"As the System", settings.ThemeSystem}, {"Light", settings.ThemeLight}, {"Dark", settings.ThemeDark}} {
		themes = append(themes, command{label: each.label, run: func() { w.setTheme(each.theme) }, checked: func() bool { return w.theme == each.theme }})
	}
	return slices.Concat(w.viewSwitches(), separator, w.onPage(filters...), separator, w.onPage(
		pageCommand{label: "Invert", letter: 'i', run: (*profilePage).invert, when: func(p *profilePage) bool { return p.place.view <= flameID }},
		pageCommand{label: "Back", key: alt(fyne.KeyLeft), run: (*profilePage).back, when: func(p *profilePage) bool { return len(p.history.back) > 0 }},
		pageCommand{label: "Forward", key: alt(fyne.KeyRight), run: (*profilePage).forward, when: func(p *profilePage) bool { return len(p.history.forward) > 0 }},
	), []command{
		{label: "Open All Rows Below", letter: '*', run: func() { w.currentTable().OnOpenAll(w.currentTable().Selected()) },
			when: func() bool {
				list := w.currentTable()
				return list != nil && list.OnOpenAll != nil && list.Selected() != table.None
			}},
		{label: "Weigh", submenu: w.onPage(sources...)}, {label: "Theme", submenu: themes},
	})
}

// invert swaps the call tree and the inverted one, or turns the flame graph over.
func (p *profilePage) invert() {
	switch p.place.view {
	case flameID:
		p.views[flameID].(*flameView).flip()
	case invertedID:
		p.showView(callTreeID)
	default:
		p.showView(invertedID)
	}
}

func timelineCommands() []pageCommand {
	marked := func(p *profilePage) bool { return p.place.dragged != noRange }
	return []pageCommand{
		{label: "Tracks…", key: ctrl(fyne.KeyT), run: func(p *profilePage) { p.timeline.showTrackMenu() }},
		{label: "Previous Thread", key: alt(fyne.KeyUp), run: func(p *profilePage) { p.timeline.stepThread(-1, false) }},
		{label: "Next Thread", key: alt(fyne.KeyDown), run: func(p *profilePage) { p.timeline.stepThread(1, false) }},
		{label: "Merge All Shown Threads", run: func(p *profilePage) { p.selectThreads(p.timeline.shownThreads()) }},
		{},
		{label: "Select a Range with the Arrows", letter: 't', run: func(p *profilePage) { p.timeline.pane.Focus() }},
		{label: "Zoom into the Range", letter: 'z', when: marked, run: (*profilePage).zoomIn},
		{label: "Clear the Range", key: withModifier(0, fyne.KeyEscape), when: marked, run: (*profilePage).clearRange},
		{label: "Remove the Last Breadcrumb", key: withModifier(0, fyne.KeyBackspace), run: (*profilePage).popStep},
	}
}

func markerMenu() (commands []pageCommand) {
	for layout := range markerLayout(len(markerLayoutNames)) {
		commands = append(commands, pageCommand{label: markerLayoutNames[layout], run: func(p *profilePage) { p.markersView.setLayout(layout) },
			checked: func(p *profilePage) bool { return p.place.view == markersID && p.place.markers.layout == layout }})
	}
	return append(append(commands, pageCommand{}), markerCommands()...)
}

func (w *Window) symbolCommands() []command {
	return slices.Concat(w.onPage(
		pageCommand{label: "Add Folder…", key: shiftCtrl(fyne.KeyO), run: (*profilePage).askForSymbolFolder},
		pageCommand{label: "Add File…", run: (*profilePage).askForSymbolFile},
		pageCommand{label: "Symbol Folders…", run: func(p *profilePage) { p.libraries.folders.open() }},
		pageCommand{label: "Rescan", key: shiftCtrl(fyne.KeyR), run: func(p *profilePage) { p.doc.Rescan() }},
		pageCommand{label: "Stop", run: func(p *profilePage) { p.doc.Cancel() }},
		pageCommand{},
	), w.onPage(libraryCommands()...), separator, w.onPage(
		pageCommand{label: "Download All That Lack Names", run: (*profilePage).downloadLacking},
		pageCommand{label: "Copy as Command", run: func(p *profilePage) { p.w.copy(p.doc.Command("tree")) }},
	), []command{{label: "Symbol Servers…", run: w.showServers}})
}

// menuBar keeps the main menu true to the window's state.
type menuBar struct {
	w *Window
	// state spells the menus as they were last built, since building them is slow and closes an open one.
	state string
}

func (m *menuBar) update() {
	menus := m.w.menus()
	var state strings.Builder
	for _, menu := range menus {
		spell(&state, menu.commands)
	}
	if state.String() == m.state {
		return
	}
	m.state = state.String()
	main := fyne.NewMainMenu()
	for _, menu := range menus {
		items := menuItems(menu.commands)
		for i, item := range items {
			item.IsQuit = item.Label == quitLabel
			if action := item.Action; action != nil && !menu.commands[i].overDialogs {
				item.Action = func() {
					if !m.w.covered() {
						action()
					}
				}
			}
		}
		main.Items = append(main.Items, fyne.NewMenu(menu.title, items...))
	}
	m.w.window.SetMainMenu(main)
}

func spell(state *strings.Builder, commands []command) {
	for _, c := range commands {
		fmt.Fprint(state, c.label, c.enabled(), c.checked != nil && c.checked())
		spell(state, c.submenu)
	}
}
