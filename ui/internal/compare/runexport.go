package compare

import (
	"context"
	"io"

	"fyne.io/fyne/v2"

	"tokay/app"
	"tokay/internal/app/htmlreport"
	"tokay/internal/app/report"
	"tokay/model/analysis"
	"tokay/model/export"
	"tokay/ui/internal/command"
	"tokay/ui/internal/filedialog"
)

// runExport is one format in which a comparison of runs can be saved.
type runExport struct {
	label, extension string
	write            func(context.Context, io.Writer, comparedRuns) error
}

var runExports = []runExport{
	{"Report for a Colleague…", htmlreport.Format.Extension, writeReport},
	{"Functions as CSV…", ".csv", func(_ context.Context, w io.Writer, c comparedRuns) error { return c.WriteCSV(w) }},
	{"Everything as JSON…", ".json", func(_ context.Context, w io.Writer, c comparedRuns) error {
		return c.WriteJSON(w)
	}},
}

// comparedRuns is a comparison with the filters that it was made with.
type comparedRuns struct {
	*report.RunComparison
	filters analysis.Query
}

func writeReport(ctx context.Context, w io.Writer, c comparedRuns) error {
	page := htmlreport.New(export.Removal{})
	err := page.AddComparison(ctx, c.RunComparison, c.filters)
	if err != nil {
		return err
	}
	return page.Write(w)
}

// RunExportCommands save the comparison of runs that is on screen.
func RunExportCommands() []command.For[*RunsPage] {
	var commands []command.For[*RunsPage]
	for _, format := range runExports {
		commands = append(commands, command.For[*RunsPage]{
			Label: format.label,
			When:  func(p *RunsPage) bool { return p.comparison != nil },
			Run:   func(p *RunsPage) { p.askToExport(format) },
		})
	}
	return commands
}

// ExportItems is the menu of the formats in which the comparison can be saved.
func (p *RunsPage) ExportItems() []*fyne.MenuItem {
	var items []*fyne.MenuItem
	for _, format := range runExports {
		item := fyne.NewMenuItem(format.label, func() { p.askToExport(format) })
		item.Disabled = p.comparison == nil
		items = append(items, item)
	}
	return items
}

func (p *RunsPage) askToExport(format runExport) {
	comparison := comparedRuns{p.comparison, p.comparedFilters}
	sets := []*app.RunSet{p.compared[0].RunSet, p.compared[1].RunSet}
	p.AskPath(filedialog.Save, "Export the Comparison", "comparison"+format.extension, func(path string) {
		p.window.Export("Exporting the comparison", path, func(ctx context.Context) error {
			write := func(w io.Writer) error { return format.write(ctx, w, comparison) }
			return app.Origins{Runs: sets}.ExportFile(ctx, path, write)
		})
	})
}
