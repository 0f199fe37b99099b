package ui

import (
	"slices"

	"fyne.io/fyne/v2"

	"tokay/ui/internal/compare"
	"tokay/ui/internal/page"
	"tokay/ui/internal/widgets"
)

func (w *Window) askToCompare() {
	w.shell.ShowMenu(widgets.Below(w.toolbar.compareButton), w.compareItems()...)
}

// compareItems offers whatever the selection on screen can be compared with.
func (w *Window) compareItems() []*fyne.MenuItem {
	current := w.profile()
	var items []*fyne.MenuItem
	if w.held.IsOpen() {
		items = append(items, fyne.NewMenuItem("With the Held Selection ("+w.held.Describe()+")", func() {
			compare.Open(w.shell, w.held, compare.Selected(current))
		}))
	}
	for _, other := range w.profiles() {
		if other != current && !other.IsPartial() {
			items = append(items, fyne.NewMenuItem("With "+w.shell.Label(other), func() {
				w.compareProfiles(other, current)
			}))
		}
	}
	withAnother := func() {
		w.askForProfile(opening{
			event:        current.Document().Profile.Meta.Event,
			prefersEvent: true,
			onOpened:     func(opened *page.Page) { w.compareProfiles(current, opened) },
		})
	}
	hold := func() {
		w.held = compare.Selected(current)
		w.shell.Announce("Held. Select another range or thread, then Compare again")
	}
	return append(items,
		fyne.NewMenuItem("With Another Profile…", withAnother),
		fyne.NewMenuItem("Hold This Range and Thread as “Before”", hold),
	)
}

// compareProfiles takes the earlier of two tabs as "before". It does nothing if either has closed.
func (w *Window) compareProfiles(first, second *page.Page) {
	if first.Closed() || second.Closed() {
		return
	}
	profiles := w.profiles()
	if slices.Index(profiles, first) > slices.Index(profiles, second) {
		first, second = second, first
	}
	before, after := compare.Paired(first, second)
	compare.Open(w.shell, before, after)
}
