package findings

import (
	"iter"
	"slices"

	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/analysis/marker"
)

// thread is one thread as the rules see it.
type thread struct {
	*recording
	*model.Thread
	id      int
	isPage  bool
	times   *model.SampleTimes
	use     func(row int) (model.CategoryID, model.SampleTime, float64)
	markers []marker.Marker
	// causes are those that the rules so far have found.
	causes []*cause
}

func (r *recording) thread(id int) *thread {
	return &thread{
		recording: r,
		Thread:    &r.profile.Threads[id],
		id:        id,
		isPage:    r.servesPage[id],
		times:     r.analyzer.SampleTimes(id),
		use:       r.analyzer.SampleUse(id),
		markers:   r.index.Markers(id),
	}
}

// measuresWaits reports whether a thread's recording tells a wait inside a task from running.
func (r *recording) measuresWaits(id int) bool {
	return r.analyzer.CPUEvidence(id) > model.IdleCategory
}

// hasSwitchEvents reports whether the scheduler told when a thread waited, and why.
func (r *recording) hasSwitchEvents(id int) bool {
	return r.analyzer.CPUEvidence(id) == model.SwitchEvents
}

// subject names the thread in a sentence.
func (t *thread) subject() string {
	if t.isPage && t.IsMain {
		return "the page"
	}
	return "the thread"
}

// intervals returns the markers of some names whose start and end were both recorded, in order of start.
func (t *thread) intervals(names ...string) []marker.Marker {
	var found []marker.Marker
	for i := range t.markers {
		m := &t.markers[i]
		if !m.Instant && !m.Incomplete && slices.Contains(names, m.Name) {
			found = append(found, *m)
		}
	}
	return found
}

// sample is the part of a sample that lies in some span.
type sample struct {
	analysis.Range
	stackFacts
	stack    model.StackID
	category model.CategoryID
	// ms is the part's duration, and running says how much of it the thread spent working.
	ms, running float64
}

// waits reports whether the thread used next to no CPU during the sample.
func (s *sample) waits() bool { return s.running < 0.1*s.ms }

// samples returns the parts of the thread's samples that lie in some spans. The sample is valid until the next one.
func (t *thread) samples(spans ...analysis.Range) iter.Seq[*sample] {
	return func(yield func(*sample) bool) {
		var s sample
		for _, span := range spans {
			first, after := t.times.Rows(span.Start, span.End)
			for row := first; row < after; row++ {
				hasPart := t.readSample(&s, row, span)
				if hasPart && !yield(&s) {
					return
				}
			}
		}
	}
}

// readSample fills in the part of a row that lies in a span, and reports whether there is one.
func (t *thread) readSample(s *sample, row int, span analysis.Range) bool {
	category, time, running := t.use(row)
	s.Start = max(time.Start, span.Start)
	s.End = min(time.End, span.End)
	s.stack = t.Samples.Stack[row]
	if s.stack == model.None || s.End <= s.Start || time.Ms <= 0 {
		return false
	}
	length := time.End - time.Start
	s.ms = time.Ms * s.Duration() / length
	s.running = s.ms * running / length
	if t.profile.Categories[category].Idle() {
		s.running = 0
	}
	s.category = category
	s.stackFacts = t.stacks.facts(s.stack)
	return true
}

// sampledMs returns the time of those samples in some spans that pass a test.
func (t *thread) sampledMs(spans []analysis.Range, counts func(*sample) bool) float64 {
	ms := 0.0
	for s := range t.samples(spans...) {
		if counts(s) {
			ms += s.ms
		}
	}
	return ms
}

// runningMs returns for how long the thread worked in some spans. Time without samples counts as work,
// so that a marker is believed unless the samples speak against it.
func (t *thread) runningMs(spans ...analysis.Range) float64 {
	running := totalOf(spans)
	for s := range t.samples(spans...) {
		running -= s.ms - s.running
	}
	return max(0, running)
}

// isPageWork reports whether a page asked for what a sample does. A page's process also starts up,
// shuts down and runs the browser's scripts, which the page's author cannot help.
func (t *thread) isPageWork(s *sample) bool {
	switch {
	case s.traits.has(pageScript | extensionScript):
		return true
	case s.traits.has(browserScript):
		return false
	}
	category := t.profile.Categories[s.category].Name
	return category == "Layout" || category == "JavaScript"
}

// concernsUser reports whether the time in some spans is the user's business. On a page's thread,
// most of it must be the page's work. All else is examined only if the user wants it.
func (t *thread) concernsUser(spans ...analysis.Range) bool {
	if !t.isPage {
		return true
	}
	all := t.sampledMs(spans, func(*sample) bool { return true })
	return t.sampledMs(spans, t.isPageWork) >= all/2
}
