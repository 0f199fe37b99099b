package ui

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"tokay/ui/internal/table"
)

// command is an item of a menu. One without a label is a separator.
type command struct {
	label string
	key   fyne.Shortcut
	// letter runs the command when it is typed into a view.
	letter  rune
	run     func()
	when    func() bool // nil if it always applies
	checked func() bool
	submenu []command
	// overDialogs lets its shortcut work while a dialog is open.
	overDialogs bool
}

func (c *command) enabled() bool { return c.when == nil || c.when() }

// pageCommand is a command for the profile on screen.
type pageCommand struct {
	label   string
	key     fyne.Shortcut
	letter  rune
	run     func(*profilePage)
	when    func(*profilePage) bool
	checked func(*profilePage) bool
}

func (w *Window) onPage(commands ...pageCommand) []command {
	bound := make([]command, len(commands))
	for i, c := range commands {
		bound[i] = command{
			label: c.label, key: c.key, letter: c.letter, run: func() { c.run(w.profile()) },
			when:    func() bool { return w.profile() != nil && (c.when == nil || c.when(w.profile())) },
			checked: func() bool { return w.profile() != nil && c.checked != nil && c.checked(w.profile()) },
		}
	}
	return bound
}

func withModifier(modifier fyne.KeyModifier, key fyne.KeyName) fyne.Shortcut {
	return &desktop.CustomShortcut{KeyName: key, Modifier: modifier}
}

func ctrl(key fyne.KeyName) fyne.Shortcut { return withModifier(fyne.KeyModifierShortcutDefault, key) }
func alt(key fyne.KeyName) fyne.Shortcut  { return withModifier(fyne.KeyModifierAlt, key) }

func shiftCtrl(key fyne.KeyName) fyne.Shortcut {
	return withModifier(fyne.KeyModifierShortcutDefault|fyne.KeyModifierShift, key)
}

func menuItems(commands []command) []*fyne.MenuItem {
	items := make([]*fyne.MenuItem, len(commands))
	for i, c := range commands {
		if c.label == "" {
			items[i] = fyne.NewMenuItemSeparator()
			continue
		}
		items[i] = &fyne.MenuItem{Label: c.label, Shortcut: c.key, Disabled: !c.enabled(), Checked: c.checked != nil && c.checked()}
		if c.letter != 0 {
			items[i].Shortcut = letterKey(c.letter)
		}
		if c.submenu != nil {
			items[i].ChildMenu = fyne.NewMenu("", menuItems(c.submenu)...)
			continue
		}
		// Fyne fires the shortcut of a disabled item too.
		items[i].Action = func() {
			if c.enabled() {
				c.run()
			}
		}
	}
	return items
}

// letter gets what is typed into a view, or while nothing has the keyboard.
func (w *Window) letter(typed rune) {
	if w.covered() {
		return
	}
	for _, menu := range w.menus() {
		for _, c := range menu.commands {
			if c.letter == typed && c.enabled() {
				c.run()
				return
			}
		}
	}
}

// key gets the keys that the focused control has no use for.
func (w *Window) key(key fyne.KeyName) {
	p := w.profile()
	switch {
	case w.dialog != nil:
		w.dialog.key(key)
	case w.covered():
	case key == fyne.KeyF1:
		w.showShortcuts()
	case key == fyne.KeyEscape && w.notice.box.Visible():
		w.notice.hide()
	case p == nil:
	case key == fyne.KeyEscape && p.code.isOpen:
		p.code.close()
	case key == fyne.KeyEscape:
		p.clearRange()
	case key == fyne.KeyBackspace:
		p.popStep()
	default:
		w.passToView(key)
	}
}

// passToView keeps the arrows working after a click on a button has taken the keyboard from the view.
func (w *Window) passToView(key fyne.KeyName) {
	before := w.host.Canvas.Focused()
	if key != fyne.KeyUp && key != fyne.KeyDown && before != nil {
		return
	}
	w.current.focus()
	if now := w.host.Canvas.Focused(); now != nil && now != before {
		now.TypedKey(&fyne.KeyEvent{Name: key})
	}
}

// A lister is a view or a page that shows a table.
type lister interface{ list() *table.Table }

// currentTable returns the table that has the keyboard, or else the view's own, or nil.
func (w *Window) currentTable() *table.Table {
	var shown any = w.current
	if p := w.profile(); p != nil {
		if code := p.code.tables[p.code.kind]; code.Focused() {
			return code
		}
		shown = p.view()
	}
	if view, ok := shown.(lister); ok {
		return view.list()
	}
	return nil
}

func (w *Window) copy(text string) {
	fyne.CurrentApp().Clipboard().SetContent(text)
	w.status.announce("Copied")
}

// copySelection copies what Ctrl+C most likely means here.
func (w *Window) copySelection() {
	p, list := w.profile(), w.currentTable()
	if p != nil {
		if report, ok := p.view().(interface{ text() string }); ok {
			w.copy(report.text())
			return
		}
	}
	if list != nil && list.Selected() != table.None {
		w.copy(strings.Join(list.Texts(list.SelectedRow()), "\t"))
	} else if p != nil && p.hasNode() {
		w.copy(p.scene.function().Name)
	}
}

// orInEntry makes an editing shortcut act on the text box that has the keyboard, if one has.
func (w *Window) orInEntry(c command) command {
	run, when := c.run, c.when
	c.overDialogs = true
	entry := func() fyne.Shortcutable {
		focused, _ := w.host.Canvas.Focused().(fyne.Shortcutable)
		return focused
	}
	c.when = func() bool { return entry() != nil || when == nil || when() }
	c.run = func() {
		if box := entry(); box != nil {
			box.TypedShortcut(c.key)
		} else if !w.covered() {
			run()
		}
	}
	return c
}
