package app

import (
	"fmt"

	"tokay/model"
	"tokay/model/analysis"
	"tokay/symbolicate"
)

// mostStackBytes is the most that perf can save of a stack.
const mostStackBytes = 65528

// adviseOnStops says, for each reason why Tokay's own unwinding stopped in a library, what to do about it.
// Rare reasons are left to the table of Health, since any unwinder loses a few stacks.
func adviseOnStops(p *model.Profile, lib *LibraryHealth, result *symbolicate.Result, all analysis.StackCounts) []string {
	var advice []string
	for _, stop := range lib.Stops {
		share := stop.Weight / (all.Complete + all.Broken + all.Unknown)
		if share < notableShare || stop.Reason == model.StopNotUnwound {
			continue
		}
		finding := fmt.Sprintf("%.1f%% of the stacks stop here, because ", 100*share)
		advice = append(advice, finding+explainStop(p, stop.Reason, result))
	}
	return advice
}

func explainStop(p *model.Profile, reason model.Stop, result *symbolicate.Result) string {
	switch reason {
	case model.StopNoFile:
		return explainMissingBinary(p, result)
	case model.StopNoTable:
		return "no unwind table covers this code and it keeps no frame pointer: add its debug file, " +
			"which may hold .debug_frame, or build it with -fasynchronous-unwind-tables."
	case model.StopStackBytes:
		return explainStackBytes(p.Meta.StackBytes)
	case model.StopUnknownCode:
		return "it was called from code in no file, such as JIT code, that keeps no frame pointer: " +
			"make the runtime keep frame pointers."
	}
	if result.Status == symbolicate.Unverified {
		return "its unwind table leads to no caller. The recording has no build ID for it, so the file may be " +
			"another build: add the one that ran, or record again with --buildid-mmap."
	}
	return "its unwind table is damaged or leads to no caller, as in assembly with wrong .cfi directives " +
		"or on the stack of a coroutine."
}

func explainMissingBinary(p *model.Profile, result *symbolicate.Result) string {
	cause := firstThatApplies([]verdictRow{
		{result.Status == symbolicate.Forced, "the chosen file is another build, which is never used to unwind"},
		{result.Status == symbolicate.Mismatch, "only other builds of its binary were found"},
		{result.Status.NeedsAttention() || result.File == "", "its binary was not found"},
		{true, "its binary was not found, and its symbol file is not enough to unwind"},
	})
	if !holdsStackBytes(p) {
		return cause + " when this file was exported: open the recording itself with that binary."
	}
	return cause + ". Add the build that ran, by a drop on the window or with --symbols, and they are unwound again."
}

func explainStackBytes(saved int) string {
	cause := fmt.Sprintf("too few stack bytes were saved (at most %d of each stack)", saved)
	if saved >= mostStackBytes {
		return cause + ", and perf can save no more: build with frame pointers and record with --call-graph fp."
	}
	const growth = 4
	return fmt.Sprintf("%s: record again with --call-graph dwarf,%d.", cause, min(growth*saved, mostStackBytes))
}

// adviseOnUnwinding tells of stacks that have not been unwound at all.
func adviseOnUnwinding(libs []analysis.LibEnds) []string {
	for _, lib := range libs {
		for _, stop := range lib.Stops {
			if stop.Reason == model.StopNotUnwound {
				return []string{"The saved stack bytes have not been unwound, so these stacks have no callers yet. " +
					"That takes a search for the binaries, which --no-symbols turns off."}
			}
		}
	}
	return nil
}
