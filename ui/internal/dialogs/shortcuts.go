package dialogs

import (
	"strings"

	"fyne.io/fyne/v2"

	"tokay/ui/internal/command"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/overlay"
	"tokay/ui/internal/paint"
)

// gesture is an action with the keys or mouse movements that do it.
type gesture struct{ action, keys string }

// gestures are the keys and mouse actions that no menu lists.
var gestures = []struct {
	heading string
	rows    []gesture
}{
	{"Anywhere", []gesture{
		{"Open the menus", "Alt"},
		{"Move between controls", "Tab, Shift+Tab"},
	}},
	{"Tables", []gesture{
		{"Move", "Up, Down, Page Up, Page Down, Home, End"},
		{"Close or open a row", "Left, Right"},
		{"Show the source", "Enter, double click"},
	}},
	{"Flame graph and charts", []gesture{
		{"Move the selection", "Arrows"},
		{"Zoom", "Ctrl+wheel, +, -, double click"},
		{"Zoom out fully", "0"},
		{"Pan", "Drag, Shift+wheel, comma, full stop"},
	}},
	{"In the timeline", []gesture{
		{"Select a range", "Drag; after T: Left, Right, with Shift for its end"},
		{"Select a sample's stack", "Click"},
		{"Merge threads", "Ctrl+click; after T: Shift+Up, Shift+Down"},
		{"Select a long task", "Click its red mark"},
	}},
}

// ShowShortcuts lists the gestures, and then the keys of some menus.
func ShowShortcuts(overlays *overlay.Layer, menus []command.Menu) {
	sheet := overlays.Controls.Sheet(func(page *controls.Page) {
		for _, group := range gestures {
			page.Heading(group.heading)
			for _, each := range group.rows {
				addGesture(page, each)
			}
		}
		for _, menu := range menus {
			addMenuKeys(page, menu)
		}
	})
	overlays.ShowDialog("Keyboard Shortcuts", fyne.NewSize(640, 620), controls.On(controls.Content, sheet))
	sheet.Focus()
}

func addMenuKeys(page *controls.Page, menu command.Menu) {
	page.Heading(menu.Title)
	for _, item := range command.Items(menu.Commands) {
		shortcut, hasKey := item.Shortcut.(fyne.KeyboardShortcut)
		if hasKey {
			addGesture(page, gesture{strings.TrimSuffix(item.Label, "…"), command.Spell(shortcut)})
		}
	}
}

func addGesture(page *controls.Page, g gesture) {
	page.Row(
		controls.Field{Spans: paint.Plain(g.action), Width: 250},
		controls.Field{Spans: paint.Inked(g.keys, page.AccentText)},
	)
}
