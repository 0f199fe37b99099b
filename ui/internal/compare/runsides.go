package compare

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"

	"tokay/app"
	"tokay/internal/app/report"
	"tokay/internal/app/series"
	"tokay/internal/model/runs"
	"tokay/model/analysis"
	"tokay/model/analysis/diff"
	"tokay/ui/internal/command"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/filedialog"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/task"
	"tokay/ui/internal/theme"
)

// runSide is one half of a comparison of runs.
type runSide struct {
	input   app.Input
	options app.Options
	// threads is empty for all of them.
	threads []runs.ThreadKind
	// opened is nil until the runs have been read with these options.
	opened *series.Side
}

// runJob is one comparison on a worker, which has its own copy of the sides.
type runJob struct {
	sides    [2]runSide
	filters  analysis.Query
	scale    diff.Scale
	progress *task.Progress
}

// compare first opens the sides that need it. Each takes a quarter of the progress bar.
func (j *runJob) compare(ctx context.Context) (*report.RunComparison, error) {
	const openingShare = 0.25
	request := series.Request{Scale: j.scale, WithTree: true}
	finished := 0.0
	for i := range j.sides {
		side := &j.sides[i]
		if side.opened == nil {
			options := side.options
			options.Progress = j.partOfProgress(finished, openingShare)
			opened, err := series.Open(ctx, side.input, options)
			if err != nil {
				return nil, err
			}
			side.opened = opened
			finished += openingShare
		}
		request.Sides[i] = side.opened
		request.Queries[i] = series.Filtered(j.filters, side.threads...)
	}
	request.Progress = j.partOfProgress(finished, 1-finished)
	return series.Compare(ctx, request)
}

func (j *runJob) partOfProgress(start, length float64) func(done, total int64) {
	return func(done, total int64) { j.progress.SetShare(start + length*float64(done)/float64(total)) }
}

// runSideRow says what one side is, and lets the user choose its threads and add its own symbols.
type runSideRow struct {
	page *RunsPage
	// side and other point into the page, so they follow a swap.
	side, other   *runSide
	row           *fyne.Container
	threadsButton *controls.Button
	label         *controls.Label
}

func newRunSideRow(p *RunsPage, index int, title string) *runSideRow {
	factory := p.Controls()
	r := &runSideRow{page: p, side: &p.sides[index], other: &p.sides[1-index]}
	r.threadsButton = factory.DropDown("The threads on this side", r.threadItems)
	r.label = controls.NewLabel(factory.Host, r.describe)
	addSymbols := factory.Button("Add Its Symbols…", "Search a folder for this build's symbols and source maps", func() {
		p.AskPath(filedialog.Folder, "Add Symbols for "+title, "", r.addSymbols)
	})
	r.row = controls.Row(32, r.label, controls.Wide(50, factory.Hint(title)), r.threadsButton, r.label, addSymbols)
	return r
}

func (r *runSideRow) describe(palette *theme.Palette) []paint.Span {
	if r.side.opened == nil {
		return paint.Inked(r.side.input.String(), palette.Dim)
	}
	spans := paint.Plain(report.Counted(len(r.side.opened.Runs), "run", "runs") + " in " + r.side.input.String())
	unnamed := report.UnnamedInRuns(r.side.opened.RunSet)
	if len(unnamed) > 0 {
		spans = append(spans, paint.Span{Text: "   No symbols for " + report.SomeOf(unnamed), Ink: palette.Dim})
	}
	return spans
}

func (r *runSideRow) update() {
	label := "All threads"
	if len(r.side.threads) > 0 {
		label = report.KindLabel(r.side.threads[0])
	}
	r.threadsButton.SetText(label)
	r.label.Update()
	controls.Relayout(r.row)
}

func (r *runSideRow) addSymbols(path string) {
	symbols := &r.side.options.Symbols
	symbols.Paths = slices.Concat([]string{path}, symbols.Paths)
	r.side.options.NoSymbols = false
	r.side.opened = nil
	r.page.recompute()
}

func (r *runSideRow) threadItems() []*fyne.MenuItem {
	item := func(label string, threads ...runs.ThreadKind) *fyne.MenuItem {
		return command.CheckedItem(label, slices.Equal(threads, r.side.threads), func() { r.chooseThreads(threads) })
	}
	items := []*fyne.MenuItem{item("All threads")}
	if r.side.opened != nil {
		for _, kind := range r.side.opened.Threads {
			items = append(items, item(report.KindLabel(kind), kind))
		}
	}
	return items
}

// chooseThreads makes the same choice for the other side, if that has such threads.
func (r *runSideRow) chooseThreads(threads []runs.ThreadKind) {
	r.side.threads = threads
	if len(threads) == 0 || r.other.opened != nil && slices.Contains(r.other.opened.Threads, threads[0]) {
		r.other.threads = threads
	}
	r.page.recompute()
}
