package report

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/analysis/marker"
)

// PageLoad sums up one navigation, from its start to its last milestone.
type PageLoad struct {
	URL string
	// Thread is the page's main thread.
	Thread int
	analysis.Range
	// FirstByte is how long the document's response took to begin, or 0 if that was not recorded.
	FirstByte  float64
	Milestones []marker.Milestone
	// Requests are those of the page's process that began during the load, in order of start.
	Requests []RequestRow
	// Work is the running time of the main thread, the largest category first. SampledMs is the time that its
	// samples cover, which is less than the load's if the process was started for the page.
	Work      []CategoryWork
	SampledMs float64
	// Freezes are the long tasks and the jank of the main thread, the longest first.
	Freezes []Freeze
}

// CategoryWork is the running time in one category.
type CategoryWork struct {
	Category string
	Ms       float64
}

// Freeze is a time in which a page could not respond.
type Freeze struct {
	analysis.Range
	// Function is the script function that took most of it, or "". Only the longest few freezes are asked.
	// A name from a forced source map ends in model.ForcedSuffix.
	Function string
}

// NoPageLoads says why a profile may have no page load.
const NoPageLoads = "No page load was recorded here. " +
	"Start the recording before the page loads, and end it after the page has been painted."

// listedOfEach is how many requests and freezes a summary names.
const listedOfEach = 5

// PageLoads returns, in order of start, the loads in a query's processes and tab that touch its range.
func PageLoads(
	ctx context.Context, analyzer *analysis.Analyzer, index *marker.Index, query analysis.Query,
) ([]PageLoad, error) {
	p := analyzer.Profile()
	var loads []PageLoad
	for _, thread := range mainThreadsOf(p, query) {
		for _, load := range groupMilestones(thread, index.Milestones(thread)) {
			inRange := query.Range == (analysis.Range{}) || load.Start < query.Range.End && load.End >= query.Range.Start
			if !inRange || !isPageOfTab(p, load.URL, query.Tab) {
				continue
			}
			load.addRequests(index)
			load.addWork(analyzer)
			err := load.addFreezes(ctx, analyzer, index)
			if err != nil {
				return nil, err
			}
			loads = append(loads, load)
		}
	}
	slices.SortStableFunc(loads, func(a, b PageLoad) int { return cmp.Compare(a.Start, b.Start) })
	return loads, ctx.Err()
}

func mainThreadsOf(p *model.Profile, query analysis.Query) []int {
	processes := map[string]bool{}
	for _, thread := range ThreadsOf(p, query) {
		processes[p.Threads[thread].PID] = true
	}
	var mainThreads []int
	for thread := range p.Threads {
		if p.Threads[thread].IsMain && processes[p.Threads[thread].PID] {
			mainThreads = append(mainThreads, thread)
		}
	}
	return mainThreads
}

func isPageOfTab(p *model.Profile, url string, tab uint64) bool {
	isThatPage := func(page model.Page) bool { return page.TabID == tab && page.URL == url }
	return tab == 0 || slices.ContainsFunc(p.Pages, isThatPage)
}

// groupMilestones makes one load of the milestones of each page and navigation.
func groupMilestones(thread int, milestones []marker.Milestone) []PageLoad {
	const sameStartMs = 1
	var loads []PageLoad
	latestOfPage := map[string]int{}
	for _, milestone := range milestones {
		if milestone.SinceNavigation <= 0 {
			continue
		}
		start := milestone.Time - milestone.SinceNavigation
		at, isKnown := latestOfPage[milestone.Page]
		if !isKnown || math.Abs(loads[at].Start-start) > sameStartMs {
			at = len(loads)
			latestOfPage[milestone.Page] = at
			loads = append(loads, PageLoad{URL: milestone.Page, Thread: thread, Range: analysis.Range{Start: start}})
		}
		loads[at].Milestones = append(loads[at].Milestones, milestone)
		loads[at].End = milestone.Time
	}
	return loads
}

func (l *PageLoad) addRequests(index *marker.Index) {
	for _, row := range Requests(index, analysis.Query{Threads: []int{l.Thread}, Range: l.Range}, "") {
		// The document's own request can begin a moment before its navigation.
		if row.Start >= l.Start || row.URL == l.URL {
			l.Requests = append(l.Requests, row)
		}
	}
	// Only the parent process may have recorded the document's request.
	for _, row := range Requests(index, analysis.Query{Range: l.Range}, "") {
		if row.URL != l.URL {
			continue
		}
		for _, phase := range index.Phases(row.Marker) {
			// A response after the first milestone is not the document's, but that of a later request for its URL.
			isInTime := phase.End > l.Start && phase.End <= l.Milestones[0].Time
			if phase.Name == "Request and wait for response" && isInTime {
				l.FirstByte = phase.End - l.Start
				return
			}
		}
	}
}

func (l *PageLoad) addWork(analyzer *analysis.Analyzer) {
	categories := analyzer.Profile().Categories
	byCategory := make([]float64, len(categories))
	use := analyzer.SampleUse(l.Thread)
	first, after := analyzer.SampleTimes(l.Thread).Rows(l.Start, l.End)
	for row := first; row < after; row++ {
		category, time, running := use(row)
		inside := min(time.End, l.End) - max(time.Start, l.Start)
		if inside > 0 && category != model.None {
			l.SampledMs += inside
			byCategory[category] += running * inside / (time.End - time.Start)
		}
	}
	for id, ms := range byCategory {
		if ms > 0 && !categories[id].Idle() {
			l.Work = append(l.Work, CategoryWork{categories[id].Name, ms})
		}
	}
	slices.SortStableFunc(l.Work, func(a, b CategoryWork) int { return cmp.Compare(b.Ms, a.Ms) })
}

func (l *PageLoad) addFreezes(ctx context.Context, analyzer *analysis.Analyzer, index *marker.Index) error {
	var delays []marker.Marker
	for _, m := range marker.Within(index.Markers(l.Thread), l.Start, l.End) {
		if m.Name == "LongTask" || m.Name == "Jank" {
			delays = append(delays, m)
		}
	}
	for _, span := range marker.Covered(delays) {
		inside := analysis.Range{Start: max(span.Start, l.Start), End: min(span.End, l.End)}
		if inside.Duration() > 0 {
			l.Freezes = append(l.Freezes, Freeze{Range: inside})
		}
	}
	slices.SortStableFunc(l.Freezes, func(a, b Freeze) int { return cmp.Compare(b.Duration(), a.Duration()) })
	for i := range min(listedOfEach, len(l.Freezes)) {
		err := l.Freezes[i].findFunction(ctx, analyzer, l.Thread)
		if err != nil {
			return err
		}
	}
	return nil
}

func (f *Freeze) findFunction(ctx context.Context, analyzer *analysis.Analyzer, thread int) error {
	query := analysis.Query{Threads: []int{thread}, Range: f.Range, Implementation: analysis.JSFrames}
	view, err := analyzer.View(ctx, query)
	if err != nil {
		return err
	}
	functions, err := view.FunctionList(ctx)
	for _, row := range functions {
		if row.Function.Kind != model.Script || row.SelfMs <= f.Duration()/2 {
			continue
		}
		f.Function = row.Function.Name
		if row.Function.Forced {
			f.Function += model.ForcedSuffix
		}
	}
	return err
}

// RunningMs returns for how long the main thread ran during the load.
func (l *PageLoad) RunningMs() float64 {
	total := 0.0
	for _, work := range l.Work {
		total += work.Ms
	}
	return total
}

// FrozenMs returns for how long the page could not respond during the load.
func (l *PageLoad) FrozenMs() float64 {
	total := 0.0
	for _, freeze := range l.Freezes {
		total += freeze.Duration()
	}
	return total
}

// Title names the page.
func (l *PageLoad) Title() string { return cmp.Or(l.URL, "A page whose URL was not recorded") }

// Subtitle says where and when the page loaded.
func (l *PageLoad) Subtitle(p *model.Profile) string {
	began := "began at " + Moment(p, l.Start)
	if l.Start < p.Meta.Start {
		began = "began " + Duration(p.Meta.Start-l.Start) + " before the recording"
	}
	return Joined(ThreadsLabel(p, []int{l.Thread}), began, "took "+Duration(l.Duration()))
}

// Sections words the load. Each has at least one fact.
func (l *PageLoad) Sections(p *model.Profile) []Section {
	return []Section{
		{"Since the navigation began", l.milestoneFacts()},
		{"Requests", l.requestFacts()},
		{"Main thread", l.workFacts()},
		{"Long tasks and jank", l.freezeFacts(p)},
	}
}

func (l *PageLoad) milestoneFacts() []Fact {
	var facts []Fact
	if l.FirstByte > 0 {
		facts = append(facts, Fact{"First byte", Duration(l.FirstByte)})
	}
	for _, milestone := range l.Milestones {
		facts = append(facts, Fact{StyleOf(milestone).Title, Duration(milestone.SinceNavigation)})
	}
	for _, kind := range []marker.MilestoneKind{marker.FirstContentfulPaint, marker.LargestContentfulPaint, marker.Load} {
		if !slices.ContainsFunc(l.Milestones, func(m marker.Milestone) bool { return m.Kind == kind }) {
			facts = append(facts, Fact{milestoneStyles[kind].Title, "not recorded"})
		}
	}
	return facts
}

func (l *PageLoad) requestFacts() []Fact {
	facts := []Fact{{"In all", SummarizeRequests(l.Requests)}}
	byType := map[string][]RequestRow{}
	for _, row := range l.Requests {
		name := cmp.Or(row.Type, "unknown type")
		byType[name] = append(byType[name], row)
	}
	for _, name := range slices.Sorted(maps.Keys(byType)) {
		facts = append(facts, Fact{name, SummarizeRequests(byType[name])})
	}
	label := "Slowest"
	slowest := slices.Clone(l.Requests)
	slices.SortStableFunc(slowest, func(a, b RequestRow) int { return cmp.Compare(b.Duration(), a.Duration()) })
	for _, row := range slowest[:min(listedOfEach, len(slowest))] {
		facts = append(facts, Fact{label, Joined(row.DurationText(Duration), row.URL)})
		label = ""
	}
	return facts
}

func (l *PageLoad) workFacts() []Fact {
	if l.SampledMs == 0 {
		return []Fact{{"Running", "unknown, because the thread has no samples in this time"}}
	}
	facts := []Fact{{"Running", Duration(l.RunningMs()) + " of the " + Duration(l.SampledMs) + " that were sampled"}}
	for _, work := range l.Work {
		facts = append(facts, Fact{work.Category, Joined(Duration(work.Ms), Percent(Share(work.Ms, l.RunningMs())))})
	}
	return facts
}

func (l *PageLoad) freezeFacts(p *model.Profile) []Fact {
	if len(l.Freezes) == 0 {
		return []Fact{{"In all", "none recorded"}}
	}
	facts := []Fact{{"In all", Duration(l.FrozenMs()) + " in " + Counted(len(l.Freezes), "stretch", "stretches")}}
	for _, freeze := range l.Freezes[:min(listedOfEach, len(l.Freezes))] {
		text := Duration(freeze.Duration())
		if freeze.Function != "" {
			text += ", mostly in " + freeze.Function
		}
		facts = append(facts, Fact{"At " + Moment(p, freeze.Start), text})
	}
	return facts
}
