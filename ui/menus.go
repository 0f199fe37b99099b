package ui

import (
	"slices"

	"fyne.io/fyne/v2"

	"tokay/app"
	"tokay/app/settings"
	"tokay/ui/internal/command"
	"tokay/ui/internal/compare"
	"tokay/ui/internal/dialogs"
	"tokay/ui/internal/page"
	"tokay/ui/internal/table"
)

const (
	quitLabel   = "Quit"
	symbolsMenu = "Symbols"
)

// menus returns the menu bar as it should be now.
func (w *Window) menus() []command.Menu {
	saved := w.shell.Settings()
	menus := []command.Menu{
		{Title: "File", Commands: w.fileCommands(saved.Recent)},
		{Title: "Edit", Commands: w.editCommands()},
		{Title: "View", Commands: w.viewCommands(saved.Theme)},
		{Title: "Filter", Commands: w.filterCommands()},
		{Title: "Timeline", Commands: page.TimelineCommands(w.currentPage)},
		{Title: "Function", Commands: command.Bind(w.currentPage, page.NodeCommands()...)},
		{Title: "Notes", Commands: command.Bind(w.currentPage, page.NoteCommands()...)},
	}
	for _, spec := range views {
		if spec.Commands == nil {
			continue
		}
		currentView := func() any {
			if w.profile() == nil || !w.profile().Offers(spec.ID) {
				return nil
			}
			return w.profile().View(spec.ID)
		}
		menus = addToMenu(menus, spec.Menu, spec.Commands(currentView)...)
	}
	menus = addToMenu(menus, symbolsMenu, command.Command{Label: "Symbol Servers…", Run: w.showServers})
	return addToMenu(menus, "Help",
		command.Command{Label: "Keyboard Shortcuts", Letter: '?', Run: w.showShortcuts},
		command.Command{Label: "Open the Demo", Run: w.openDemo},
	)
}

// addToMenu puts commands at the end of the menu with a title. If there is none, it adds one at the right.
func addToMenu(menus []command.Menu, title string, commands ...command.Command) []command.Menu {
	at := slices.IndexFunc(menus, func(menu command.Menu) bool { return menu.Title == title })
	if at < 0 {
		return append(menus, command.Menu{Title: title, Commands: commands})
	}
	menus[at].Commands = append(menus[at].Commands, commands...)
	return menus
}

func (w *Window) showServers()   { dialogs.ShowServers(w.shell, w.options.Symbols) }
func (w *Window) showShortcuts() { dialogs.ShowShortcuts(w.shell.Overlays, w.menus()) }

func (w *Window) fileCommands(recentPaths []string) []command.Command {
	recent := []command.Command{}
	for _, path := range recentPaths {
		recent = append(recent, command.Command{Label: path, Run: func() { w.Open(app.ParseInput(path, nil)) }})
	}
	hasRecent := func() bool { return len(recent) > 0 }
	hasProfile := w.showsWholeProfile
	hasTable := func() bool { return w.currentTable() != nil && !w.showsPart() }
	hasTabs := func() bool { return len(w.shell.Pages()) > 0 }
	closeTab := func() { w.shell.CloseTab(w.shell.Current()) }
	return []command.Command{
		{Label: "Open…", Key: command.Ctrl(fyne.KeyO), Run: w.askToOpen},
		{Label: "Open Recent", When: hasRecent, Submenu: recent},
		{Label: "Record…", Key: command.Ctrl(fyne.KeyR), Run: w.askToRecord},
		{Label: "Compare…", Key: command.Ctrl(fyne.KeyD), When: hasProfile, Run: w.askToCompare},
		w.compareRunsCommand(),
		{},
		{Label: "Save Workspace", Key: command.Ctrl(fyne.KeyS), When: hasProfile, Run: w.saveWorkspace},
		{Label: "Save Workspace As…", Key: command.ShiftCtrl(fyne.KeyS), When: hasProfile, Run: w.saveWorkspaceAs},
		{Label: "Export…", Key: command.Ctrl(fyne.KeyE), When: w.canExport, Run: w.askToExport},
		{Label: "Export Table as CSV…", Key: command.ShiftCtrl(fyne.KeyE), When: hasTable, Run: w.askToExportTable},
		w.exportRunsCommand(),
		{},
		{Label: "Next Tab", Key: command.Ctrl(fyne.KeyPageDown), When: hasTabs, Run: func() { w.shell.Cycle(1) }},
		{Label: "Previous Tab", Key: command.Ctrl(fyne.KeyPageUp), When: hasTabs, Run: func() { w.shell.Cycle(-1) }},
		{Label: "Close Tab", Key: command.Ctrl(fyne.KeyW), When: hasTabs, Run: closeTab},
		{Label: quitLabel, Key: command.Ctrl(fyne.KeyQ), Run: w.quit, OverDialogs: true},
	}
}

// dataPage is a page that shows rows of a profile: that of a profile itself, or a comparison.
type dataPage interface {
	// Table returns the table that the user is working in, or nil.
	Table() *table.Table
	// SelectionText returns what Copy means now, or "".
	SelectionText() string
	FocusSearch()
}

// currentTable returns the table that the user is working in, or nil.
func (w *Window) currentTable() *table.Table {
	current, hasData := w.shell.Current().(dataPage)
	if !hasData {
		return nil
	}
	return current.Table()
}

func (w *Window) editCommands() []command.Command {
	var undoName, redoName string
	if w.profile() != nil {
		undoName = w.profile().Snapshot().Undo
		redoName = w.profile().Snapshot().Redo
	}
	copyKey := &fyne.ShortcutCopy{Clipboard: fyne.CurrentApp().Clipboard()}
	search := command.For[dataPage]{Label: "Search", Key: command.Ctrl(fyne.KeyF), Run: dataPage.FocusSearch}
	editing := []command.Command{
		w.orInTextBox(page.UndoCommand(undoName).Bind(w.currentPage)),
		w.orInTextBox(page.RedoCommand(redoName).Bind(w.currentPage)),
		{},
		w.orInTextBox(command.Command{Label: "Copy", Key: copyKey, Run: w.copySelection}),
	}
	finding := []command.Command{search.Bind(w.currentPage), page.FinderCommand.Bind(w.currentPage)}
	return slices.Concat(editing, w.copyCommands(), command.Separator, finding)
}

func (w *Window) copySelection() {
	current, hasData := w.shell.Current().(dataPage)
	if !hasData {
		return
	}
	text := current.SelectionText()
	if text != "" {
		w.shell.Copy(text)
	}
}

// orInTextBox makes an editing command act on the text box that has the keyboard, if one has.
func (w *Window) orInTextBox(onPage command.Command) command.Command {
	focusedBox := func() fyne.Shortcutable {
		box, _ := w.window.Canvas().Focused().(fyne.Shortcutable)
		return box
	}
	either := onPage
	either.OverDialogs = true
	either.When = func() bool { return focusedBox() != nil || onPage.Enabled() }
	either.Run = func() {
		switch {
		case focusedBox() != nil:
			focusedBox().TypedShortcut(onPage.Key)
		case !w.shell.Overlays.Covered():
			onPage.Run()
		}
	}
	return either
}

var themes = []struct {
	label string
	theme settings.Theme
}{
	{"As the System", settings.ThemeSystem},
	{"Light", settings.ThemeLight},
	{"Dark", settings.ThemeDark},
}

func (w *Window) viewCommands(currentTheme settings.Theme) []command.Command {
	var themeCommands []command.Command
	for _, each := range themes {
		themeCommands = append(themeCommands, command.Command{
			Label:   each.label,
			Run:     func() { w.setTheme(each.theme) },
			Checked: func() bool { return each.theme == currentTheme },
		})
	}
	return slices.Concat(
		w.viewSwitches(),
		command.Separator,
		command.Bind(w.currentPage, page.FindingCommands()...),
		command.Bind(w.currentPage, page.NavigationCommands()...),
		command.Bind(w.currentPage, page.ColorCommand()),
		[]command.Command{
			{Label: "Open All Rows Below", Letter: '*', When: w.canOpenAllRows, Run: w.openAllRows},
			{Label: "Theme", Submenu: themeCommands},
		},
	)
}

func (w *Window) filterCommands() []command.Command {
	return slices.Concat(
		command.Bind(w.currentPage, page.FilterCommands()...),
		command.Separator,
		[]command.Command{{Label: "Weigh", Submenu: command.Bind(w.currentPage, page.SourceCommands()...)}},
	)
}

// viewSwitches lists the tabs of the page on screen.
func (w *Window) viewSwitches() []command.Command {
	if w.showsRuns() {
		return command.Bind(w.currentPage, compare.RunLayoutSwitches()...)
	}
	_, isComparison := w.shell.Current().(*compare.Page)
	if isComparison {
		return command.Bind(w.currentPage, compare.LayoutSwitches()...)
	}
	return command.Bind(w.currentPage, page.ViewSwitches(views)...)
}

func (w *Window) canOpenAllRows() bool {
	list := w.currentTable()
	return list != nil && list.OnOpenAll != nil && list.Selected() != table.None
}

func (w *Window) openAllRows() {
	list := w.currentTable()
	list.OnOpenAll(list.Selected())
}
