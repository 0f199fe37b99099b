package findings

import (
	"fmt"
	"slices"

	"tokay/internal/app/report"
	"tokay/model"
)

// This file says what the rules cannot do with another profiler's file.

// uncheckedWithoutTimes is the only gap of a profile without times, since it covers all the others.
var uncheckedWithoutTimes = Unchecked{
	What: "Only hot functions were checked, because " + report.NoTimes + ".",
	How:  "Record with a profiler that does, such as Firefox's, samply or perf.",
}

// countedUnit returns what an imported file's samples weigh, if that is not time.
func countedUnit(p *model.Profile) (model.WeightUnit, bool) {
	isUntimed := func(thread model.Thread) bool { return len(thread.Samples.Stack) > 0 && !thread.Samples.Unit.IsTime() }
	untimed := slices.IndexFunc(p.Threads, isUntimed)
	if untimed < 0 || p.Meta.Event == "" && !p.Meta.NoTimes {
		return "", false
	}
	return p.Threads[untimed].Samples.Unit, true
}

// whyNothingToCheck is the summary if no thread was examined.
func whyNothingToCheck(p *model.Profile) string {
	unit, isCounted := countedUnit(p)
	if !isCounted {
		return "There is nothing to check, because no thread has recorded any time."
	}
	return fmt.Sprintf("There is nothing to check, because the profile counts %s and not time.", unit)
}

// uncheckedWithoutDurations returns the gaps of a profile in which no thread was examined.
func uncheckedWithoutDurations(p *model.Profile) []Unchecked {
	_, isCounted := countedUnit(p)
	if !isCounted {
		return nil
	}
	gap := Unchecked{
		What: "Every rule needs to know how long things took.",
		How:  "The list of functions and the flame graph show what weighs most.",
	}
	timed := slices.IndexFunc(p.Meta.Events, func(event model.Event) bool { return event.Unit.IsTime() })
	if timed >= 0 {
		gap.How = "Choose the event " + p.Meta.Events[timed].Name + ", which measures time."
	}
	return []Unchecked{gap}
}
