package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"tokay/app"
	"tokay/internal/app/findings"
	"tokay/internal/app/htmlreport"
	"tokay/internal/app/report"
	"tokay/internal/app/series"
	"tokay/internal/app/viewstate"
	"tokay/internal/app/workspace"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/analysis/marker"
)

type reportFlags struct {
	diffFlags
	// compared are the values of --before and --after.
	compared [2]string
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
without its idle time. An OUT of - is standard output.

With --before and --after, the page starts with a comparison, as 'tokay diff' makes it, and
needs no PROFILE. Without filters, it is that of --no-idle --fold-unnamed.`,
		Example: `  tokay report profile.json.gz --symbols dist -o report.html
  tokay report profile.json.gz --implementation js --remove-all -o shared.html
  tokay report --before before/ --after after/ --thread localhost -o proof.html`,
		Args: wantArgs(0, unlimited),
		RunE: flags.run,
	}
	cmd.Flags().StringVarP(&flags.out, "output", "o", "", "write to the file `OUT`")
	cmd.Flags().StringVar(&flags.compared[0], "before", "", "compare from `RUNS`: a folder, a zip or one profile")
	cmd.Flags().StringVar(&flags.compared[1], "after", "", "compare with `RUNS`")
	addSection(cmd, "Before sharing", flags.removals.register)
	addSection(cmd, "For one side", flags.registerSides)
	flags.register(cmd)
	return cmd
}

func (f *reportFlags) run(cmd *cobra.Command, args []string) error {
	if f.out == "" {
		return usageErrorf("say where to write with -o OUT.html")
	}
	compares := f.compared != [2]string{}
	if compares && slices.Contains(f.compared[:], "") {
		return usageErrorf("a comparison needs both --before and --after")
	}
	if !compares && len(args) == 0 {
		return usageErrorf("give a PROFILE, or --before and --after")
	}
	job := &reportJob{flags: f, cmd: cmd, page: htmlreport.New(f.removals.chosen())}
	defer job.close()
	if compares {
		err := job.addComparison()
		if err != nil {
			return err
		}
	}
	for _, argument := range args {
		err := job.addInput(app.ParseInput(argument, cmd.InOrStdin()))
		if err != nil {
			return err
		}
	}
	err := job.write()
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
	// Its documents stay open until the report is written, so that it can replace none of their files.
	origins  app.Origins
	outcomes []app.Outcome
}

func (j *reportJob) close() {
	for _, document := range j.origins.Documents {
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
	j.origins.Documents = append(j.origins.Documents, document)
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
	findingThreads := profile.query.Threads
	if j.flags.tab != "" && j.flags.threads == nil {
		findingThreads = findings.PageThreads(document.Profile, findingThreads)
	}
	return j.page.AddProfile(j.cmd.Context(), htmlreport.Profile{
		Document:       document,
		Query:          query,
		FindingThreads: findingThreads,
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

func (j *reportJob) addComparison() error {
	flags := j.flags.diffFlags
	if !flags.reshapes() {
		flags.query = report.ComparisonFilters(analysis.Timing)
	}
	var inputs [2]app.Input
	for side, argument := range j.flags.compared {
		inputs[side] = app.ParseInput(argument, j.cmd.InOrStdin())
	}
	sides, err := flags.openSides(j.cmd, inputs)
	if err != nil {
		return err
	}
	request := flags.requestFor(sides)
	request.WithTree = true
	for i, side := range sides {
		j.origins.Runs = append(j.origins.Runs, side.RunSet)
		j.outcomes = append(j.outcomes, side.Libraries...)
		request.Queries[i] = j.learningFromRuns(request.Queries[i])
	}
	comparison, err := compareSides(j.cmd, request)
	if err != nil {
		return err
	}
	return j.page.AddComparison(j.cmd.Context(), comparison, flags.sharedQuery())
}

// learningFromRuns shows each run to the report as it is compared, since no run is kept.
func (j *reportJob) learningFromRuns(queryOf series.QueryFunc) series.QueryFunc {
	return func(ctx context.Context, run *model.Profile, markers *marker.Index) (analysis.Query, error) {
		err := j.page.LearnFromRun(run)
		if err != nil {
			return analysis.Query{}, err
		}
		return queryOf(ctx, run, markers)
	}
}

func (j *reportJob) write() error {
	if j.flags.out == "-" {
		return j.origins.ExportTo(j.cmd.OutOrStdout(), j.page.Write)
	}
	return interruptibly(j.cmd, errExportInterrupted, func(ctx context.Context) error {
		return j.origins.ExportFile(ctx, j.flags.out, j.page.Write)
	})
}
