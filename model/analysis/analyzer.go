// Package analysis answers questions about a profile's samples: call trees, function and
// library totals, charts and stack health. Every answer is a pure function of a Profile,
// its Symbols and a Query, and everything here may be used from several goroutines.
//
// A View is made in stages. Each is cached, so an action pays only for those after it:
//
//	selection  the chosen threads' stacks, in preorder     threads and source
//	rows       one row for each inlined call               symbols
//	shape      each row's function, or none if hidden      transforms and frame filters
//	filter     the stacks that count                       search, idle
//	load       the weight and time of each sampled stack   range, CPU state
//	View       running sums of those that count            any of these
//
// No stage merges equal call paths. A Tree does that for a node when it is first opened.
package analysis

import (
	"sync"

	"tokay/model"
)

// Analyzer computes Views of one Profile under one value of Names.
type Analyzer struct {
	*recording
	symbols   model.Symbols
	scripts   *model.ScriptNames
	functions func() *Functions
	// stackEnds holds the frame by which each stack is judged to be complete or broken.
	stackEnds func() []model.FrameID
	rows      memo[*selection, *rows]
	shapes    memo[shapeKey, *shape]
}

// recording holds what does not depend on symbols, and so outlives a change of them.
type recording struct {
	profile       *model.Profile
	runs          func() *stackRuns
	categories    func() []model.CategoryID // of each stack
	subcategories func() []int16            // of each stack
	outermost     func() []model.FrameID    // each stack's outermost frame in a library
	recorded      memo[*model.ScriptNames, *recordedFuncs]
	libFuncs      []memo[*model.LibNames, *funcGroup]
	selections    memo[string, *selection]
	sampleTimes   func() []model.SampleTimes // of each thread
	cpuUse        func() []model.CPUUse      // of each thread
	tracks        []func() *Track
	libraryTracks []func() *Track
	libraryColors func() *Colors
	freeTimes     func() [][]float64 // of each thread's native allocations
	summaries     func() []ThreadSummary
}

// New returns an Analyzer. It does no work until it is asked something.
func New(p *model.Profile, symbols model.Symbols) *Analyzer {
	r := &recording{
		profile:       p,
		runs:          sync.OnceValue(func() *stackRuns { return findStackRuns(p.Stacks.Parent) }),
		categories:    sync.OnceValue(func() []model.CategoryID { return stackCategories(p) }),
		subcategories: sync.OnceValue(func() []int16 { return stackSubcategories(p) }),
		outermost:     sync.OnceValue(func() []model.FrameID { return outermostLibFrames(p) }),
		sampleTimes:   sync.OnceValue(p.SampleTimes),
		libFuncs:      make([]memo[*model.LibNames, *funcGroup], len(p.Libs)),
		tracks:        make([]func() *Track, len(p.Threads)),
	}
	r.cpuUse = sync.OnceValue(func() []model.CPUUse { return p.CPUUse(r.sampleTimes()) })
	r.summaries = sync.OnceValue(r.summarizeThreads)
	r.freeTimes = sync.OnceValue(func() [][]float64 { return findFreeTimes(p) })
	r.libraryColors = sync.OnceValue(r.newLibraryColors)
	r.libraryTracks = make([]func() *Track, len(p.Threads))
	for thread := range r.tracks {
		r.tracks[thread] = sync.OnceValue(func() *Track { return r.newTrack(thread, nil) })
		r.libraryTracks[thread] = sync.OnceValue(func() *Track { return r.newTrack(thread, r.libraryColors()) })
	}
	return r.analyzer(model.Names{Libs: symbols})
}

// WithNames returns an Analyzer of the same profile under other names. It is much
// cheaper to use than a New one, since it keeps all that the names do not affect.
func (a *Analyzer) WithNames(names model.Names) *Analyzer { return a.analyzer(names) }

// WithSymbols is WithNames for the libraries alone. The scripts keep their names.
func (a *Analyzer) WithSymbols(symbols model.Symbols) *Analyzer {
	return a.WithNames(model.Names{Libs: symbols, Scripts: a.scripts})
}

func (r *recording) analyzer(names model.Names) *Analyzer {
	a := &Analyzer{recording: r, symbols: names.Libs, scripts: names.Scripts}
	a.functions = sync.OnceValue(a.newFunctions)
	a.stackEnds = sync.OnceValue(a.findStackEnds)
	return a
}

// Profile returns the recording.
func (a *Analyzer) Profile() *model.Profile { return a.profile }

// SampleTimes returns the start and duration of each of a thread's timing samples.
func (a *Analyzer) SampleTimes(thread int) *model.SampleTimes { return &a.sampleTimes()[thread] }

// Names returns the names in force.
func (a *Analyzer) Names() model.Names { return model.Names{Libs: a.symbols, Scripts: a.scripts} }

// Symbols returns the names in force for the libraries.
func (a *Analyzer) Symbols() model.Symbols { return a.symbols }

func stackCategories(p *model.Profile) []model.CategoryID {
	categories := make([]model.CategoryID, len(p.Stacks.Frame))
	// Reading a narrow column is much quicker than reading the frames themselves.
	ofFrame := convertEach(p.Frames, func(frame model.Frame) model.CategoryID { return frame.Category })
	fallback := p.DefaultCategory()
	parents := p.Stacks.Parent
	inherited := fallback
	for stack, frame := range p.Stacks.Frame {
		switch parent := parents[stack]; parent {
		case model.StackID(stack - 1): // Most stacks follow their parent, whose category is still at hand.
		case none:
			inherited = fallback
		default:
			inherited = categories[parent]
		}
		own := ofFrame[frame]
		if own != none {
			inherited = own
		}
		categories[stack] = inherited
	}
	return categories
}
