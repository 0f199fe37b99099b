package cli

import (
	"context"
	"io"

	"github.com/spf13/cobra"

	"tokay/app"
	"tokay/internal/app/findings"
	"tokay/internal/app/htmlreport"
	"tokay/internal/app/viewstate"
	"tokay/internal/app/workspace"
	"tokay/model/analysis"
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
It opens offline in any browser, and makes no request. A workspace adds its notes.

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
	job := &reportJob{flags: f, cmd: cmd, page: htmlreport.New(f.removals.chosen())}
	defer job.close()
	for _, argument := range args {
		err := job.addInput(app.ParseInput(argument, cmd.InOrStdin()))
		if err != nil {
			return err
		}
	}
	err := f.write(cmd, job.page.Write, job.documents)
	if err != nil {
		return err
	}
	return f.symbols.judge(cmd, job.outcomes)
}

// reportJob fills one report.
type reportJob struct {
	flags *reportFlags
	cmd   *cobra.Command
	page  *htmlreport.Report
	// documents stay open until the report is written, so that it can replace none of their files.
	documents []*app.Document
	outcomes  []app.Outcome
}

func (j *reportJob) close() {
	for _, document := range j.documents {
		document.Close()
	}
}

// addInput adds a profile, or each profile of a workspace.
func (j *reportJob) addInput(input app.Input) error {
	if !workspace.IsNamed(input.Path) {
		document, err := j.flags.symbols.open(j.cmd, input)
		if err != nil {
			return err
		}
		return j.addProfile(document, workspace.Entry{})
	}
	saved, err := workspace.Read(input.Path)
	if err != nil {
		return err
	}
	for _, entry := range saved.Entries {
		document, err := j.flags.symbols.openEntry(j.cmd, saved, entry)
		if err != nil {
			return err
		}
		err = j.addProfile(document, entry)
		if err != nil {
			return err
		}
	}
	return nil
}

// addProfile takes the notes and the saved view from an entry, which may be empty.
func (j *reportJob) addProfile(document *app.Document, entry workspace.Entry) error {
	j.documents = append(j.documents, document)
	err := j.flags.symbols.checkNames(document.Profile)
	if err != nil {
		return err
	}
	profile, err := j.flags.prepare(j.cmd, document)
	if err != nil {
		return err
	}
	j.outcomes = append(j.outcomes, profile.outcomes()...)
	query, err := j.chooseSamples(profile, entry.View)
	if err != nil {
		return err
	}
	return j.page.AddProfile(j.cmd.Context(), htmlreport.Profile{
		Document:       document,
		Query:          query,
		FindingThreads: profile.query.Threads,
		Notes:          entry.Notes,
	})
}

// chooseSamples goes by the flags. What they leave open is as the window would show it at first.
func (j *reportJob) chooseSamples(profile *opened, saved *viewstate.Saved) (analysis.Query, error) {
	query := profile.query
	if saved != nil && query.Threads == nil && !j.flags.narrows() {
		state, err := workspace.RestoreIn(j.cmd.Context(), *saved, profile.Analyzer)
		return state.Query(), err
	}
	first, err := findings.FirstView(j.cmd.Context(), profile.Analyzer)
	if query.Threads == nil {
		query.Threads = first.Filters.Threads
	}
	if !j.flags.narrows() {
		query.FoldUnnamed = first.Filters.FoldUnnamed
		query.NoIdle = first.Filters.NoIdle
	}
	return query, err
}

func (f *reportFlags) write(cmd *cobra.Command, fill func(io.Writer) error, from []*app.Document) error {
	if f.out == "-" {
		return app.ExportStream(cmd.OutOrStdout(), fill, from...)
	}
	return interruptibly(cmd, errExportInterrupted, func(ctx context.Context) error {
		return app.ExportFile(ctx, f.out, fill, from...)
	})
}
