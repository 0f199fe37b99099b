package cli

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"tokay/app"
	"tokay/internal/app/findings"
	"tokay/internal/app/htmlreport"
)

type reportFlags struct {
	profileFlags
	out      string
	removals removalFlags
}

func newReportCommand() *cobra.Command {
	var flags reportFlags
	cmd := &cobra.Command{
		Use:   "report PROFILE... -o OUT.html",
		Short: "Write a web page that shows a colleague what was slow",
		Long: `Write one HTML file with the findings, a flame graph and the top functions of each profile.
It opens offline in any browser, and makes no request.

Without filters, the flame graph shows what the window opens on: the thread that did the work,
without its idle time. An OUT of - is standard output.`,
		Example: `  tokay report profile.json.gz --symbols dist -o report.html
  tokay report profile.json.gz --implementation js --remove-all -o shared.html`,
		Args: wantArgs(1, unlimited),
		RunE: flags.run,
	}
	cmd.Flags().StringVarP(&flags.out, "output", "o", "", "write to the file `OUT`")
	addSection(cmd, "Before sharing", flags.removals.register)
	flags.register(cmd)
	return cmd
}

func (f *reportFlags) run(cmd *cobra.Command, args []string) error {
	if f.out == "" {
		return usageErrorf("say where to write with -o OUT.html")
	}
	page := htmlreport.New(f.removals.chosen())
	var documents []*app.Document
	var outcomes []app.Outcome
	for _, argument := range args {
		document, err := f.symbols.open(cmd, app.ParseInput(argument, cmd.InOrStdin()))
		if err != nil {
			return err
		}
		// The documents stay open, so that the report can replace none of their files.
		defer document.Close()
		documents = append(documents, document)
		profile, err := f.addProfile(cmd, page, document)
		if err != nil {
			return err
		}
		outcomes = append(outcomes, profile.outcomes()...)
	}
	err := f.write(cmd, page.Write, documents)
	if err != nil {
		return err
	}
	return f.symbols.judge(cmd, outcomes)
}

func (f *reportFlags) addProfile(cmd *cobra.Command, page *htmlreport.Report, document *app.Document) (*opened, error) {
	err := f.symbols.checkNames(document.Profile)
	if err != nil {
		return nil, err
	}
	profile, err := f.prepare(cmd, document)
	if err != nil {
		return nil, err
	}
	wanted := htmlreport.Profile{Document: document, Query: profile.query, FindingThreads: profile.query.Threads}
	first, err := findings.FirstView(cmd.Context(), profile.Analyzer)
	if err != nil {
		return nil, err
	}
	if wanted.Query.Threads == nil {
		wanted.Query.Threads = first.Filters.Threads
	}
	if !f.narrows() {
		wanted.Query.FoldUnnamed = first.Filters.FoldUnnamed
		wanted.Query.NoIdle = first.Filters.NoIdle
	}
	return profile, page.AddProfile(cmd.Context(), wanted)
}

func (f *reportFlags) write(cmd *cobra.Command, fill func(io.Writer) error, from []*app.Document) error {
	if f.out == "-" {
		return app.ExportStream(cmd.OutOrStdout(), fill, from...)
	}
	return interruptibly(cmd, errExportInterrupted, func(ctx context.Context) error {
		return app.ExportFile(ctx, f.out, fill, from...)
	})
}
