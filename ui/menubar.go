package ui

import (
	"fmt"
	"strings"

	"fyne.io/fyne/v2"

	"tokay/ui/internal/command"
)

// menuBar keeps Fyne's main menu true to the window's state.
type menuBar struct {
	window *Window
	// built describes the menus as they were last built. Building them is slow, and closes an open one.
	built string
}

func (m *menuBar) update() {
	menus := m.window.menus()
	var description strings.Builder
	for _, menu := range menus {
		describeCommands(&description, menu.Commands)
	}
	if description.String() == m.built {
		return
	}
	m.built = description.String()
	main := fyne.NewMainMenu()
	for _, menu := range menus {
		main.Items = append(main.Items, m.build(menu))
	}
	m.window.window.SetMainMenu(main)
}

// describeCommands writes all that the user can see of some commands.
func describeCommands(description *strings.Builder, commands []command.Command) {
	for _, each := range commands {
		fmt.Fprint(description, each.Label, each.Enabled(), each.IsChecked())
		describeCommands(description, each.Submenu)
	}
}

func (m *menuBar) build(menu command.Menu) *fyne.Menu {
	items := command.Items(menu.Commands)
	for i, item := range items {
		item.IsQuit = item.Label == quitLabel
		if item.Action != nil && !menu.Commands[i].OverDialogs {
			item.Action = m.unlessCovered(item.Action)
		}
	}
	return fyne.NewMenu(menu.Title, items...)
}

// unlessCovered keeps a shortcut from acting behind a dialog.
func (m *menuBar) unlessCovered(action func()) func() {
	return func() {
		if !m.window.shell.Overlays.Covered() {
			action()
		}
	}
}
