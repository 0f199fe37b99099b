package ui

import (
	"context"
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2"

	"tokay/app"
	"tokay/internal/app/drop"
	"tokay/internal/app/report"
	"tokay/internal/app/series"
	"tokay/ui/internal/page"
	"tokay/ui/internal/view"
)

// dropped opens the profiles among some dropped paths. The other paths are for the profiles that came
// with them, or else for the one on screen, or else for the next to open.
func (w *Window) dropped(at fyne.Position, uris []fyne.URI) {
	var paths []string
	for _, uri := range uris {
		paths = append(paths, filepath.FromSlash(uri.Path()))
	}
	target := w.profile()
	var useInView view.DropUse
	if target != nil {
		useInView = target.DropAt(at)
	}
	w.identify(paths, func(profiles, others []drop.Item) {
		switch {
		case len(profiles) > 0:
			var useOthers func(*page.Page)
			if len(others) > 0 {
				useOthers = func(opened *page.Page) { opened.UseDropped(others, nil) }
			}
			for _, profile := range profiles {
				w.open(opening{input: app.Input{Path: profile.Path}, onOpened: useOthers})
			}
		case target == nil:
			w.keepWaiting(others)
		case !target.Closed():
			target.UseDropped(others, useInView)
		}
	})
}

// identify finds out on a worker what each path is, and then hands the profiles and the rest to done.
// Two folders or zips of runs are compared instead.
func (w *Window) identify(paths []string, done func(profiles, others []drop.Item)) {
	w.shell.Scope.Task("Reading what was dropped").Start(func(ctx context.Context) (func(), error) {
		before, after, areRuns := series.AsSides(paths)
		if areRuns {
			return func() { w.compareRuns(before, after, "") }, nil
		}
		var profiles, others []drop.Item
		for _, path := range paths {
			item, err := drop.Identify(ctx, path)
			if err != nil {
				return nil, err
			}
			if item.Kind == drop.Profile {
				profiles = append(profiles, item)
			} else {
				others = append(others, item)
			}
		}
		return func() { done(profiles, others) }, nil
	})
}

// keepWaiting serves a drop that comes while no profile is on screen, or one is still being read.
func (w *Window) keepWaiting(items []drop.Item) {
	takenFor := report.DescribeAllDropped(items)
	usable := slices.DeleteFunc(slices.Clone(items), func(item drop.Item) bool { return item.Kind == drop.Unusable })
	if len(usable) == 0 {
		w.shell.Notice.Show(takenFor)
		return
	}
	w.waitingDrops = append(w.waitingDrops, usable...)
	w.shell.Notice.ShowGoodNews(takenFor + " It will be used for the next profile that opens.")
}

func (w *Window) useWaitingDrops(opened *page.Page) {
	if len(w.waitingDrops) > 0 {
		w.shell.Notice.HideGoodNews()
		opened.UseDropped(w.waitingDrops, nil)
		w.waitingDrops = nil
	}
}
