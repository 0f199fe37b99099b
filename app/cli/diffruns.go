package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"tokay/app"
	"tokay/internal/app/report"
	"tokay/internal/app/series"
	"tokay/internal/model/runs"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/analysis/marker"
)

// compareRuns is the diff command for a folder or a zip of runs on either side.
func (f *diffFlags) compareRuns(cmd *cobra.Command, inputs [2]app.Input) error {
	f.warnOfExpressions(cmd)
	sides, err := f.openSides(cmd, inputs)
	if err != nil {
		return err
	}
	comparison, err := compareSides(cmd, f.requestFor(sides))
	if err != nil {
		return err
	}
	if err := f.style.print(cmd, f.runResults(comparison)); err != nil {
		return err
	}
	symbolsErr := f.symbols.judge(cmd, slices.Concat(sides[runs.Before].Libraries, sides[runs.After].Libraries))
	return cmp.Or(symbolsErr, f.judgeRuns(cmd, comparison))
}

func (f *diffFlags) requestFor(sides [2]*series.Side) series.Request {
	request := series.Request{Sides: sides, Scale: f.scale(), Paired: f.paired}
	for i, flags := range f.ownQueries() {
		// An index is one of BEFORE's, unless AFTER has its own threads.
		indexed := sides[runs.Before]
		if f.sides[i].scope.threads != nil {
			indexed = sides[i]
		} else if f.sides[runs.Before].scope.threads != nil {
			flags.threads = f.sides[runs.Before].scope.threads
		}
		request.Queries[i] = flags.queryOfRun(indexed.FirstThreads)
	}
	return request
}

// compareSides shows the progress of a comparison, and then its warnings.
func compareSides(cmd *cobra.Command, request series.Request) (*report.RunComparison, error) {
	bar := newProgress(cmd.ErrOrStderr())
	request.Progress = func(done, total int64) { bar.set("Comparing the runs", done, total) }
	comparison, err := series.Compare(cmd.Context(), request)
	bar.stop()
	if errors.Is(err, series.ErrNoThread) {
		return nil, usageErrorf("%w; 'tokay info' lists those of a run, "+
			"and --after-thread chooses others for AFTER", err)
	}
	if err != nil {
		return nil, err
	}
	for _, warning := range comparison.Warnings {
		warnf(cmd, "%s", warning)
	}
	return comparison, nil
}

func (f *diffFlags) openSides(cmd *cobra.Command, inputs [2]app.Input) (sides [2]*series.Side, err error) {
	var symbols [2]*symbolFlags
	for i := range sides {
		symbols[i] = f.symbols.with(&f.sides[i].symbols)
		if err := symbols[i].check(); err != nil {
			return sides, err
		}
	}
	for i, input := range inputs {
		bar := newProgress(cmd.ErrOrStderr())
		options := symbols[i].options
		options.Progress = func(done, total int64) { bar.set("Reading "+input.Name(), done, total) }
		sides[i], err = series.Open(cmd.Context(), input, options)
		bar.stop()
		if err != nil {
			return sides, symbols[i].withNextStep(input, err)
		}
	}
	// A shared fix need only fit one side.
	for i, side := range sides {
		for _, name := range side.UnusedFixes {
			if !f.symbols.hasFixFor(name) || slices.Contains(sides[1-i].UnusedFixes, name) {
				return sides, usageErrorf("no library or script in %s has the name, ID or URL %q", side.Input, name)
			}
		}
	}
	return sides, nil
}

func (f *symbolFlags) hasFixFor(name string) bool {
	return slices.ContainsFunc(f.options.Fixes, func(fix app.NamedFix) bool { return fix.Library == name }) ||
		slices.ContainsFunc(f.options.Maps, func(chosen app.NamedMap) bool { return chosen.Script == name })
}

// queryOfRun resolves the flags for any run. Threads come in another order each time, so an index stands
// for all threads of the kind that it has in a reference run.
func (f *queryFlags) queryOfRun(reference []runs.ThreadKind) series.QueryFunc {
	return func(ctx context.Context, p *model.Profile, markers *marker.Index) (analysis.Query, error) {
		var threads []int
		for _, name := range f.threads {
			index, err := strconv.Atoi(name)
			switch {
			case err != nil:
				threads = append(threads, findThreads(p, name)...)
			case index >= 0 && index < len(reference):
				threads = append(threads, series.OfKinds(p, reference[index])...)
			default:
				return analysis.Query{}, usageErrorf("there is no thread %q; 'tokay info' lists them", name)
			}
		}
		if len(f.threads) > 0 && len(threads) == 0 {
			return analysis.Query{}, series.ErrNoThread
		}
		own := *f
		if len(threads) > 0 {
			own.threads = indexesAsText(threads)
		}
		return own.resolve(ctx, p, markers)
	}
}

// judgeRuns applies --fail-above to runs. A gate that passes for want of evidence says so.
func (f *diffFlags) judgeRuns(cmd *cobra.Command, c *report.RunComparison) error {
	if f.failAbove == nil {
		return nil
	}
	if len(c.Runs[runs.Before]) == 1 && len(c.Runs[runs.After]) == 1 {
		return f.judgeGrowth(cmd, c.Total.Change)
	}
	growth := report.Growth(c.Total.Change)
	limit := report.Number(*f.failAbove)
	if c.Regressed(*f.failAbove) {
		err := fmt.Errorf("the typical run changed by %s, which is above %s%% and beyond the noise", growth, limit)
		return exitError{err, exitRegressed}
	}
	if report.GrewAbove(c.Total.Change, *f.failAbove) {
		warnf(cmd, "the typical run changed by %s, which is above %s%%, but the runs do not show that it is real",
			growth, limit)
	}
	return nil
}
