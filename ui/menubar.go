package ui

import (
	"slices"

	"fyne.io/fyne/v2"

	"tokay/ui/internal/command"
)

// menuBar keeps Fyne's main menu true to the window's state.
type menuBar struct {
	window *Window
}

// update replaces the main menu only if its layout has changed. Replacing it is slow and closes an
// open menu, and Fyne holds on to the widgets of the old one for a minute.
func (m *menuBar) update() {
	var wanted []*fyne.Menu
	for _, menu := range m.window.menus() {
		wanted = append(wanted, m.build(menu))
	}
	shown := m.window.window.MainMenu()
	if shown == nil || !slices.EqualFunc(shown.Items, wanted, sameLayout) {
		m.window.window.SetMainMenu(fyne.NewMainMenu(wanted...))
		return
	}
	for i, menu := range wanted {
		copyState(shown.Items[i], menu)
	}
}

// sameLayout compares what Fyne reads only once: the labels, and whether to leave room for check marks.
func sameLayout(a, b *fyne.Menu) bool {
	sameMargin := hasCheckMark(a) == hasCheckMark(b)
	return a.Label == b.Label && sameMargin && slices.EqualFunc(a.Items, b.Items, sameItemLayout)
}

func sameItemLayout(a, b *fyne.MenuItem) bool {
	switch {
	case a.Label != b.Label:
		return false
	case a.ChildMenu == nil || b.ChildMenu == nil:
		return a.ChildMenu == b.ChildMenu
	default:
		return sameLayout(a.ChildMenu, b.ChildMenu)
	}
}

func hasCheckMark(menu *fyne.Menu) bool {
	return slices.ContainsFunc(menu.Items, func(item *fyne.MenuItem) bool { return item.Checked })
}

// copyState copies what Fyne reads each time that a menu is opened or used. The menus have the same layout.
func copyState(to, from *fyne.Menu) {
	for i, item := range to.Items {
		source := from.Items[i]
		item.Disabled = source.Disabled
		item.Checked = source.Checked
		item.Action = source.Action
		if item.ChildMenu != nil {
			copyState(item.ChildMenu, source.ChildMenu)
		}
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
