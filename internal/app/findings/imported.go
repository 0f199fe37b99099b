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

// whyNothingToCheck is the summary if no thread was examined.
func whyNothingToCheck(p *model.Profile) string {
	isUntimed := func(thread model.Thread) bool { return len(thread.Samples.Stack) > 0 && !thread.Samples.Unit.IsTime() }
	untimed := slices.IndexFunc(p.Threads, isUntimed)
	if untimed < 0 || p.Meta.AxisInBytes || p.Meta.Event == "" && !p.Meta.NoTimes {
		return "There is nothing to check, because no thread has recorded any time."
	}
	summary := fmt.Sprintf("There is nothing to check, because the file counts %s and does not say how long anything took.",
		p.Threads[untimed].Samples.Unit)
	timed := slices.IndexFunc(p.Meta.Events, func(event model.Event) bool { return event.Unit.IsTime() })
	if timed >= 0 {
		return fmt.Sprintf("There is nothing to check, because the event %s counts %s. Choose the event %s, which measures time.",
			p.Meta.Event, p.Threads[untimed].Samples.Unit, p.Meta.Events[timed].Name)
	}
	return summary
}
