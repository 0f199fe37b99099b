// Package app is what the window and the commands share: an open profile with its
// background work, fixes, undo and export.
package app

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"tokay/app/settings"
	"tokay/internal/crash"
	"tokay/internal/symbolicate/scripts"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/analysis/marker"
	"tokay/symbolicate"
)

// Options say how to open a profile and where to look for its symbols.
type Options struct {
	// Salvage opens the complete threads of a profile that was cut off.
	Salvage bool
	// Event chooses among the events or sample types of an imported profile. If empty, its format chooses.
	Event string
	// NoSymbols leaves the profile as it was saved until the user adds a folder or a fix.
	NoSymbols bool
	// Symbols and Fixes come from the command line or a workspace. They outrank the Settings, and never enter them.
	Symbols symbolicate.Options
	Fixes   []NamedFix
	// Maps come from the command line too. MapHosts are the hosts that it allows source maps to be fetched from.
	Maps     []NamedMap
	MapHosts []string
	// SourcePrefixes come from a workspace, and are tried before those of the Settings.
	SourcePrefixes []settings.Prefix
	// Workspace is the absolute path of the workspace that the profile is opened from, if there is one.
	// It takes the profile's place among the recent files, and no export replaces it.
	Workspace string
	// Settings supplies and keeps folders, fixes and recent files. It may be nil.
	Settings *settings.Store
	// Progress, unless nil, is told often how much of the file has been read. The total is
	// 0 if unknown.
	Progress func(done, total int64)
	// KeepStream saves a copy of a profile that comes through a pipe, for an export.Gecko.
	KeepStream bool
	// UnwindLater lets Open return sooner for a recording whose samples hold stack bytes. Its stacks then have
	// no callers, and Document.Unwind gives a document in which they do.
	UnwindLater bool
	// OnPartial, unless nil, gets a document of the first process while Open still reads the others, if the format
	// allows that. It is called at most once, from another goroutine, and must be quick. The document looks for no
	// symbols, stores nothing and refuses to export. Its indexes are those that the whole profile will have.
	OnPartial func(*Document)
}

// Document is one open profile. All its methods may be called from any goroutine, and
// those without a context never wait for a symbol file.
type Document struct {
	Input   Input
	Profile *model.Profile
	Markers *marker.Index

	options    Options
	source     *source
	isPartial  bool
	mapSession scripts.Session
	heat       func() *analysis.Heat
	unwinding  sync.Map // of LibID to *inspection
	// recalledFixes are those that the settings gave each library, and firstFixes have the options' added.
	recalledFixes []symbolicate.Fix
	firstFixes    []symbolicate.Fix

	ctx      context.Context // ends at Close
	stop     context.CancelFunc
	changed  chan struct{} // holds one signal for any number of changes
	started  atomic.Bool
	exports  sync.WaitGroup
	demoRuns sync.WaitGroup // each has a temporary folder to remove

	mu         sync.Mutex
	folders    []string
	allowed    []string // hosts that the user agreed to contact
	libs       []library
	scripts    []script
	undo, redo []edit
	epoch      int                // counts the changes that outdate every library's result
	total      int                // libraries set to work since the document was last idle
	idle       chan struct{}      // nil while idle; closed when that time comes
	analyzer   *analysis.Analyzer // holds the present Names
	failure    error              // see Snapshot.Failure
	snapshot   *Snapshot          // nil if outdated

	hasDemoSymbols bool
	hasTakenOver   bool // so the work on its names has begun before Start
}

// Open reads a profile and no symbol file; Start does that. The error is a *FileError.
// Its cause is gecko.ErrCutOff if Options.Salvage may help, and a *gecko.ArchiveError for
// a zip of several profiles, whose Names are values for Input.Member.
func Open(ctx context.Context, input Input, options Options) (*Document, error) {
	source := newSource(input, nil, new(symbolicate.Session))
	profile, err := source.read(ctx, options)
	if err != nil {
		source.close()
		return nil, err
	}
	return newDocument(source, profile, options), nil
}

func newDocument(source *source, profile *model.Profile, options Options) *Document {
	input := source.input
	options.Progress = nil
	options.OnPartial = nil
	if input.Demo {
		addDemoSources(profile)
		options.Symbols.OnlyPaths = true
	}
	d := &Document{Input: input, Profile: profile, Markers: marker.NewIndex(profile), options: options, source: source}
	d.changed = make(chan struct{}, 1)
	d.ctx, d.stop = context.WithCancel(context.Background())
	d.heat = sync.OnceValue(func() *analysis.Heat { return analysis.MeasureHeat(profile) })
	d.analyzer = analysis.New(profile, nil)
	d.recall()
	d.listScripts()
	return d
}

// recall sets the folders and fixes from the settings and the options.
func (d *Document) recall() {
	saved := d.saved()
	if d.Input.Demo {
		saved = settings.Settings{}
	}
	d.folders = union(absolutePaths(d.options.Symbols.Paths), saved.SymbolFolders)
	fixes := make([]symbolicate.Fix, len(d.Profile.Libs))
	if len(saved.Fixes)+len(saved.ProfileFixes) > 0 {
		for id := range fixes {
			fixes[id] = recallFix(&saved, d.Profile, &d.Profile.Libs[id])
		}
	}
	d.recalledFixes = slices.Clone(fixes)
	applyNamedFixes(d.Profile, d.options.Fixes, fixes)
	d.firstFixes = fixes
	d.libs = make([]library, len(fixes))
	for id, fix := range fixes {
		d.libs[id].Library = Library{Result: symbolicate.AsSaved(&d.Profile.Libs[id]), Fix: fix}
	}
}

// SourcePrefixes returns the mappings that lead to this profile's sources, in the order to try them.
func (d *Document) SourcePrefixes() []settings.Prefix {
	return slices.Concat(d.options.SourcePrefixes, d.saved().SourcePrefixes)
}

// Start begins to symbolicate in the background, hottest library first, and adds the profile
// to the recent ones. Unless nil, onChange is called whenever there is a new Snapshot, from
// one goroutine of its own; changes during a call lead to one further call. Only the first
// Start counts.
func (d *Document) Start(onChange func()) error {
	if d.started.Swap(true) {
		return nil
	}
	if onChange != nil {
		go d.notify(onChange)
	}
	if !d.options.NoSymbols && !d.hasTakenOver {
		d.change(d.restart)
	}
	if !isRegular(d.Input.Path) {
		return nil
	}
	path := cmp.Or(d.options.Workspace, d.Input.absolute().String())
	return d.remember(func(s *settings.Settings) { s.AddRecent(path) })
}

func (d *Document) notify(onChange func()) {
	for {
		select {
		case <-d.changed:
		case <-d.ctx.Done():
		}
		if d.ctx.Err() != nil {
			return
		}
		err := crash.Catch(func() error {
			onChange()
			return nil
		})
		// A failure is itself a change. Only the first is kept, or a callback that always panics would never rest.
		if err != nil && d.Snapshot().Failure == nil {
			d.change(func() { d.failure = err })
		}
	}
}

// change runs an edit of the guarded fields and announces it.
func (d *Document) change(edit func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	edit()
	d.snapshot = nil
	if d.idle != nil && d.pending() == 0 {
		close(d.idle)
		d.idle = nil
		d.total = 0
	}
	select {
	case d.changed <- struct{}{}:
	default:
	}
}

// Wait returns the snapshot once no library or script is being worked on. It fails if ctx ends, if the
// document is closed, or with the snapshot's Failure.
func (d *Document) Wait(ctx context.Context) (*Snapshot, error) {
	d.mu.Lock()
	idle := d.idle
	d.mu.Unlock()
	if idle != nil {
		select {
		case <-idle:
		case <-ctx.Done():
		}
	}
	snapshot := d.Snapshot()
	return snapshot, cmp.Or(ctx.Err(), d.ctx.Err(), snapshot.Failure)
}

// Close ends all background work, cancels any export, and removes temporary files. Nothing
// then refers to the Document or its profile, so dropping it gives the memory back.
func (d *Document) Close() {
	d.change(func() {
		d.stop()
		d.cancelAll()
	})
	d.exports.Wait()
	d.source.close()
	d.demoRuns.Wait()
}
