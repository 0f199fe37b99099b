package ui

import (
	"context"
	"fmt"
	"strings"

	"tokay/app"
	"tokay/model"
	"tokay/model/analysis"
)

// checkNames raises the banner if libraries without symbols hold a notable share of the scene.
func (p *profilePage) checkNames() {
	shown := p.scene
	if shown.place.view > stackChartID || p.unnamed.dismissed {
		p.checkingNames.stop()
		p.unnamed.hide()
		return
	}
	p.checkingNames.follow(func(ctx context.Context) func() {
		text, worst := describeUnnamed(ctx, shown)
		return func() {
			if text == "" {
				p.unnamed.hide()
			} else {
				p.unnamed.show(text, choice{"Fix…", func() { p.libraries.reveal(worst) }})
			}
		}
	})
}

func describeUnnamed(ctx context.Context, s *scene) (text string, worst model.LibID) {
	const notable, listed = 0.01, 3
	libs, _ := s.view.UnnamedLibraries(ctx) // It fails only if cancelled.
	var (
		share float64
		names []string
	)
	for _, lib := range libs {
		if lib.Self >= s.view.Total()*notable/4 && s.snapshot.Libraries[lib.Lib].State != app.Pending {
			if len(names) == 0 {
				worst = lib.Lib
			}
			share += lib.Self / s.view.Total()
			names = append(names, s.snapshot.Profile.Libs[lib.Lib].Name)
		}
	}
	if share < notable {
		return "", model.None
	}
	whole, list := "this thread", strings.Join(names[:min(len(names), listed)], ", ")
	if s.query.Range != noRange {
		whole = "this range"
	} else if len(s.query.Threads) > 1 {
		whole = "these threads"
	}
	if len(names) > listed {
		list += " and others"
	}
	return fmt.Sprintf("%s of %s is in %s without symbols: %s.", roughPercent(share), whole,
		counted(len(names), "library", "libraries"), list), worst
}

// whyUnnamed gives the reason that a function has no name.
func whyUnnamed(fn *analysis.Function, snapshot *app.Snapshot) string {
	if fn.Lib == model.None {
		return "This code lies in no library that the profile lists, so no file can name it. It is most likely JIT-compiled code."
	}
	return libraryNotice(&snapshot.Libraries[fn.Lib])
}
