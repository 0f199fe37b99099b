package ui

import (
	"testing"

	"fyne.io/fyne/v2"
)

func (r *rig) menuItem(label string) *fyne.MenuItem {
	r.Helper()
	for _, menu := range r.window.MainMenu().Items {
		for _, item := range menu.Items {
			if item.Label == label {
				return item
			}
		}
	}
	r.Fatalf("no menu has %q", label)
	return nil
}

func TestTheMenuBarFollowsTheViewWithoutBeingReplaced(t *testing.T) {
	r := newRig(t)
	r.loadPage()
	r.choose("View", "Call Tree")
	before := r.window.MainMenu()
	if r.menuItem("Show Source").Disabled {
		t.Fatal("Show Source is disabled in the call tree")
	}

	r.choose("View", "Info")
	if r.menuItem("Call Tree").Checked || !r.menuItem("Info").Checked {
		t.Error("the check mark did not move to Info")
	}
	if !r.menuItem("Show Source").Disabled {
		t.Error("Show Source stayed enabled in a view without functions")
	}
	if r.window.MainMenu() != before {
		t.Error("the menu bar was replaced, which closes an open menu")
	}
}

func TestTheMenuBarIsReplacedWhenAMenuGetsItsFirstCheckMark(t *testing.T) {
	r := newRig(t)
	r.loadPage()
	before := r.window.MainMenu()

	r.choose("Notes", "Show the Notes")
	if !r.menuItem("Show the Notes").Checked || r.window.MainMenu() == before {
		t.Error("the Notes menu was not built again, so it has no room for its check mark")
	}
}
