package findings

import (
	"cmp"
	"context"
	"slices"

	"tokay/internal/app/report"
	"tokay/internal/app/viewstate"
	"tokay/internal/model/metafields"
	"tokay/model"
	"tokay/model/analysis"
)

// FirstView returns the state in which a profile opens: on the threads that it asks for or else on WorkThread,
// with their idle time set aside. The filter stays off where it would leave out nothing, or everything.
// FirstView runs no rule, and needs no names.
func FirstView(ctx context.Context, analyzer *analysis.Analyzer) (viewstate.State, error) {
	thread := WorkThread(analyzer)
	whole := viewstate.New(thread)
	if thread == model.None {
		return whole, nil
	}
	if analyzer.Profile().Meta.NoTimes {
		// Its threads are labels more often than threads, and there is no timeline to show that others exist.
		omitted := analyzer.OmittedThreads(analysis.Query{})
		all := report.ThreadsOf(analyzer.Profile(), analysis.Query{})
		whole.Filters.Threads = slices.DeleteFunc(all, func(index int) bool { return slices.Contains(omitted, index) })
		return whole, nil
	}
	whole.Filters.Threads = firstThreads(analyzer, thread)
	withoutIdle := whole
	withoutIdle.Filters.NoIdle = true
	work, err := analyzer.View(ctx, withoutIdle.Query())
	if err != nil {
		return whole, err
	}
	weight := 0.0
	for _, selected := range whole.Filters.Threads {
		weight += analyzer.Threads()[selected].Weight
	}
	if work.Empty() || work.Total() == weight {
		return whole, nil
	}
	return withoutIdle, nil
}

// MainView is the call tree, unless the profile has markers and no stacks.
func MainView(contents report.Contents) viewstate.ViewID {
	if contents.Include(report.HasMarkers) && !contents.Include(report.HasStacks) {
		return viewstate.Markers
	}
	return viewstate.CallTree
}

// firstThreads follows a profile that names its first threads. One that names only the visible threads
// opens on the usual thread if that is among them, and otherwise on the busiest of them.
func firstThreads(analyzer *analysis.Analyzer, usual int) []int {
	profile := analyzer.Profile()
	selected := metafields.SelectedThreads(profile)
	if len(selected) > 0 {
		// Threads whose samples have different units cannot be shown together.
		unit := profile.Threads[selected[0]].Samples.Unit
		return slices.DeleteFunc(selected, func(thread int) bool { return profile.Threads[thread].Samples.Unit != unit })
	}
	visible := metafields.VisibleThreads(profile)
	if len(visible) == 0 || slices.Contains(visible, usual) {
		return []int{usual}
	}
	summaries := analyzer.Threads()
	busiest := slices.MaxFunc(visible, func(a, b int) int { return cmp.Compare(summaries[a].Busy, summaries[b].Busy) })
	return []int{busiest}
}
