package app

import (
	"tokay/model"
	"tokay/model/analysis"
	"tokay/symbolicate"
)

// State says whether a library's Result is up to date.
type State uint8

// The states of a library.
const (
	Settled   State = iota
	Pending         // it waits for, or is in, symbolication
	Cancelled       // its symbolication was stopped
)

// Library is what a Snapshot knows of one library.
type Library struct {
	// Result is never nil. Unless the State is Settled, it is the one from before.
	*symbolicate.Result
	Fix   symbolicate.Fix
	State State
	// Progress has a Stage once the work on a Pending library has begun.
	Progress symbolicate.Progress
	// Failure, unless nil, is the bug in Tokay that stopped the work. The State is then Cancelled.
	Failure error

	download *servers // nil unless the user has asked for one
}

// Snapshot is a Document at one moment. It never changes.
type Snapshot struct {
	Profile *model.Profile
	Symbols model.Symbols
	// Scripts holds the names that source maps give. It is nil if they give none.
	Scripts *model.ScriptNames
	// Analyzer answers queries under these names, and caches each stage of its work. It is
	// the same pointer until the names change, and until then no view needs computing again.
	Analyzer  *analysis.Analyzer
	Libraries []Library // by LibID
	// ScriptStates holds the scripts by ScriptID. The browser's own are not among them.
	ScriptStates []Script
	Folders      []string // in the order searched

	// Done of Total libraries have been symbolicated. All the scripts count as one more.
	// Both are 0 when nothing is under way.
	Done, Total int
	// Undo and Redo name the action that each would act on, such as "Use Anyway", or are empty.
	Undo, Redo string
	// Failure, unless nil, is a bug in Tokay that stopped some background work. It is never a fault of
	// the user's files. It stays until every library is set to work again, as by Rescan.
	Failure error
}

// Snapshot returns the present state: the same pointer until something changes.
func (d *Document) Snapshot() *Snapshot {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.snapshot != nil {
		return d.snapshot
	}
	libraries := make([]Library, len(d.libs))
	for id := range d.libs {
		libraries[id] = d.libs[id].Library
	}
	scriptStates := make([]Script, len(d.scripts))
	for id := range d.scripts {
		scriptStates[id] = d.scripts[id].Script
	}
	d.snapshot = &Snapshot{
		Scripts: d.analyzer.Names().Scripts, ScriptStates: scriptStates,
		Profile: d.Profile, Symbols: d.analyzer.Symbols(), Libraries: libraries, Folders: d.folders,
		Done: d.total - d.pending(), Total: d.total,
		Undo: lastAction(d.undo), Redo: lastAction(d.redo),
		Analyzer: d.analyzer, Failure: d.failure,
	}
	return d.snapshot
}

// Names returns the names of the libraries and the scripts together.
func (s *Snapshot) Names() model.Names { return model.Names{Libs: s.Symbols, Scripts: s.Scripts} }

func lastAction(steps []edit) string {
	if len(steps) == 0 {
		return ""
	}
	return steps[len(steps)-1].action
}
