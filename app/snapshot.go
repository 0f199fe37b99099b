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
	// Analyzer answers queries under these Symbols, and caches each stage of its work. It is
	// the same pointer until the names change, and until then no view needs computing again.
	Analyzer  *analysis.Analyzer
	Libraries []Library // by LibID
	Folders   []string  // in the order searched

	// Done of Total libraries have been symbolicated. Both are 0 when nothing is under way.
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
	d.snapshot = &Snapshot{
		Profile: d.Profile, Symbols: d.analyzer.Symbols(), Libraries: libraries, Folders: d.folders,
		Done: d.total - d.pending(), Total: d.total,
		Undo: lastAction(d.undo), Redo: lastAction(d.redo),
		Analyzer: d.analyzer, Failure: d.failure,
	}
	return d.snapshot
}

func lastAction(steps []edit) string {
	if len(steps) == 0 {
		return ""
	}
	return steps[len(steps)-1].action
}
