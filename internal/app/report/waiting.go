package report

import (
	"fmt"
	"strings"

	"tokay/model"
	"tokay/model/analysis"
)

// cpuEvidence has, for each kind of evidence, its word in JSON and the phrase that names it in a sentence.
var cpuEvidence = [...]struct{ word, phrase string }{
	model.NoCPUEvidence: {"none", "nothing, so all counts as running"},
	model.IdleCategory:  {"idle-category", "the idle category alone, so a wait inside a task counts as running"},
	model.CPUCycles:     {"cpu-cycles", "CPU cycles, which give only an estimate"},
	model.CPUTime:       {"cpu-time", "the CPU time of each sample, and includes waiting for a free CPU"},
	model.SwitchEvents:  {"switch-events", "the scheduler's switch events"},
}

// CPUEvidenceWord names a kind of evidence for programs.
func CPUEvidenceWord(evidence model.CPUEvidence) string { return cpuEvidence[evidence].word }

// DescribeCPUEvidence says what running and waiting were told apart by, given the distinct kinds of
// evidence of some threads. It is empty if there are no threads.
func DescribeCPUEvidence(kinds []model.CPUEvidence) string {
	if len(kinds) == 1 && kinds[0] == model.NoCPUEvidence {
		return "The recording does not tell waiting from running, so all counts as running."
	}
	var phrases []string
	for _, kind := range kinds {
		phrases = append(phrases, cpuEvidence[kind].phrase)
	}
	if len(phrases) == 0 {
		return ""
	}
	return "Waiting is judged by " + strings.Join(phrases, "; on other threads, by ") + "."
}

// The names of the parts of an analysis.CPUSplit.
const (
	RunningName = "Running"
	BlockedName = "Waiting"
	IdleName    = "Idle"
)

// IdleNote says how much of a view is not work, and names the flag that drops it. A view without idle
// samples gets the share of its waiting instead. The note is empty if there is little of either.
func IdleNote(view *analysis.View, query analysis.Query) string {
	const notableIdle, notableWaiting = 0.0005, 0.05
	if !view.Timed() {
		return ""
	}
	idleMs := view.IdleMs()
	if isPart(idleMs, view.TotalMs(), notableIdle) {
		return describePart(view, idleMs, "idle") + "; --no-idle leaves it out."
	}
	if query.CPU != analysis.AnyCPUState {
		return ""
	}
	waitingMs := view.Waiting().TotalMs()
	if isPart(waitingMs, view.TotalMs(), notableWaiting) {
		return describePart(view, waitingMs, "waiting") + "; --cpu on leaves it out."
	}
	return ""
}

// isPart reports whether a time is at least a given share of a whole. In a profile of differences it may exceed it.
func isPart(part, whole, leastShare float64) bool {
	return whole > 0 && part >= leastShare*whole && part <= whole
}

func describePart(view *analysis.View, ms float64, what string) string {
	return fmt.Sprintf("%s of the total (%s of %s) is %s",
		Percent(ms/view.TotalMs()), Duration(ms), Duration(view.TotalMs()), what)
}

// DescribeMeanwhile introduces the list of what ran during some waits, or says why there is none.
func DescribeMeanwhile(meanwhile analysis.Meanwhile) string {
	if len(meanwhile.Waits) == 0 {
		return "None of these samples was waiting."
	}
	waits := fmt.Sprintf("During %s of %s", Counted(len(meanwhile.Waits), "wait", "waits"), Duration(meanwhile.Ms))
	if len(meanwhile.Waits) > 1 {
		waits += " in all"
	}
	if len(meanwhile.Threads) == 0 {
		return waits + ", no other recorded thread ran."
	}
	return waits + ", these threads ran."
}
