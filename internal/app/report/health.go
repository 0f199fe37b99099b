package report

import (
	"slices"
	"strings"

	"tokay/app"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/symbolicate"
)

// Stacks sorts some samples by how far the unwinder got.
type Stacks struct {
	// Counts are the samples' weights.
	Counts analysis.StackCounts
	// Shares are parts of all the samples that were examined, so stacks that cannot be judged
	// lower the complete share. They add up to 1, or are all 0.
	Shares analysis.StackCounts
}

// Health lays out an app.Health, whose Summary and Advice give the verdict in sentences.
type Health struct {
	Stacks
	// Threads are those that have a native frame.
	Threads []ThreadHealth
	// Ends are the places in which stacks stop short, the worst first.
	Ends []StackEnd
	// Libraries are the sampled ones, in the same order.
	Libraries []LibraryHealth
	// Unmeasured counts the libraries among them for which no binary is at hand.
	Unmeasured int
}

// ThreadHealth is one thread's part in a Health.
type ThreadHealth struct {
	Index int
	Stacks
}

// StackEnd counts the stacks that stop short in one library.
type StackEnd struct {
	Library string
	// Judged is false if the library's file is not at hand, so that the stacks may yet be complete.
	Judged bool
	// Reason says why the unwinding stopped, if Tokay unwound the stacks itself. A library has an end for each reason.
	Reason StopReason
	// Share is Weight as a part of all the samples that were examined.
	Weight, Share float64
	// Frames selects these samples, as a query's EndsAt.
	Frames []model.FrameID
}

// StopReason spells a model.Stop.
type StopReason struct {
	// Key is for programs, and never changes.
	Key   string
	Words string
}

var stopReasons = map[model.Stop]StopReason{
	model.StopNotUnwound:  {"not-unwound", "not unwound yet"},
	model.StopNoFile:      {"no-file", "no file"},
	model.StopNoTable:     {"no-table", "no unwind table"},
	model.StopStackBytes:  {"stack-bytes", "too few stack bytes saved"},
	model.StopBadTable:    {"bad-table", "its unwind table leads to no caller"},
	model.StopUnknownCode: {"unknown-code", "called from code in no file"},
}

// StopReasonOf is empty for a stack that is whole, or that Tokay did not unwind.
func StopReasonOf(stop model.Stop) StopReason { return stopReasons[stop] }

// LibraryHealth is one library's part in a Health.
type LibraryHealth struct {
	*app.LibraryHealth
	// CutShort is the weight of the stacks that end here and are not known to be complete.
	CutShort float64
	// Coverage has one entry for each of UnwindTables.
	Coverage []Coverage
}

// Coverage is how much of a library's code one kind of unwind table describes.
type Coverage struct {
	Bytes uint64
	Share float64
}

var unwindTables = []struct {
	title   string
	covered func(*symbolicate.Health) uint64
}{
	{".eh_frame", func(h *symbolicate.Health) uint64 { return h.EHFrame }},
	{".debug_frame", func(h *symbolicate.Health) uint64 { return h.DebugFrame }},
	{".ARM.exidx", func(h *symbolicate.Health) uint64 { return h.ExIdx }},
	{".pdata", func(h *symbolicate.Health) uint64 { return h.PData }},
	{"Compact", func(h *symbolicate.Health) uint64 { return h.Compact }},
}

// UnwindTables returns the titles of the kinds of unwind table.
func UnwindTables() []string {
	var titles []string
	for _, table := range unwindTables {
		titles = append(titles, table.title)
	}
	return titles
}

// HealthOf works out the figures of what Document.Health found.
func HealthOf(found *app.Health) *Health {
	health := &Health{Stacks: stacksOf(found.StackCounts)}
	for index, counts := range found.Threads {
		if counts != (analysis.StackCounts{}) {
			health.Threads = append(health.Threads, ThreadHealth{Index: index, Stacks: stacksOf(counts)})
		}
	}
	for i := range found.Libraries {
		lib := &found.Libraries[i]
		health.addEndsOf(lib)
		health.Libraries = append(health.Libraries, libraryHealthOf(lib))
		if lib.TextBytes == 0 {
			health.Unmeasured++
		}
	}
	return health
}

// LibraryAdvice returns each piece of advice once, after the names of the libraries that it is for.
func (h *Health) LibraryAdvice() []string {
	var pieces []string
	names := map[string][]string{}
	for _, lib := range h.Libraries {
		for _, advice := range lib.Advice {
			if names[advice] == nil {
				pieces = append(pieces, advice)
			}
			names[advice] = append(names[advice], lib.Name)
		}
	}
	for i, advice := range pieces {
		pieces[i] = strings.Join(names[advice], ", ") + ": " + advice
	}
	return pieces
}

// TablesInUse returns the positions among UnwindTables of the kinds that some library has.
func (h *Health) TablesInUse() []int {
	var kinds []int
	for kind := range unwindTables {
		if slices.ContainsFunc(h.Libraries, func(lib LibraryHealth) bool { return lib.Coverage[kind].Bytes > 0 }) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

// ThreadsCutShort lists the threads that have a stack which is not known to be complete.
func (h *Health) ThreadsCutShort() []int {
	var threads []int
	for _, thread := range h.Threads {
		if thread.Counts.Broken+thread.Counts.Unknown > 0 {
			threads = append(threads, thread.Index)
		}
	}
	return threads
}

func stacksOf(counts analysis.StackCounts) Stacks {
	return Stacks{Counts: counts, Shares: app.Shares(counts)}
}

func (h *Health) addEndsOf(lib *app.LibraryHealth) {
	broken := StackEnd{Library: lib.Name, Judged: true, Weight: lib.Broken, Frames: lib.BrokenAt}
	for _, stop := range lib.Stops {
		reason := StopReasonOf(stop.Reason)
		h.addEnd(StackEnd{Library: lib.Name, Judged: true, Reason: reason, Weight: stop.Weight, Frames: stop.Frames})
		broken.Weight -= stop.Weight
		broken.Frames = slices.DeleteFunc(slices.Clone(broken.Frames), func(frame model.FrameID) bool {
			_, hasReason := slices.BinarySearch(stop.Frames, frame)
			return hasReason
		})
	}
	if len(broken.Frames) > 0 {
		h.addEnd(broken)
	}
	h.addEnd(StackEnd{Library: lib.Name, Weight: lib.Unknown, Frames: lib.UnknownAt})
}

func (h *Health) addEnd(end StackEnd) {
	if end.Weight == 0 {
		return
	}
	end.Share = Share(end.Weight, h.Counts.Complete+h.Counts.Broken+h.Counts.Unknown)
	h.Ends = append(h.Ends, end)
}

func libraryHealthOf(found *app.LibraryHealth) LibraryHealth {
	lib := LibraryHealth{LibraryHealth: found, CutShort: found.Broken + found.Unknown}
	for _, table := range unwindTables {
		covered := table.covered(found.Health)
		share := Share(float64(covered), float64(found.TextBytes))
		lib.Coverage = append(lib.Coverage, Coverage{Bytes: covered, Share: share})
	}
	return lib
}

// WorstLags returns those to list of some lags that come worst first, and a sentence about the others or else "".
func WorstLags[Lag any](lags []Lag) (listed []Lag, others string) {
	const mostListed = 8
	if len(lags) <= mostListed {
		return lags, ""
	}
	return lags[:mostListed], "It fell behind in " + Counted(len(lags)-mostListed, "more stretch", "more stretches") + "."
}
