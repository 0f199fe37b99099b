package cli

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"tokay/app"
	"tokay/internal/app/report"
	"tokay/model/analysis"
	"tokay/model/analysis/diff"
)

type diffFlags struct {
	profileFlags
	style          styleFlags
	sides          [2]sideFlags
	limit          limitFlag
	names          namesFlag
	order          *choice
	shares, paired bool
	summary        bool
	failAbove      *float64
}

// sideFlags add to the shared flags, or replace them, for one side.
type sideFlags struct {
	symbols symbolFlags
	scope   scopeFlags
}

func newDiffCommand() *cobra.Command {
	var flags diffFlags
	cmd := &cobra.Command{
		Use:   "diff BEFORE [AFTER]",
		Short: "List functions by how their time changed",
		Long: `List functions by how their time changed between two profiles, or between two ranges
or threads of one.

Either side may be a folder or a zip of runs. The noise is then measured from the runs, and
the verdict comes first: slower, faster, the same or unsure. Only that can be trusted as a gate.

Functions are matched by name and library, and compared in milliseconds, so the builds and
sampling intervals may differ. --thread chooses threads of BEFORE, and each is compared with
the thread of AFTER that has its name and process type.

With one profile a side, a count of n samples varies by about √n from run to run. A change is
marked as noise when it is no more than twice that variation, taken over both sides together.`,
		Example: `  tokay diff before/ after/ --no-idle --thread localhost --fail-above 5
  tokay diff old.json.gz new.json.gz --no-idle --before-symbols old/bin --after-symbols new/bin
  tokay diff old.json.gz new.json.gz --no-idle --thread 'Isolated Web Content' --fail-above 5
  tokay diff profile.json.gz --before-range 0-1000 --after-range 4000-5000 --shares`,
		Args: wantArgs(1, 2),
		RunE: flags.run,
	}
	flags.limit.register(cmd)
	flags.order = addChoice(cmd.Flags(), "sort", "the change to sort by", "self", "total")
	cmd.Flags().BoolVar(&flags.shares, "shares", false, "compare shares of each side's total instead of times")
	cmd.Flags().BoolVar(&flags.paired, "paired", false, "leave out the threads that only one side has")
	cmd.Flags().BoolVar(&flags.summary, "summary", false, "print only the totals and the verdict")
	cmd.Flags().Func("fail-above",
		"exit 4 if the total grows by more than `PERCENT`; with runs, only if that is no noise",
		flags.parseLimit)
	flags.style.register(cmd)
	flags.names.register(cmd)
	addSection(cmd, "For one side", flags.registerSides)
	flags.register(cmd)
	return cmd
}

func (f *diffFlags) registerSides(set *pflag.FlagSet) {
	for i, side := range []string{"before", "after"} {
		f.sides[i].scope.register(set, side+"-")
		f.sides[i].symbols.registerFiles(set, side+"-")
	}
	set.VisitAll(func(flag *pflag.Flag) {
		side, shared, _ := strings.Cut(flag.Name, "-")
		value, _ := pflag.UnquoteUsage(flag)
		flag.Usage = fmt.Sprintf("--%s `%s` for %s alone", shared, value, strings.ToUpper(side))
	})
}

func (f *diffFlags) parseLimit(text string) error {
	limit, err := strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64)
	if err != nil || math.IsNaN(limit) {
		return errors.New("want a percentage such as 5")
	}
	f.failAbove = &limit
	return nil
}

func (f *diffFlags) run(cmd *cobra.Command, args []string) error {
	arguments := [2]string{args[0], args[len(args)-1]}
	ownScope := f.sides[0].scope.given() || f.sides[1].scope.given()
	ownSymbols := f.sides[0].symbols.namesFiles() || f.sides[1].symbols.namesFiles()
	if len(args) == 1 && !ownScope && !ownSymbols {
		return usageErrorf("give a second profile, or say how the sides differ, " +
			"as with --before-range and --after-range")
	}
	var inputs [2]app.Input
	for i, argument := range arguments {
		inputs[i] = app.ParseInput(argument, cmd.InOrStdin())
	}
	if slices.ContainsFunc(inputs[:], app.HoldsRuns) {
		return f.compareRuns(cmd, inputs)
	}
	var documents [2]*app.Document
	for i, argument := range arguments {
		if i == 1 && argument == arguments[0] && !ownSymbols {
			documents[1] = documents[0]
			break
		}
		document, err := f.symbols.with(&f.sides[i].symbols).open(cmd, inputs[i])
		if err != nil {
			return err
		}
		defer document.Close()
		if err := f.sides[i].symbols.checkNames(document.Profile); err != nil {
			return err
		}
		documents[i] = document
	}
	if err := f.symbols.checkNames(documents[0].Profile, documents[1].Profile); err != nil {
		return err
	}
	return f.compare(cmd, documents)
}

func (f *diffFlags) compare(cmd *cobra.Command, documents [2]*app.Document) error {
	queries, err := f.sideQueries(cmd, documents[0].Snapshot(), documents[1].Snapshot())
	if err != nil {
		return err
	}
	var sides [2]*opened
	var views [2]*analysis.View
	for i := range sides {
		sides[i], err = queries[i].prepare(cmd, documents[i])
		if err != nil {
			return err
		}
		views[i], err = sides[i].view(cmd)
		if err != nil {
			return err
		}
	}
	times, err := diff.Compare(cmd.Context(), views[0], views[1], diff.Absolute)
	if err != nil {
		return err
	}
	shown := times
	if f.shares {
		shown, err = diff.Compare(cmd.Context(), views[0], views[1], diff.Shares)
		if err != nil {
			return err
		}
	}
	for _, warning := range times.Warnings {
		warnf(cmd, "%s", warning)
	}
	printed := summaryResults(sides, times)
	if !f.summary {
		printed = f.results(sides, times, shown.Rows)
	}
	if err := f.style.print(cmd, printed); err != nil {
		return err
	}
	symbolsErr := f.symbols.judge(cmd, slices.Concat(sides[0].outcomes(), sides[1].outcomes()))
	return cmp.Or(symbolsErr, f.judgeGrowth(cmd, times.Total))
}

// ownQueries gives each side its own range and threads.
func (f *diffFlags) ownQueries() [2]queryFlags {
	var queries [2]queryFlags
	for i, side := range f.sides {
		queries[i] = f.queryFlags
		queries[i].span = cmp.Or(side.scope.span, f.span)
		if side.scope.threads != nil {
			queries[i].threads = side.scope.threads
		}
	}
	return queries
}

// sideQueries makes the threads of AFTER the partners of those of BEFORE, unless the user has paired them.
func (f *diffFlags) sideQueries(cmd *cobra.Command, before, after *app.Snapshot) ([2]queryFlags, error) {
	queries := f.ownQueries()
	for _, warning := range report.EventWarnings(before.Profile, after.Profile) {
		warnf(cmd, "%s", warning)
	}
	pairedByUser := f.sides[1].scope.threads != nil
	comparesAll := queries[0].threads == nil && !f.paired
	if pairedByUser || comparesAll {
		return queries, nil
	}
	chosen, err := queries[0].scopeFlags.resolve(before.Profile)
	if err != nil {
		return queries, err
	}
	pairing := report.PairThreads(before.Analyzer, after.Analyzer, chosen.Threads)
	// A name means the same on both sides, also for threads that have no partner.
	chosenByName := !f.paired && f.sides[0].scope.threads == nil && !slices.ContainsFunc(f.threads, isIndex)
	switch {
	case chosenByName:
	case len(pairing.After) == 0:
		return queries, usageErrorf(
			"AFTER has no thread of the same name and process type; choose one with --after-thread")
	default:
		queries[1].threads = indexesAsText(pairing.After)
	}
	if f.paired {
		queries[0].threads = indexesAsText(pairing.Before)
	} else if pairing.Warning != "" && len(pairing.After) > 0 {
		warnf(cmd, "%s; --paired leaves such threads out", pairing.Warning)
	}
	return queries, nil
}

func isIndex(thread string) bool {
	_, err := strconv.Atoi(thread)
	return err == nil
}

func indexesAsText(threads []int) []string {
	texts := make([]string, len(threads))
	for i, index := range threads {
		texts[i] = strconv.Itoa(index)
	}
	return texts
}

// judgeGrowth applies --fail-above to one profile a side.
func (f *diffFlags) judgeGrowth(cmd *cobra.Command, total diff.Change) error {
	if f.failAbove == nil {
		return nil
	}
	warnf(cmd, "%s", report.OneRunWarning)
	if !report.GrewAbove(total, *f.failAbove) {
		return nil
	}
	message := fmt.Sprintf("the total changed by %s, which is above %s%%",
		report.Growth(total), report.Number(*f.failAbove))
	if report.TrendOf(total) == report.WithinNoise {
		message += " but within sampling noise; record for longer to tell whether it is real"
	}
	return exitError{errors.New(message), exitRegressed}
}
