package ui

import (
	"context"
	"slices"
	"sync"

	"fyne.io/fyne/v2"

	"tokay/model/analysis"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/table"
	"tokay/ui/internal/theme"
)

const finderMatches = 200

// finder goes to a function by a few letters of its name.
type finder struct {
	entry   *controls.Entry
	list    *table.Table
	finding *task
	matches []analysis.Match
}

func (p *profilePage) showFinder() *finder {
	w, s, pageCtx := p.w, p.scene, p.ctx
	f := &finder{entry: w.newDialogEntry("A few letters of a function's name", ""), finding: p.task("Searching")}
	f.list = table.New(w.dialogHost, table.Column{Title: "Total", Width: 70, Right: true}, table.Column{Title: "Function"},
		table.Column{Title: "Library", Width: 170})
	f.list.KeepsFocusAway = true
	f.list.OnActivate = func(int32) { w.dialog.accept() }
	index := sync.OnceValue(func() *analysis.Finder {
		functions, _ := s.view.FunctionList(pageCtx) // It fails only if the page has closed.
		return analysis.NewFinder(functions)
	})
	jumpWhenFound := false
	jump := func() {
		if row := f.list.Selected(); row != table.None {
			p.jumpTo(f.matches[row].Function, p.nodeView())
		}
	}
	f.entry.OnChanged = func(pattern string) {
		f.finding.start(func(ctx context.Context) func() {
			matches, _ := index().Find(ctx, pattern, finderMatches) // It fails only if cancelled.
			return func() {
				if f.show(s, matches); jumpWhenFound {
					jump()
				}
			}
		})
	}
	dialogKey := f.entry.OnKey
	f.entry.OnKey = func(key fyne.KeyName) bool {
		moves := slices.Contains([]fyne.KeyName{fyne.KeyUp, fyne.KeyDown, fyne.KeyPageUp, fyne.KeyPageDown}, key)
		return moves && f.list.Key(key) || dialogKey(key)
	}
	w.showDialog("Go to Function", fyne.NewSize(820, 360), controls.Column(f.list.Pane, controls.Row(36, f.entry, f.entry), f.list.Pane),
		choice{"Go", func() {
			// A quick typist presses Enter before the last letters have been matched.
			if jumpWhenFound = f.finding.busy(); !jumpWhenFound {
				jump()
			}
		}})
	w.host.Canvas.Focus(f.entry)
	f.entry.OnChanged("")
	return f
}

func (f *finder) show(s *scene, matches []analysis.Match) {
	f.matches, f.list.Empty = matches, "No function in view has these letters in this order."
	f.list.SetRows(table.List(len(matches)), func(row int32, column int) table.Cell {
		match := &matches[row]
		switch column {
		case 0:
			return shareCell(match.Total, s.view.Total())
		case 1:
			return table.Cell{Spans: append([]paint.Span{swatch(s.snapshot.Profile.Categories, match.Category)}, markMatch(match)...)}
		}
		return dimCell(origin(match.Function))
	}, table.None)
	f.list.Select(0)
}

// markMatch splits a name into the letters that matched and the rest.
func markMatch(match *analysis.Match) (line []paint.Span) {
	name, start, marked := match.Function.Name, 0, false
	flush := func(end int) {
		span := paint.Span{Text: name[start:end]}
		if marked {
			span.Font, span.Ink = paint.Bold, theme.Current().AccentText
		}
		line, start, marked = append(line, span), end, !marked
	}
	for at := range name {
		if slices.Contains(match.Matched, at) != marked {
			flush(at)
		}
	}
	flush(len(name))
	return line
}
