// Package command describes what the user can do from a menu or a key, and turns that into Fyne's
// menu items. It knows no particular command, and imports nothing else of Tokay's.
package command

import "fyne.io/fyne/v2"

// Command is an item of a menu. One without a label is a separator.
type Command struct {
	Label string
	// Key is a shortcut with Ctrl or Alt. Letter runs the command when it is typed into a view.
	Key    fyne.Shortcut
	Letter rune
	Run    func()
	// When says whether the command applies now. Nil means always.
	When    func() bool
	Checked func() bool
	Submenu []Command
	// OverDialogs lets the shortcut work while a dialog is open.
	OverDialogs bool
}

// Separator is a line between the items of a menu, in the form that slices.Concat takes.
var Separator = []Command{{}}

// Menu is a titled list of commands.
type Menu struct {
	Title    string
	Commands []Command
}

// Enabled reports whether the command applies now.
func (c Command) Enabled() bool { return c.When == nil || c.When() }

// isChecked reports whether the command's item has a check mark now.
func (c Command) isChecked() bool { return c.Checked != nil && c.Checked() }

// For is a command that acts on a target, such as a page or a view. Its fields are those of Command.
type For[T any] struct {
	Label   string
	Key     fyne.Shortcut
	Letter  rune
	Run     func(T)
	When    func(T) bool
	Checked func(T) bool
}

// Bind makes commands act on whatever target returns at the time that they are used. While that is
// not a T, they are disabled. The menu bar outlives every page, so it must not hold on to one.
func Bind[T any](target func() any, commands ...For[T]) []Command {
	bound := make([]Command, len(commands))
	for i, each := range commands {
		bound[i] = each.Bind(target)
	}
	return bound
}

// Bind does for one command what the function Bind does for several.
func (c For[T]) Bind(target func() any) Command {
	bound := Command{Label: c.Label, Key: c.Key, Letter: c.Letter}
	bound.Run = func() {
		current, ok := target().(T)
		if ok {
			c.Run(current)
		}
	}
	bound.When = func() bool {
		current, ok := target().(T)
		return ok && (c.When == nil || c.When(current))
	}
	bound.Checked = func() bool {
		current, ok := target().(T)
		return ok && c.Checked != nil && c.Checked(current)
	}
	return bound
}

// ItemsFor returns the items of a context menu whose commands act on one target.
func ItemsFor[T any](target T, commands ...For[T]) []*fyne.MenuItem {
	return Items(Bind(func() any { return target }, commands...))
}

// Items returns a menu item for each command, enabled and checked as the command is now.
func Items(commands []Command) []*fyne.MenuItem {
	items := make([]*fyne.MenuItem, len(commands))
	for i, each := range commands {
		items[i] = each.item()
	}
	return items
}

func (c Command) item() *fyne.MenuItem {
	if c.Label == "" {
		return fyne.NewMenuItemSeparator()
	}
	item := &fyne.MenuItem{Label: c.Label, Shortcut: c.Key, Disabled: !c.Enabled(), Checked: c.isChecked()}
	if c.Letter != 0 {
		item.Shortcut = letterKey(c.Letter)
	}
	if c.Submenu != nil {
		item.ChildMenu = fyne.NewMenu("", Items(c.Submenu)...)
		return item
	}
	// Fyne fires the shortcut of a disabled item too.
	item.Action = func() {
		if c.Enabled() {
			c.Run()
		}
	}
	return item
}

// CheckedItem returns a menu item that has a check mark or none.
func CheckedItem(label string, checked bool, action func()) *fyne.MenuItem {
	return &fyne.MenuItem{Label: label, Checked: checked, Action: action}
}
