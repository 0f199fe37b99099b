package report

import (
	"slices"

	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/analysis/marker"
)

// Contents is a set of the kinds of data that a profile may hold.
// The window leaves out each view and filter that needs a kind which the profile lacks.
type Contents uint16

// The kinds of data.
const (
	// HasStacks is set if some sample or allocation has a stack.
	HasStacks Contents = 1 << iota
	// HasTimes is set if the file says when its samples were taken.
	HasTimes
	// HasDurations is set if some thread is weighed in time.
	HasDurations
	HasMarkers
	// HasRequests is also set for a page load without any request.
	HasRequests
	HasScripts
	// HasFiles is set if some code is known to be in a library or a script.
	HasFiles
	// HasAddresses is set if some frame is an address, which may have no name or hold inlined calls.
	HasAddresses
	HasIdleTime
	// HasWaits is set if some thread waited inside a task.
	HasWaits
	// HasHealth is set if there is something to say of how the stacks were taken.
	HasHealth
)

// Include reports whether all the kinds in a set are there.
func (c Contents) Include(needed Contents) bool { return c&needed == needed }

// ContentsOf may read every sample, so it belongs on a worker.
func ContentsOf(analyzer *analysis.Analyzer, markers *marker.Index) Contents {
	p := analyzer.Profile()
	var contents Contents
	add := func(kinds Contents, applies bool) {
		if applies {
			contents |= kinds
		}
	}
	add(HasTimes, !p.Meta.NoTimes)
	add(HasStacks, len(Sources(p)) > 1)
	for index, summary := range analyzer.Threads() {
		thread := &p.Threads[index]
		add(HasStacks, summary.Samples > 0)
		add(HasDurations, thread.Samples.Unit.IsTime() && !p.Meta.AxisInBytes)
		add(HasMarkers, thread.Markers.Len() > 0 || len(analysis.Jank(&thread.Samples)) > 0)
		add(HasRequests, markers.HasRequests(index))
		add(HasIdleTime, summary.CPU.IdleMs > 0)
		add(HasWaits, summary.CPU.BlockedMs > 0)
	}
	add(HasRequests, !contents.Include(HasRequests) && hasPageLoad(p, markers))
	for i := range p.Funcs {
		function := &p.Funcs[i]
		add(HasScripts, function.Kind == model.Script)
		add(HasFiles, function.Kind == model.Script && function.File != "")
		add(HasAddresses, function.Kind == model.Unnamed)
	}
	for i := range p.Libs {
		add(HasFiles, p.Libs[i].Name != "") // Folded stacks put their functions in a library without a name.
		add(HasFiles|HasAddresses, len(p.Libs[i].Addresses) > 0)
	}

	// Of Firefox's stacks, Health can at least say which feature would add the native ones.
	hasStacksToJudge := !p.Meta.IsImported() || p.Meta.StackWalk || contents.Include(HasAddresses)
	add(HasHealth, contents.Include(HasStacks) && (hasStacksToJudge || hasLags(analyzer)))
	return contents
}

func hasPageLoad(p *model.Profile, markers *marker.Index) bool {
	for index := range p.Threads {
		// Looking for milestones pairs all of a thread's markers, so only the threads that may have one are asked.
		mayHaveOne := slices.Contains(p.Threads[index].Markers.Strings, "DocumentLoad")
		if mayHaveOne && len(markers.Milestones(index)) > 0 {
			return true
		}
	}
	return false
}

func hasLags(analyzer *analysis.Analyzer) bool {
	for index := range analyzer.Profile().Threads {
		if len(analyzer.Lags(index)) > 0 {
			return true
		}
	}
	return false
}
