package libraries

import (
	"slices"

	"fyne.io/fyne/v2"

	"tokay/internal/app/report"
	"tokay/internal/app/viewstate"
	"tokay/model"
	"tokay/ui/internal/command"
	"tokay/ui/internal/dialogs"
)

// menuCommands is the Symbols menu.
func menuCommands(current func() any) []command.Command {
	return slices.Concat(
		command.Bind(current, searchCommands()...),
		command.Separator,
		command.Bind(current, libraryCommands()...),
		command.Separator,
		command.Bind(current, scriptCommands()...),
		command.Separator,
		command.Bind(current, profileCommands()...),
	)
}

// searchCommands say where symbols are looked for, and when.
func searchCommands() []command.For[*librariesView] {
	return []command.For[*librariesView]{
		{
			Label: "Add Folder…",
			Key:   command.ShiftCtrl(fyne.KeyO),
			Run:   func(v *librariesView) { askForSymbolFolder(v.host) },
		},
		{Label: "Add File…", Run: func(v *librariesView) { askForSymbolFile(v.host) }},
		{Label: "Symbol Folders…", Run: func(v *librariesView) { v.folders.open() }},
		{
			Label: "Rescan",
			Key:   command.ShiftCtrl(fyne.KeyR),
			Run:   func(v *librariesView) { v.host.Document().Rescan() },
		},
		{Label: "Stop", Run: func(v *librariesView) { v.host.Document().Cancel() }},
	}
}

// libraryCommands are what can be done with the selected library.
func libraryCommands() []command.For[*librariesView] {
	showsLibrary := (*librariesView).showsLibrary
	return []command.For[*librariesView]{
		{Label: "Show Only Its Frames", When: showsLibrary, Run: (*librariesView).showOnlyItsFrames},
		{Label: "Choose File…", When: showsLibrary, Run: (*librariesView).askForFile},
		{
			Label: "Use the Previewed File",
			When:  func(v *librariesView) bool { return v.showsLibrary() && v.panel.canUsePreviewed() },
			Run:   func(v *librariesView) { v.panel.usePreviewed() },
		},
		{Label: "Offset…", When: showsLibrary, Run: (*librariesView).askForOffset},
		{Label: "Download", When: showsLibrary, Run: (*librariesView).downloadSelected},
		{Label: "Copy Its Details", When: showsLibrary, Run: func(v *librariesView) { v.host.Copy(v.panel.Sheet.Text()) }},
		{Label: "Reset", When: showsLibrary, Run: (*librariesView).reset},
	}
}

// scriptCommands are what can be done with the selected script.
func scriptCommands() []command.For[*librariesView] {
	showsScript := (*librariesView).showsScript
	return []command.For[*librariesView]{
		{Label: "Choose Source Map…", When: showsScript, Run: func(v *librariesView) { v.scriptPanel.askForMap() }},
		{Label: "Take Back the Source Map", When: showsScript, Run: func(v *librariesView) { v.scriptPanel.reset() }},
		{
			Label: "Get Source Maps from Their Servers",
			When:  func(v *librariesView) bool { return len(report.LackingMaps(v.host.Snapshot())) > 0 },
			Run:   func(v *librariesView) { dialogs.DownloadMaps(v.host, report.LackingMaps(v.host.Snapshot())) },
		},
	}
}

// profileCommands are about the symbols of the whole profile.
func profileCommands() []command.For[*librariesView] {
	return []command.For[*librariesView]{
		{Label: "Download All That Lack Names", Run: (*librariesView).downloadLacking},
		{Label: "Copy as Command", Run: func(v *librariesView) { v.host.Copy(v.host.Document().Command("tree")) }},
	}
}

func (v *librariesView) showMenu(at fyne.Position) {
	switch {
	case v.showsScript():
		v.host.Overlays().ShowMenu(at, command.ItemsFor(v, scriptCommands()...)...)
	case v.showsLibrary():
		v.host.Overlays().ShowMenu(at, command.ItemsFor(v, libraryCommands()...)...)
	}
}

// showsScript reports whether a script is selected on screen.
func (v *librariesView) showsScript() bool { return v.onScreen() && v.scriptPanel.id != model.None }

// showsLibrary reports whether a library is selected on screen.
func (v *librariesView) showsLibrary() bool { return v.onScreen() && v.selected() != model.None }

func (v *librariesView) showOnlyItsFrames() {
	step := viewstate.OnlyLibrary(v.host.Snapshot().Profile, v.selected())
	v.host.Jump(func(state *viewstate.State) { state.Narrow(step) })
}
