// Package series compares two folders or zips of runs, for the command, the window and reports alike.
//
// Open reads a side and its symbols once. Compare then summarises each run under a query, and may be called
// again with another. Both read files, so the window calls them on a worker.
package series

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"tokay/app"
	"tokay/internal/app/report"
	"tokay/internal/crash"
	"tokay/internal/model/runs"
	"tokay/internal/model/unpack"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/analysis/diff"
	"tokay/model/analysis/marker"
)

// Side is the runs of one build. It never changes.
type Side struct {
	*app.RunSet
	// Threads lists the kinds of thread that any run has.
	Threads []runs.ThreadKind
	// FirstThreads has the kind of each thread of the first run, which gives meaning to a thread's index.
	FirstThreads []runs.ThreadKind
	// UnusedFixes names the fixes and maps among the options that fit no run.
	UnusedFixes []string
}

// Open reads the runs in a folder, a zip or a single profile. Options.Progress counts runs.
func Open(ctx context.Context, input app.Input, options app.Options) (*Side, error) {
	threadsOf := map[string][]runs.ThreadKind{}
	isUsed := map[string]bool{}
	set, err := app.ReadRuns(ctx, input, options, func(run app.Input, p *model.Profile) {
		for i := range p.Threads {
			threadsOf[run.String()] = append(threadsOf[run.String()], runs.KindOf(&p.Threads[i]))
		}
		for _, fix := range options.Fixes {
			isUsed[fix.Library] = isUsed[fix.Library] || len(app.FindLibs(p, fix.Library)) > 0
		}
		for _, chosen := range options.Maps {
			isUsed[chosen.Script] = isUsed[chosen.Script] || chosen.AppliesTo(p)
		}
	})
	if err != nil {
		return nil, explainDamage(input, err)
	}
	side := &Side{RunSet: set, FirstThreads: threadsOf[set.Runs[0].String()]}
	for _, kinds := range threadsOf {
		side.Threads = append(side.Threads, kinds...)
	}
	slices.SortFunc(side.Threads, runs.ThreadKind.Compare)
	side.Threads = slices.Compact(side.Threads)
	maps.DeleteFunc(isUsed, func(_ string, used bool) bool { return used })
	side.UnusedFixes = slices.Sorted(maps.Keys(isUsed))
	return side, nil
}

// explainDamage says why one bad run stops a comparison. Runs that fail may be the slow ones.
func explainDamage(side app.Input, err error) error {
	failed, isFileError := errors.AsType[*app.FileError](err)
	_, lacksEvent := errors.AsType[*unpack.EventError](err)
	if !isFileError || lacksEvent || failed.Name == side.String() || crash.Find(err) != nil {
		return err
	}
	return fmt.Errorf("%w; no run is left out unasked, so remove it or record it again", err)
}

// ErrNoThread is what a QueryFunc returns for a run that has none of the chosen threads.
var ErrNoThread = errors.New("none of the chosen threads is there")

// QueryFunc says what to compare in one run. It is called from several goroutines.
type QueryFunc func(context.Context, *model.Profile, *marker.Index) (analysis.Query, error)

// OfKinds returns the threads of a profile that are of some kinds.
func OfKinds(p *model.Profile, kinds ...runs.ThreadKind) []int {
	var threads []int
	for i := range p.Threads {
		if slices.Contains(kinds, runs.KindOf(&p.Threads[i])) {
			threads = append(threads, i)
		}
	}
	return threads
}

// Filtered returns a QueryFunc that applies the same filters to every run, in threads of some kinds or else in all.
func Filtered(filters analysis.Query, kinds ...runs.ThreadKind) QueryFunc {
	return func(_ context.Context, p *model.Profile, _ *marker.Index) (analysis.Query, error) {
		query := filters
		query.Threads = OfKinds(p, kinds...)
		if len(kinds) > 0 && len(query.Threads) == 0 {
			return query, ErrNoThread
		}
		return query, nil
	}
}

// Request says what to compare. Its arrays have before and then after.
type Request struct {
	Sides   [2]*Side
	Queries [2]QueryFunc
	Scale   diff.Scale
	// Paired leaves out the threads that only one side has.
	Paired bool
	// WithTree also compares the call trees, which takes more time and memory.
	WithTree bool
	// Progress, unless nil, is told how many runs have been summarised, one call at a time.
	Progress func(done, total int64)
}

// Compare summarises every run and judges the sides. A run without the chosen threads counts as nothing,
// but Compare fails with ErrNoThread if that is true of a whole side.
func Compare(ctx context.Context, request Request) (*report.RunComparison, error) {
	work := &comparing{Request: request}
	var summarised [2]*runs.Side
	for side := range summarised {
		work.pairing[side] = newNaming(request.Sides[side].RunSet)
		var err error
		summarised[side], err = work.summarizeSide(ctx, side)
		if err != nil {
			return nil, err
		}
	}
	comparison, err := runs.Compare(summarised, request.Scale, work.pairing.isInDoubt)
	if err != nil {
		return nil, err
	}
	slices.Sort(work.scriptWarnings)
	return report.DescribeRuns(comparison, report.RunSources{
		Sets:       [2]*app.RunSet{request.Sides[runs.Before].RunSet, request.Sides[runs.After].RunSet},
		CountsIdle: work.countsIdle,
		Warnings:   slices.Concat(work.pairing.warnings(comparison), slices.Compact(work.scriptWarnings)),
	}), nil
}

// comparing is the state of one call of Compare.
type comparing struct {
	Request

	mu             sync.Mutex
	done           int64
	hadThreads     [2]bool
	countsIdle     bool
	scriptWarnings []string
	pairing        pairing
}

func (c *comparing) summarizeSide(ctx context.Context, side int) (*runs.Side, error) {
	set := c.Sides[side]
	summarised := runs.NewSide(len(set.Runs))
	err := set.Each(ctx, func(run int, named *analysis.Analyzer, scripts []app.Script) error {
		summary, err := c.summarize(ctx, side, named)
		if err != nil {
			return err
		}
		c.finishRun(side, scripts)
		return summarised.Add(run, set.Runs[run].String(), summary)
	})
	if err == nil && !c.hadThreads[side] {
		err = &app.FileError{Name: set.Input.String(), Err: ErrNoThread}
	}
	return summarised, err
}

func (c *comparing) summarize(ctx context.Context, side int, named *analysis.Analyzer) (*runs.Summary, error) {
	profile := named.Profile()
	markers := marker.NewIndex(profile)
	query, err := c.Queries[side](ctx, profile, markers)
	if err == nil && c.Paired {
		query.Threads, err = c.pairedThreads(side, named, query)
	}
	if errors.Is(err, ErrNoThread) {
		return runs.Absent(profile), nil
	}
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	c.hadThreads[side] = true
	c.countsIdle = c.countsIdle || !query.NoIdle
	c.mu.Unlock()
	return runs.Summarize(ctx, named, markers, query, c.WithTree)
}

func (c *comparing) pairedThreads(side int, named *analysis.Analyzer, query analysis.Query) ([]int, error) {
	otherSide := c.Sides[1-side]
	omitted := named.OmittedThreads(query)
	var paired []int
	for _, thread := range report.ThreadsOf(named.Profile(), query) {
		kind := runs.KindOf(&named.Profile().Threads[thread])
		if kind.HasPartner(c.Sides[side].Threads, otherSide.Threads) && !slices.Contains(omitted, thread) {
			paired = append(paired, thread)
		}
	}
	if len(paired) == 0 {
		return nil, ErrNoThread
	}
	return paired, nil
}

func (c *comparing) finishRun(side int, scripts []app.Script) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.scriptWarnings = append(c.scriptWarnings, app.ScriptWarnings(scripts)...)
	c.pairing[side].addScripts(scripts)
	c.done++
	if c.Progress != nil {
		c.Progress(c.done, int64(len(c.Sides[runs.Before].Runs)+len(c.Sides[runs.After].Runs)))
	}
}
