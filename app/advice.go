package app

import (
	"fmt"
	"slices"

	"tokay/internal/model/importing"
	"tokay/internal/model/perfdata"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/symbolicate"
)

// This file holds the sentences of a Health. They are here, and not in package report, because they are
// fields of that exported type.

const (
	// healthyShare allows for the few samples that any unwinder loses, in a prologue or a stub.
	healthyShare = 0.9
	// notableShare is how many of the stacks must end in a library for it to be blamed.
	notableShare = 0.01
	// poorCoverage is the share of code below which unwind tables count as missing.
	poorCoverage = 0.5
	// strayShare is how many return addresses may follow no call: signal handlers leave a few.
	strayShare = 0.05
)

// Shares splits the samples that have native frames into three parts of 1, or three zeros.
func Shares(c analysis.StackCounts) analysis.StackCounts { return sharesOf(c, c) }

func sharesOf(part, whole analysis.StackCounts) analysis.StackCounts {
	all := whole.Complete + whole.Broken + whole.Unknown
	if all == 0 {
		return analysis.StackCounts{}
	}
	return analysis.StackCounts{Complete: part.Complete / all, Broken: part.Broken / all, Unknown: part.Unknown / all}
}

func summarize(counts analysis.StackCounts) string {
	share := Shares(counts)
	if share == (analysis.StackCounts{}) {
		return "No sample has a native frame that an unwinder found, so there is nothing to judge."
	}
	return firstThatApplies([]verdictRow{
		{
			share.Complete >= healthyShare,
			fmt.Sprintf("These stacks can be trusted: %.1f%% reach their thread's entry point.", 100*share.Complete),
		},
		{
			share.Broken > 1-healthyShare,
			fmt.Sprintf("%.1f%% of these stacks stop short of their thread's entry point, "+
				"so callers' totals are too low. Self times still hold.", 100*share.Broken),
		},
		{
			true,
			fmt.Sprintf("%.1f%% of these stacks cannot be judged, "+
				"because they end in a library whose file is not at hand.", 100*share.Unknown),
		},
	})
}

// verdictRow is one case of a verdict.
type verdictRow struct {
	applies  bool
	sentence string
}

// firstThatApplies is empty if no row applies.
func firstThatApplies(rows []verdictRow) string {
	for _, row := range rows {
		if row.applies {
			return row.sentence
		}
	}
	return ""
}

func adviseOnRecording(p *model.Profile) (advice []string) {
	advice = importing.Warnings(p)
	switch {
	case !p.Meta.StackWalk && p.Meta.Format == perfdata.Format:
		advice = append(advice, "perf recorded no callers: record again with --call-graph dwarf.")
	case p.Meta.IsImported(): // The stackwalk feature is Firefox's.
	// Other tools record neither the flag nor the features, and yet walk the stack.
	case !p.Meta.StackWalk && (len(p.Meta.Features) > 0 || !hasNativeCallers(p)):
		advice = append(advice, "This profile was recorded without the stackwalk feature, "+
			"so it has no native callers: record again with it.")
	}
	if p.Meta.NamedInFirefox {
		advice = append(advice, "Native frames were named inside Firefox (MOZ_PROFILER_SYMBOLICATE), "+
			"which may have used the nearest export: record again without it.")
	}
	return advice
}

func hasNativeCallers(p *model.Profile) bool {
	isCaller := func(address model.Address) bool { return address.Return || address.SteppedBack }
	return slices.ContainsFunc(p.Libs, func(lib model.Lib) bool {
		return lib.HasNamedFuncs || slices.ContainsFunc(lib.Addresses, isCaller)
	})
}

func adviseOnLibrary(
	p *model.Profile, lib *LibraryHealth, result *symbolicate.Result, all analysis.StackCounts,
) []string {
	// The rest guesses at reasons, and the unwinder's own are known.
	if p.Meta.StackBytes > 0 {
		return adviseOnStops(p, lib, result, all)
	}
	if p.Meta.Format == perfdata.Format {
		return adviseOnFramePointers(p, lib, all)
	}
	share := sharesOf(lib.StackCounts, all)
	advice := []string{adviseOnTables(lib.Health, result, share.Broken >= notableShare), adviseOnReturns(lib.Evidence)}
	if share.Unknown >= notableShare {
		advice = append(advice, "Stacks end here, and without its binary nothing tells whether that is a thread's "+
			"entry point: add its symbols.")
	}
	return without(advice, "")
}

// adviseOnFramePointers is for the callers that perf found itself, which it does without unwind tables.
func adviseOnFramePointers(p *model.Profile, lib *LibraryHealth, all analysis.StackCounts) []string {
	share := sharesOf(lib.StackCounts, all)
	if !p.Meta.StackWalk || share.Broken+share.Unknown < notableShare {
		return nil
	}
	return []string{"Stacks end here. perf followed frame pointers, which this code or its caller may not keep: " +
		"record with --call-graph dwarf, or build with -fno-omit-frame-pointer."}
}

func adviseOnTables(h *symbolicate.Health, result *symbolicate.Result, breaksStacks bool) string {
	text := float64(max(h.TextBytes, 1))
	// These are the tables that are in memory while the program runs.
	loaded := float64(min(h.EHFrame+h.ExIdx+h.PData+h.Compact, h.TextBytes)) / text
	isPE := slices.ContainsFunc(result.Candidates, func(c symbolicate.Candidate) bool {
		return c.InUse() && c.Format == "PE"
	})
	return firstThatApplies([]verdictRow{
		{
			h.HasCode && loaded < poorCoverage && float64(h.DebugFrame)/text >= poorCoverage,
			"Its unwind tables are only in .debug_frame, which packaging strips: " +
				"build with -fasynchronous-unwind-tables.",
		},
		{
			breaksStacks && !h.HasCode,
			"Stacks break here. Add its binary to see whether it lacks unwind tables.",
		},
		{
			breaksStacks && isPE && result.Arch == "x86",
			"Stacks break here, and 32-bit Windows code has no unwind tables: build with frame pointers (/Oy-).",
		},
		{
			breaksStacks && loaded < poorCoverage,
			fmt.Sprintf("Unwind tables cover only %.0f%% of its code: "+
				"build with -fasynchronous-unwind-tables.", 100*loaded),
		},
		{
			breaksStacks,
			fmt.Sprintf("Stacks break here although unwind tables cover %.0f%% of its code. Look at what calls it: "+
				"JIT code, assembly without unwind directives, or a stack deeper than the profiler keeps.", 100*loaded),
		},
	})
}

func adviseOnReturns(evidence symbolicate.Evidence) string {
	stray := evidence.Returns - evidence.AfterCall
	finding := fmt.Sprintf("%d of its %d return addresses follow no call", stray, evidence.Returns)
	return firstThatApplies([]verdictRow{
		{
			evidence.Contradicts(),
			finding + ": the file is another build, or needs an offset.",
		},
		{
			stray > 1 && float64(stray) > strayShare*float64(evidence.Returns),
			finding + ", so the unwinder guessed those callers by scanning the stack.",
		},
	})
}
