package viewstate

import "tokay/model/analysis"

// ShowMeanwhile goes to the call tree of what a thread ran during another's waits. The filters and steps that
// picked out the waits would hide that, so only the zooms stay.
func (s *State) ShowMeanwhile(label string, thread int, waits []analysis.Range) {
	s.Filters = analysis.Query{
		Threads:     []int{thread},
		CPU:         analysis.Running,
		NoIdle:      true,
		NoInlines:   s.Filters.NoInlines,
		FoldUnnamed: s.Filters.FoldUnnamed,
	}
	s.removeSteps(func(step Step) bool { return step.Zoom == NoRange })
	s.Narrow(Step{Label: label, During: waits})
}
