package cli

import (
	"bufio"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"tokay/app"
	"tokay/internal/app/findings"
	"tokay/internal/app/report"
	"tokay/model/analysis"
)

func newDemoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Show the built-in example in the terminal",
		Long: `Show the built-in example in the terminal: its findings, its call tree, and its hottest functions
before and after one library gets its symbols. 'tokay --demo' opens the same in the window.`,
		Example: "  tokay demo",
		Args:    wantArgs(0, 0),
		RunE:    func(cmd *cobra.Command, _ []string) error { return printDemo(cmd, app.Options{}) },
	}
}

func printDemo(cmd *cobra.Command, options app.Options) error {
	ctx := cmd.Context()
	document, err := app.Open(ctx, app.Input{Demo: true}, options)
	if err != nil {
		return err
	}
	defer document.Close()
	before, err := awaitNames(cmd, document)
	if err != nil {
		return err
	}
	banner := report.DemoBanner(document, before)
	document.SupplyDemoSymbols()
	after, err := document.Wait(ctx)
	if err != nil {
		return err
	}
	found, err := findings.Find(ctx, after, document.Markers)
	if err != nil {
		return err
	}
	query := analysis.Query{Threads: []int{findings.WorkThread(after.Analyzer)}, NoIdle: true, FoldUnnamed: true}
	return printTo(cmd, func(w *bufio.Writer) error {
		writeDemoFindings(w, found)
		err := writeDemoTree(ctx, w, after, query)
		if err != nil {
			return err
		}
		writeDemoHeading(w, "Its hottest functions (tokay functions --no-idle --fold-unnamed):")
		err = writeDemoFunctions(ctx, w, before, query)
		if err != nil {
			return err
		}
		writeFootnotes(w, banner)
		writeDemoHeading(w, "The same with those symbols (--symbols FOLDER):")
		return writeDemoFunctions(ctx, w, after, query)
	})
}

func writeDemoHeading(w *bufio.Writer, heading string) {
	writeLine(w, "")
	writeLine(w, heading)
	writeLine(w, "")
}

func writeDemoFindings(w *bufio.Writer, found *findings.Report) {
	writeLine(w, "What made the page slow (tokay findings):")
	for i, finding := range found.Problems() {
		writeLine(w, "")
		writeLine(w, fmt.Sprintf("%d. %s", i+1, finding.Title))
		writeLine(w, "   "+finding.Location())
		writeLine(w, "   "+finding.Advice)
	}
}

func writeDemoTree(ctx context.Context, w *bufio.Writer, snapshot *app.Snapshot, query analysis.Query) error {
	query.Implementation = analysis.JSFrames
	view, err := snapshot.Analyzer.View(ctx, query)
	if err != nil {
		return err
	}
	writeDemoHeading(w, "The page's JavaScript (tokay tree --implementation js --no-idle --min 3):")
	printer := treePrinter{minPercent: 3}
	return printer.writeText(ctx, w, view)
}

func writeDemoFunctions(ctx context.Context, w *bufio.Writer, snapshot *app.Snapshot, query analysis.Query) error {
	view, err := snapshot.Analyzer.View(ctx, query)
	if err != nil {
		return err
	}
	hottest, err := view.FunctionList(ctx)
	if err != nil {
		return err
	}
	functionsResults(limited(hottest, 4), view, &namesFlag{}, styleFlags{}).table.writeText(w)
	return nil
}
