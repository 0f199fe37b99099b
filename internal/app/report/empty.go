package report

import (
	"context"
	"strings"

	"tokay/internal/searchterm"
	"tokay/model"
	"tokay/model/analysis"
)

// emptyRules is tried from the top, and the first row that applies gives the reason. TERMS stands for the search.
var emptyRules = []struct {
	applies func(*analysis.Query) bool
	reason  string
}{
	{
		func(q *analysis.Query) bool { return q.Search != "" },
		"No sample matches “TERMS”.",
	},
	{
		func(q *analysis.Query) bool { return q.Implementation == analysis.JSFrames },
		"No JavaScript ran here. Choose All frames, or another thread or range.",
	},
	{
		func(q *analysis.Query) bool { return q.CPU == analysis.Waiting },
		"No waiting was recorded here. Choose All time, or another thread or range.",
	},
	{
		func(q *analysis.Query) bool { return q.CPU == analysis.Running },
		"Nothing ran here. Choose All time, or another thread or range.",
	},
	{
		func(q *analysis.Query) bool { return q.Tab != 0 },
		"No sample here ran for the chosen tab. Choose All tabs, or another thread or range.",
	},
	{
		func(q *analysis.Query) bool { return q.Source == analysis.RetainedAllocations },
		"Nothing that was allocated here is left at the end of the range. Choose another thread or range.",
	},
	{
		func(q *analysis.Query) bool { return q.Source == analysis.FreedAllocations },
		"Nothing that was allocated here was freed by the end of the range. Choose another thread or a longer range.",
	},
	{
		isNarrowed,
		"No sample is left in this range or after these steps. The breadcrumbs lead back.",
	},
	{
		func(q *analysis.Query) bool { return q.Source != analysis.Timing },
		"No allocations of this kind were recorded on this thread.",
	},
	{
		func(q *analysis.Query) bool { return q.NoIdle },
		"The thread was idle all the time, and idle samples are hidden.",
	},
	{
		func(q *analysis.Query) bool { return q.Implementation == analysis.NativeFrames },
		"No native frames were recorded on this thread.",
	},
}

func isNarrowed(q *analysis.Query) bool {
	hasSteps := len(q.Transforms) > 0 || q.During != nil || q.EndsAt != nil || q.Library != nil
	return hasSteps || q.Range != analysis.Range{}
}

// WhyEmpty gives the likeliest reason that a query's view has no samples.
func WhyEmpty(p *model.Profile, query analysis.Query) string {
	if len(p.Threads) == 0 {
		return "This profile has no threads."
	}
	bad := BadSearch(query.Search)
	if bad != "" {
		return bad
	}
	for _, rule := range emptyRules {
		if rule.applies(&query) {
			return strings.Replace(rule.reason, "TERMS", query.Search, 1)
		}
	}
	return "No samples were recorded on this thread."
}

// BadSearch says what is wrong with a regular expression in a search that has found nothing. It is empty if none is.
func BadSearch(search string) string {
	bad := searchterm.Check(search)
	if bad == nil {
		return ""
	}
	return bad.Error() + "."
}

// SearchLostToTransforms reports whether a query's view is empty because its transforms, which come first,
// have removed the frames that its search looks for. Call it only for a view that is empty.
func SearchLostToTransforms(ctx context.Context, analyzer *analysis.Analyzer, query analysis.Query) (bool, error) {
	if query.Search == "" || len(query.Transforms) == 0 {
		return false, nil
	}
	onlySearch := query
	onlySearch.Transforms = nil
	onlyTransforms := query
	onlyTransforms.Search = ""
	for _, half := range []analysis.Query{onlySearch, onlyTransforms} {
		view, err := analyzer.View(ctx, half)
		if err != nil || view.Empty() {
			return false, err
		}
	}
	return true, nil
}
