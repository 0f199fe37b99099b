package findings

import (
	"context"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"tokay/internal/crash"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/analysis/marker"
)

// recording is what the rules share for all threads of a profile. It is for one goroutine.
type recording struct {
	profile  *model.Profile
	analyzer *analysis.Analyzer
	index    *marker.Index
	stacks   *stackTable
	// servesPage is set for each thread in the process of a web page.
	servesPage []bool
	isFirefox  bool
	// isTrace is set for a trace of Chrome or Node.js.
	isTrace bool
	// threadsChosen is set if the user named the threads to examine.
	threadsChosen bool
	// workWaits keeps the answers of waitsForWork, by PID and function.
	workWaits map[string]map[analysis.FuncID][]analysis.Range
}

func newRecording(analyzer *analysis.Analyzer, index *marker.Index) *recording {
	p := analyzer.Profile()
	isTrace := slices.ContainsFunc(p.Threads, hasTraceEvents)
	isFirefox := !isTrace && isOfFirefox(p)
	return &recording{
		profile:    p,
		analyzer:   analyzer,
		index:      index,
		stacks:     newStackTable(analyzer, isFirefox),
		servesPage: findPageThreads(p),
		isFirefox:  isFirefox,
		isTrace:    isTrace,
		workWaits:  map[string]map[analysis.FuncID][]analysis.Range{},
	}
}

// isOfFirefox reports whether the recorded program is Firefox. Other profilers write Gecko profiles too.
func isOfFirefox(p *model.Profile) bool {
	hasEngine := slices.ContainsFunc(p.Libs, func(lib model.Lib) bool { return isEngineLibrary(lib.Name) })
	hasContentProcess := slices.ContainsFunc(p.Threads, func(t model.Thread) bool { return t.ProcessType == "tab" })
	return hasEngine || hasContentProcess || len(p.Meta.Features) > 0
}

// threadsToExamine leaves out the browser's own threads if there is a page, because Firefox's start-up
// alone makes over twenty long tasks. It always leaves out threads that measure no time.
func (r *recording) threadsToExamine(asked []int) []int {
	if r.profile.Meta.AxisInBytes {
		return nil
	}
	hasPage := slices.Contains(r.servesPage, true)
	var examined []int
	for index := range r.profile.Threads {
		wanted := r.servesPage[index] || !hasPage
		if len(asked) > 0 {
			wanted = slices.Contains(asked, index)
		}
		if wanted && r.profile.Threads[index].Samples.Unit.IsTime() {
			examined = append(examined, index)
		}
	}
	return examined
}

// pairMarkers has the index do its slowest work for several threads at once.
// Requests are joined across processes, so they need the markers of every thread that has any.
func (r *recording) pairMarkers(ctx context.Context, threads []int) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	needsRequests := slices.ContainsFunc(threads, r.index.HasRequests)
	for index := range r.profile.Threads {
		isNeeded := slices.Contains(threads, index) || needsRequests && r.index.HasRequests(index)
		if !isNeeded {
			continue
		}
		group.Go(crash.Catching(func() error {
			if ctx.Err() == nil {
				r.index.Markers(index)
			}
			return ctx.Err()
		}))
	}
	return group.Wait()
}

// findCauses runs the rules on several threads at once, and returns their causes in the order of the threads.
func (r *recording) findCauses(ctx context.Context, threads []int) ([]*cause, error) {
	// Each worker needs a table as long as the profile's stacks.
	const mostWorkers = 4
	byThread := make([][]*cause, len(threads))
	var taken atomic.Int64
	work := func(own *recording) error {
		for {
			at := int(taken.Add(1)) - 1
			if at >= len(threads) {
				return nil
			}
			causes, err := own.thread(threads[at]).runRules(ctx)
			if err != nil {
				return err
			}
			byThread[at] = causes
		}
	}
	var group errgroup.Group
	var others []*recording
	for range min(len(threads), runtime.GOMAXPROCS(0), mostWorkers) - 1 {
		other := r.forAnotherGoroutine()
		others = append(others, other)
		group.Go(crash.Catching(func() error { return work(other) }))
	}
	group.Go(crash.Catching(func() error { return work(r) }))
	err := group.Wait()
	for _, other := range others {
		r.stacks.learnFrames(other.stacks)
	}
	return slices.Concat(byThread...), err
}

// forAnotherGoroutine returns a copy with caches of its own.
func (r *recording) forAnotherGoroutine() *recording {
	other := *r
	other.stacks = newStackTable(r.analyzer, r.isFirefox)
	other.workWaits = map[string]map[analysis.FuncID][]analysis.Range{}
	return &other
}
