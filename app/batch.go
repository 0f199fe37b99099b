package app

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"tokay/internal/crash"
	"tokay/internal/symbolicate/scripts"
	"tokay/model"
	"tokay/model/export"
	"tokay/model/gecko"
	"tokay/symbolicate"
)

const (
	// keptBytes is how much memory may hold profiles between the passes to save reading them twice.
	keptBytes = 256 << 20
	// batchWorkers bounds how many more are in memory at once. It does not follow the number
	// of cores, because each worker also waits for the disk.
	batchWorkers = 4
)

// Batch symbolicates and exports many profiles, reading each library once for all of them.
// A first pass gathers the addresses, and a second writes the names.
type Batch struct {
	Jobs    []Job // from PlanBatch; Run fills in the outcomes
	Options Options
	// Export chooses what to write of one profile. It is called from several goroutines.
	Export func(*model.Profile) (export.Options, error)
	// Progress, unless nil, is told of each step of each stage, one call at a time.
	Progress func(stage string, done, total int)

	mu         sync.Mutex
	pool       libraryPool
	session    symbolicate.Session
	mapSession scripts.Session
	entries    []batchEntry // by job
	kept       atomic.Int64
	inputs     inputFiles // filled in between the passes
	dictionary func() *export.Dictionary
}

// batchEntry is what the first pass leaves for the second.
type batchEntry struct {
	source  *source
	profile *model.Profile // nil if it must be read again
	libs    []*pooledLib   // by LibID; nil for those that need no work
}

// symbolsFor picks the names of the entry's profile out of the pool.
func (e *batchEntry) symbolsFor(profile *model.Profile) model.Symbols {
	symbols := make(model.Symbols, len(profile.Libs))
	for id, pooled := range e.libs {
		if pooled != nil {
			symbols[id] = pooled.namesFor(&profile.Libs[id])
		}
	}
	return symbols
}

// Outcome is what became of one library.
type Outcome struct {
	Lib    *model.Lib
	Result *symbolicate.Result
}

// Run keeps each profile's failure in its Job. It fails as a whole only if ctx ends, or if a bug in
// Tokay stops work that the profiles share.
func (b *Batch) Run(ctx context.Context) ([]Outcome, error) {
	var zips zipCache
	defer zips.close()
	b.entries = make([]batchEntry, len(b.Jobs))
	for i := range b.entries {
		b.entries[i].source = newSource(b.Jobs[i].Input, &zips, &b.session)
		defer b.entries[i].source.close()
	}
	if err := b.eachJob(ctx, "Reading", b.gather); err != nil {
		return nil, err
	}
	libraries, err := b.symbolicate(ctx)
	if err != nil {
		return nil, err
	}
	b.inputs = b.listInputs(libraries)
	b.dictionary = sync.OnceValue(b.pool.dictionary)
	if err := b.eachJob(ctx, "Writing", b.write); err != nil {
		return nil, err
	}
	return libraries, ctx.Err()
}

func (b *Batch) symbolicate(ctx context.Context) ([]Outcome, error) {
	requests := b.pool.requests()
	libraries := make([]Outcome, 0, len(requests))
	onResult := func(request int, result *symbolicate.Result) {
		b.pool.libs[request].names = result.Names
		libraries = append(libraries, Outcome{requests[request].Lib, result})
		b.showProgress("Symbolicating", len(libraries), len(requests))
	}
	err := crash.Catch(func() error {
		return b.session.Run(ctx, b.Options.Symbols, requests, nil, onResult)
	})
	return libraries, err
}

func (b *Batch) listInputs(libraries []Outcome) inputFiles {
	inputs := profilesOf(b.Jobs)
	inputs.addSymbolOptions(b.Options)
	for _, library := range libraries {
		inputs.addResult(library.Result)
	}
	return inputs
}

func (b *Batch) showProgress(stage string, done, total int) {
	if b.Progress != nil {
		b.Progress(stage, done, total)
	}
}

// eachJob takes one step for every job that has not failed. A step's error or panic is kept in its job.
func (b *Batch) eachJob(ctx context.Context, stage string, step func(context.Context, *Job, *batchEntry) error) error {
	var workers errgroup.Group
	workers.SetLimit(batchWorkers)
	done := 0
	for i := range b.Jobs {
		workers.Go(crash.Catching(func() error {
			job := &b.Jobs[i]
			if job.Err == nil && ctx.Err() == nil {
				job.Err = crash.Catch(func() error { return step(ctx, job, &b.entries[i]) })
			}
			b.mu.Lock()
			defer b.mu.Unlock()
			done++
			b.showProgress(stage, done, len(b.Jobs))
			return nil
		}))
	}
	return workers.Wait()
}

func (b *Batch) gather(ctx context.Context, job *Job, entry *batchEntry) error {
	profile, err := entry.source.read(ctx, b.Options)
	if err != nil {
		job.Skipped = job.found && errors.Is(err, gecko.ErrNotProfile) && entry.source.isOtherJSON()
		return err
	}
	job.Warnings = profile.Warnings
	size := footprint(profile)
	if b.kept.Add(size) <= keptBytes || entry.source.file == nil || holdsStackBytes(profile) {
		entry.profile = profile
	} else {
		b.kept.Add(-size)
	}
	if b.Options.NoSymbols {
		return nil
	}
	fixes := make([]symbolicate.Fix, len(profile.Libs))
	applyNamedFixes(profile, b.Options.Fixes, fixes)
	b.mu.Lock()
	defer b.mu.Unlock()
	entry.libs = b.pool.add(profile, fixes, job.Input.dir())
	return nil
}

func (b *Batch) write(ctx context.Context, job *Job, entry *batchEntry) (err error) {
	profile := entry.profile
	entry.profile = nil
	if err := b.inputs.checkPath(ctx, job.output); err != nil {
		return err
	}
	if profile == nil {
		profile, err = entry.source.readAgain(ctx, b.Options)
		if err != nil {
			return err
		}
	}
	options, err := b.Export(profile)
	if err != nil {
		return &FileError{job.Input.String(), err}
	}
	if cmp.Or(options.Format, export.Processed) == export.Processed {
		options.Dictionary = b.dictionary()
	}
	if err := os.MkdirAll(filepath.Dir(job.output), 0o777); err != nil {
		return &FileError{job.output, err}
	}
	named, err := nameScripts(ctx, &b.mapSession, profile, b.Options)
	if err != nil {
		return err
	}
	job.Warnings = slices.Concat(job.Warnings, ScriptWarnings(named))
	var maps inputFiles
	maps.addScripts(named)
	if err := maps.checkPath(ctx, job.output); err != nil {
		return err
	}
	names := model.Names{Libs: entry.symbolsFor(profile), Scripts: namesOf(named)}
	return namedProfile{entry.source, profile, names}.writeFile(ctx, job.output, options)
}

// footprint estimates the bytes that a profile holds.
func footprint(p *model.Profile) int64 {
	size := 150*len(p.Funcs) + 64*len(p.Frames) + 8*len(p.Stacks.Frame)
	for i := range p.Threads {
		t := &p.Threads[i]
		size += 32 * (len(t.Samples.Stack) + len(t.JSAllocations.Stack) + len(t.NativeAllocations.Stack))
		for row := range t.Markers.Len() {
			size += 40 + len(t.Markers.Payloads.At(row))
		}
		for _, text := range t.Markers.Strings {
			size += 16 + len(text)
		}
	}
	return int64(size)
}
