package ui

import (
	"runtime"
	"strings"

	"fyne.io/fyne/v2"

	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
)

// gestures are the keys and mouse actions that no menu lists.
var gestures = []struct {
	heading string
	rows    [][2]string
}{
	{"Anywhere", [][2]string{{"Open the menus", "Alt"}, {"Move between controls", "Tab, Shift+Tab"}}},
	{"Tables", [][2]string{
		{"Move", "Up, Down, Page Up, Page Down, Home, End"}, {"Close or open a row", "Left, Right"}, {"Show the source", "Enter, double click"},
	}},
	{"Flame graph and charts", [][2]string{
		{"Move the selection", "Arrows"}, {"Zoom", "Ctrl+wheel, +, -, double click"}, {"Zoom out fully", "0"}, {"Pan", "Drag, Shift+wheel, comma, full stop"},
	}},
	{"In the timeline", [][2]string{
		{"Select a range", "Drag; after T: Left, Right, with Shift for its end"}, {"Select a sample's stack", "Click"},
		{"Merge threads", "Ctrl+click; after T: Shift+Up, Shift+Down"}, {"Select a long task", "Click its red mark"},
	}},
}

func (w *Window) showShortcuts() {
	menus := w.menus()
	row := func(page *controls.Page, action, keys string) {
		page.Row(controls.Field{Spans: paint.Plain(action), Width: 250}, controls.Field{Spans: paint.Inked(keys, page.AccentText)})
	}
	sheet := controls.NewSheet(w.dialogHost, func(page *controls.Page) {
		for _, group := range gestures {
			page.Heading(group.heading)
			for _, each := range group.rows {
				row(page, each[0], each[1])
			}
		}
		for _, menu := range menus {
			page.Heading(menu.title)
			for _, item := range menuItems(menu.commands) {
				if keys, ok := item.Shortcut.(fyne.KeyboardShortcut); ok {
					row(page, strings.TrimSuffix(item.Label, "…"), spellKeys(keys))
				}
			}
		}
	})
	w.showDialog("Keyboard Shortcuts", fyne.NewSize(640, 620), controls.On(controls.Content, sheet))
	sheet.Focus()
}

var keyNames = map[fyne.KeyName]string{fyne.KeyPageUp: "Page Up", fyne.KeyPageDown: "Page Down", fyne.KeyBackspace: "Backspace"}

func spellKeys(keys fyne.KeyboardShortcut) (spelled string) {
	if keys.Mod()&fyne.KeyModifierShortcutDefault != 0 {
		if spelled = "Ctrl+"; runtime.GOOS == "darwin" {
			spelled = "Cmd+"
		}
	}
	if keys.Mod()&fyne.KeyModifierAlt != 0 {
		spelled += "Alt+"
	}
	if keys.Mod()&fyne.KeyModifierShift != 0 {
		spelled += "Shift+"
	}
	if name, ok := keyNames[keys.Key()]; ok {
		return spelled + name
	}
	return spelled + string(keys.Key())
}
