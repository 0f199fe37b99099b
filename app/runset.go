package app

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"tokay/internal/crash"
	"tokay/internal/model/load"
	"tokay/internal/symbolicate/scripts"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/gecko"
	"tokay/symbolicate"
)

// RunSet is the recordings of one build, with the names of their libraries. It keeps no profile, but reads
// each again when it is needed, so its memory does not grow with the size of the runs.
type RunSet struct {
	Input Input
	Runs  []Input
	// Warnings tell of files that were skipped, and of flaws in the runs.
	Warnings  []string
	Libraries []Outcome

	options    Options
	entries    []batchEntry // by run
	session    symbolicate.Session
	mapSession scripts.Session
}

// HoldsRuns reports whether an input is a folder, on disk or in a zip, or a zip of several profiles.
func HoldsRuns(input Input) bool {
	if input.Member != "" {
		return isZipFolder(input, nil)
	}
	info := statPath(input.Path)
	if info == nil {
		return false
	}
	members, _ := ZipProfiles(input.Path) // Any other file has none.
	return info.IsDir() || len(members) > 1
}

// ReadRuns finds the profiles in a folder or a zip, or takes a single profile as one run, and looks up
// their addresses together. The folder or zip is itself searched for symbols and source maps.
//
// It shows each profile to inspect, one at a time and in any order; inspect must not keep it.
// Options.Progress counts runs. A run that cannot be read fails the whole set, with a *FileError.
func ReadRuns(ctx context.Context, input Input, options Options, inspect func(Input, *model.Profile)) (*RunSet, error) {
	var zips zipCache
	defer zips.close()
	var plan batchPlan
	plan.add(input, &zips)
	progress := options.Progress
	s := &RunSet{Input: input, options: optionsForRuns(input, options)}
	plan.jobs = s.keepOneFormat(plan.jobs, &zips)
	plan.jobs = append(plan.jobs, failedRuns(plan.jobs, plan.empty)...)
	entries := make([]batchEntry, len(plan.jobs))
	var pool libraryPool
	var mu sync.Mutex
	done := 0
	err := inParallel(ctx, len(entries), func(ctx context.Context, i int) error {
		profile, err := s.readFirst(ctx, &plan.jobs[i], &entries[i], &zips)
		mu.Lock()
		defer mu.Unlock()
		if profile != nil {
			inspect(plan.jobs[i].Input, profile)
			entries[i].libs = s.addLibraries(&pool, plan.jobs[i].Input, profile)
		}
		done++
		if progress != nil {
			progress(int64(done), int64(len(entries)))
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	s.keepRuns(plan.jobs, entries)
	if len(s.Runs) == 0 {
		return nil, &FileError{input.String(), errors.New("it holds no profile")}
	}
	return s, s.symbolicate(ctx, &pool)
}

func optionsForRuns(input Input, options Options) Options {
	options.Progress = nil
	options.KeepStream = false
	paths := options.Symbols.Paths
	if HoldsRuns(input) {
		paths = append(slices.Clone(paths), input.String())
	}
	options.Symbols.Paths = absolutePaths(paths)
	if options.Settings != nil {
		options.Symbols.Paths = union(options.Symbols.Paths, options.Settings.Get().SymbolFolders)
	}
	return options
}

// inParallel has one worker for each core, which bounds the profiles in memory. It stops at the first error.
func inParallel(ctx context.Context, count int, work func(context.Context, int) error) error {
	workers, workCtx := errgroup.WithContext(ctx)
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i := 0; i < count && workCtx.Err() == nil; i++ {
		workers.Go(crash.Catching(func() error { return work(workCtx, i) }))
	}
	return cmp.Or(workers.Wait(), ctx.Err())
}

// readFirst returns neither a profile nor an error for some other JSON file that lies among the runs.
func (s *RunSet) readFirst(ctx context.Context, job *Job, entry *batchEntry, zips *zipCache) (*model.Profile, error) {
	if job.Err != nil {
		return nil, job.Err
	}
	entry.source = newSource(job.Input, zips, &s.session)
	defer entry.source.close()
	profile, err := entry.source.read(ctx, s.options)
	job.Skipped = job.found && errors.Is(err, gecko.ErrNotProfile) && entry.source.isOtherJSON()
	switch {
	case job.Skipped:
		return nil, nil
	case err != nil:
		return nil, err
	case entry.source.file == nil:
		entry.profile = profile // A pipe cannot be read again.
	case holdsStackBytes(profile):
		entry.profile = profile // It is far smaller than its file, and unwinding it is not worth doing twice.
	}
	job.Warnings = profile.Warnings
	return profile, nil
}

func (s *RunSet) addLibraries(pool *libraryPool, run Input, profile *model.Profile) []*pooledLib {
	if s.options.NoSymbols {
		return nil
	}
	fixes := make([]symbolicate.Fix, len(profile.Libs))
	if s.options.Settings != nil {
		saved := s.options.Settings.Get()
		for id := range fixes {
			fixes[id] = recallFix(&saved, profile, &profile.Libs[id])
		}
	}
	applyNamedFixes(profile, s.options.Fixes, fixes)
	return pool.add(profile, fixes, run.dir())
}

func (s *RunSet) keepRuns(jobs []Job, entries []batchEntry) {
	for i, job := range jobs {
		for _, warning := range job.Warnings {
			s.Warnings = append(s.Warnings, job.Input.String()+": "+warning)
		}
		switch {
		case !job.Skipped:
			s.Runs = append(s.Runs, job.Input)
			s.entries = append(s.entries, entries[i])
		case load.NamedLikeProfile(job.Input.Name()):
			s.Warnings = append(s.Warnings, job.Input.String()+" was skipped, because it is not a profile")
		}
	}
}

func (s *RunSet) symbolicate(ctx context.Context, pool *libraryPool) error {
	requests := pool.requests()
	onResult := func(request int, result *symbolicate.Result) {
		pool.libs[request].names = result.Names
		s.Libraries = append(s.Libraries, Outcome{requests[request].Lib, result})
	}
	return crash.Catch(func() error {
		return s.session.Run(ctx, s.options.Symbols, requests, nil, onResult)
	})
}

// Each reads every run again, and hands it to visit with its names and with the state of its scripts.
// It calls visit from several goroutines. An error from visit is blamed on its run.
func (s *RunSet) Each(
	ctx context.Context, visit func(run int, named *analysis.Analyzer, scripts []Script) error,
) error {
	var zips zipCache
	defer zips.close()
	return inParallel(ctx, len(s.Runs), func(ctx context.Context, run int) error {
		entry := s.entries[run]
		profile, err := s.readAgain(ctx, entry, &zips)
		if err != nil {
			return err
		}
		named, err := nameScripts(ctx, &s.mapSession, profile, s.options)
		if err != nil {
			return err
		}
		names := model.Names{Libs: entry.symbolsFor(profile), Scripts: namesOf(named)}
		if err := visit(run, analysis.New(profile, nil).WithNames(names), named); err != nil {
			return &FileError{s.Runs[run].String(), err}
		}
		return nil
	})
}

func (s *RunSet) readAgain(ctx context.Context, entry batchEntry, zips *zipCache) (*model.Profile, error) {
	if entry.profile != nil {
		return entry.profile, nil
	}
	// This is a copy, because calls of Each may overlap.
	again := *entry.source
	again.zips = zips
	return again.readAgain(ctx, s.options)
}
