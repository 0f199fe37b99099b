package report

import "tokay/model/analysis"

// filterPhrases says what each filter leaves in, for a reader who cannot see the controls that set it.
var filterPhrases = []struct {
	applies func(*analysis.Query) bool
	phrase  string
}{
	{func(q *analysis.Query) bool { return q.Source == analysis.JSAllocations }, "JavaScript allocations"},
	{func(q *analysis.Query) bool { return q.Source == analysis.NativeAllocations }, "native allocations"},
	{func(q *analysis.Query) bool { return q.Source == analysis.NativeDeallocations }, "native deallocations"},
	{func(q *analysis.Query) bool { return q.Source == analysis.RetainedAllocations }, "retained memory"},
	{func(q *analysis.Query) bool { return q.Source == analysis.FreedAllocations }, "freed memory, where allocated"},
	{func(q *analysis.Query) bool { return q.Tab != 0 }, "one tab"},
	{func(q *analysis.Query) bool { return q.During != nil }, "only inside some markers"},
	{func(q *analysis.Query) bool { return q.EndsAt != nil }, "only stacks that stop short"},
	{func(q *analysis.Query) bool { return q.NoIdle }, "without idle time"},
	{func(q *analysis.Query) bool { return q.CPU == analysis.Running }, "only while running"},
	{func(q *analysis.Query) bool { return q.CPU == analysis.Waiting }, "only while waiting"},
	{func(q *analysis.Query) bool { return q.Implementation == analysis.JSFrames }, "JavaScript frames"},
	{func(q *analysis.Query) bool { return q.Implementation == analysis.NativeFrames }, "native frames"},
	{func(q *analysis.Query) bool { return q.OwnCode }, "own code"},
	{func(q *analysis.Query) bool { return q.Library != nil }, "the frames of one library"},
	{func(q *analysis.Query) bool { return q.NoInlines }, "without inlined calls"},
}

// DescribeFilters returns a phrase for each filter of a query that leaves something out.
// The phrases hold no text from the profile, so they leave out its threads, search and transforms.
func DescribeFilters(query analysis.Query) []string {
	var phrases []string
	for _, each := range filterPhrases {
		if each.applies(&query) {
			phrases = append(phrases, each.phrase)
		}
	}
	return phrases
}
