package app

import (
	"cmp"
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"tokay/internal/crash"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/symbolicate"
)

// Health answers "can I trust these stacks?".
type Health struct {
	analysis.StackCounts
	Summary string                 // the answer in a sentence
	Advice  []string               // about the recording as a whole
	Threads []analysis.StackCounts // for each of the profile's threads
	// Libraries are the sampled ones, those in which most stacks stop short first.
	Libraries []LibraryHealth
	// Lags are the stretches in which the sampler fell behind, the worst first.
	Lags []analysis.Lag
}

// LibraryHealth is one library's part in a Health.
type LibraryHealth struct {
	// LibEnds counts the stacks that end here. Its BrokenAt, as a query's EndsAt, shows them.
	analysis.LibEnds
	*symbolicate.Health
	Name   string
	Advice []string
}

// Health judges the stacks of a query's threads and range. The first call after a library's
// file has changed reads that file.
func (d *Document) Health(ctx context.Context, query analysis.Query) (*Health, error) {
	snapshot := d.Snapshot()
	libs := make([]LibraryHealth, len(snapshot.Libraries))
	var readers errgroup.Group
	readers.SetLimit(runtime.GOMAXPROCS(0))
	for i, library := range snapshot.Libraries {
		readers.Go(crash.Catching(func() (err error) {
			libs[i], err = d.inspect(ctx, model.LibID(i), library.Result)
			return err
		}))
	}
	if err := cmp.Or(readers.Wait(), ctx.Err()); err != nil {
		return nil, err
	}
	stacks, err := snapshot.Analyzer.Health(ctx, query, func(lib model.LibID, address int32) analysis.Entry {
		return entryAt(libs[lib].StartsThread, address)
	})
	if err != nil {
		return nil, err
	}
	for _, ends := range stacks.Libs {
		libs[ends.Lib].LibEnds = ends
	}
	health := &Health{StackCounts: stacks.StackCounts, Threads: stacks.Threads}
	health.Summary = summarize(stacks.StackCounts)
	health.Advice = append(adviseOnRecording(d.Profile), adviseOnUnwinding(stacks.Libs)...)
	for i, lib := range libs {
		if result := snapshot.Libraries[i].Result; result.Status != symbolicate.Unused {
			lib.Advice = append(lib.Advice, adviseOnLibrary(d.Profile, &lib, result, stacks.StackCounts)...)
			health.Libraries = append(health.Libraries, lib)
		}
	}
	slices.SortStableFunc(health.Libraries, func(a, b LibraryHealth) int {
		return cmp.Or(
			cmp.Compare(b.Broken+b.Unknown, a.Broken+a.Unknown),
			cmp.Compare(b.Broken, a.Broken),
			cmp.Compare(b.TextBytes, a.TextBytes),
		)
	})
	health.Lags = stacks.Lags
	health.Advice = append(health.Advice, adviseOnLags(stacks.Lags)...)
	health.Advice = append(health.Advice, adviseOnInterval(snapshot.Analyzer)...)
	return health, nil
}

func entryAt(startsThread []bool, address int32) analysis.Entry {
	switch {
	case startsThread == nil:
		return analysis.EntryUnknown
	case startsThread[address]:
		return analysis.IsEntry
	}
	return analysis.NotEntry
}

// inspection is what the files behind one result said.
type inspection struct {
	result *symbolicate.Result
	health *symbolicate.Health
}

// inspect reads a library's unwind tables. A file that cannot be read becomes advice, and only a bug is an error.
func (d *Document) inspect(ctx context.Context, id model.LibID, result *symbolicate.Result) (LibraryHealth, error) {
	lib := LibraryHealth{LibEnds: analysis.LibEnds{Lib: id}, Name: d.Profile.Libs[id].Name}
	last, ok := d.unwinding.Load(id)
	if ok && last.(*inspection).result == result {
		lib.Health = last.(*inspection).health
		return lib, nil
	}
	health, err := result.Health(ctx)
	switch {
	case crash.Find(err) != nil:
		return lib, err
	case err != nil:
		lib.Health = &symbolicate.Health{}
		lib.Advice = []string{"Its file could not be read again: " + err.Error() + "."}
	default:
		lib.Health = health
		d.unwinding.Store(id, &inspection{result, health})
	}
	return lib, nil
}
