package dialogs

import (
	"context"
	"slices"
	"sync"

	"fyne.io/fyne/v2"

	"tokay/model/analysis"
	"tokay/ui/internal/cells"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/shell"
	"tokay/ui/internal/table"
	"tokay/ui/internal/task"
	"tokay/ui/internal/theme"
	"tokay/ui/internal/view"
	"tokay/ui/internal/widgets"
)

// mostMatches is how many functions the finder lists.
const mostMatches = 200

const (
	matchShareColumn = iota
	matchNameColumn
	matchLibraryColumn
)

// finder is the dialog that finds a function by a few letters of its name.
type finder struct {
	result *view.Result
	chosen func(*analysis.Function)
	list   *table.Table
	// index is built once, on the worker that first needs it.
	index   func() (*analysis.Finder, error)
	finding *task.Task
	matches []analysis.Match
	// chooseWhenFound is set if Enter came before the last letters had been matched.
	chooseWhenFound bool
}

// FindFunction asks for a few letters, and lists the functions of a result that have them in that order.
// Unless the user cancels, chosen gets one.
func FindFunction(scope *shell.Scope, result *view.Result, chosen func(*analysis.Function)) {
	overlays := scope.Overlays()
	f := &finder{result: result, chosen: chosen, finding: scope.Task("Searching")}
	// The index outlives each keystroke's request, so it takes the page's context.
	f.index = sync.OnceValues(func() (*analysis.Finder, error) {
		functions, err := result.View.FunctionList(scope.Context())
		return analysis.NewFinder(functions), err
	})
	f.list = table.New(overlays.Controls.Host,
		table.Column{Title: "Total", Width: 70, Right: true},
		table.Column{Title: "Function"},
		table.Column{Title: "Library", Width: 170},
	)
	f.list.KeepsFocusAway = true
	f.list.OnActivate = func(int32) { overlays.Dialog().Accept() }

	entry := overlays.Entry("A few letters of a function's name", "")
	entry.OnChanged = f.find
	handleInDialog := entry.OnKey
	entry.OnKey = func(key fyne.KeyName) bool {
		switch key {
		case fyne.KeyUp, fyne.KeyDown, fyne.KeyPageUp, fyne.KeyPageDown:
			return f.list.Key(key)
		}
		return handleInDialog(key)
	}

	content := controls.Column(f.list.Pane, controls.Row(36, entry, entry), f.list.Pane)
	overlays.ShowDialog("Go to Function", fyne.NewSize(820, 360), content, widgets.Choice{Label: "Go", Do: f.accept})
	overlays.Controls.Canvas.Focus(entry)
	f.find("")
}

func (f *finder) find(letters string) {
	f.finding.Start(func(ctx context.Context) (func(), error) {
		index, err := f.index()
		if err != nil {
			return nil, err
		}
		matches, err := index.Find(ctx, letters, mostMatches)
		return func() { f.show(matches) }, err
	})
}

func (f *finder) show(matches []analysis.Match) {
	f.matches = matches
	f.list.Empty = "No function in view has these letters in this order."
	rowCells := func(row int32, column int) table.Cell { return f.matchCell(&matches[row], column) }
	f.list.SetRows(table.List(len(matches)), rowCells, table.None)
	f.list.Select(0)
	if f.chooseWhenFound {
		f.accept()
	}
}

func (f *finder) accept() {
	f.chooseWhenFound = f.finding.Busy()
	row := f.list.Selected()
	if !f.chooseWhenFound && row != table.None {
		f.chosen(f.matches[row].Function)
	}
}

func (f *finder) matchCell(match *analysis.Match, column int) table.Cell {
	switch column {
	case matchShareColumn:
		return cells.Share(f.result.View.Share(match.Total, match.TotalMs))
	case matchNameColumn:
		swatch := cells.CallSwatch(f.result.Colors, match.Function, match.Category)
		cell := cells.Function(swatch, f.result.Labels(), match.Function, false)
		variant := paint.Span{Text: cells.Variant(f.result.Labels(), match.Function), Ink: theme.Current().Dim}
		cell.Spans = append([]paint.Span{swatch}, markMatchedLetters(match)...)
		cell.Spans = append(cell.Spans, variant)
		return cell
	case matchLibraryColumn:
		return cells.Origin(f.result.Labels(), match.Function)
	}
	return table.Cell{}
}

// markMatchedLetters splits a name into runs of the letters that matched, which stand out, and runs of the rest.
func markMatchedLetters(match *analysis.Match) []paint.Span {
	name := match.Function.DisplayName()
	var line []paint.Span
	runStart := 0
	runMatched := false
	for at := range name {
		matched := slices.Contains(match.Displayed, at)
		if matched != runMatched {
			line = append(line, letterRun(name[runStart:at], runMatched))
			runStart = at
			runMatched = matched
		}
	}
	return append(line, letterRun(name[runStart:], runMatched))
}

func letterRun(letters string, matched bool) paint.Span {
	if matched {
		return paint.Span{Text: letters, Font: paint.Bold, Ink: theme.Current().AccentText}
	}
	return paint.Span{Text: letters}
}
