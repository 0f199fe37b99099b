package findings

import (
	"fmt"
	"iter"
	"slices"

	"tokay/internal/app/report"
	"tokay/model/analysis"
)

// hotFunction finds a function that takes much of a thread's running time, where no other rule explains it.
var hotFunction = rule{
	name:           "hot-function",
	find:           findHotFunctions,
	leastPerSecond: 50,
	title: func(c *cause) string {
		if len(c.otherThreads) > 0 {
			return fmt.Sprintf("%s ran for %s.", c.who(""), c.cost())
		}
		if c.thread.mayCountWaits() {
			return fmt.Sprintf("%s took %s, which is %s of the thread's time.", c.who(""), c.cost(), c.detail)
		}
		return fmt.Sprintf("%s ran for %s, which is %s of the thread's running time.", c.who(""), c.cost(), c.detail)
	},
	advice:           "Call it less often, or make it cheaper.",
	evidence:         func(c *cause) evidence { return c.inTree("While it ran", "").onlyRunning() },
	effect:           func(_ int, ms float64) string { return duration(ms) + " of other running time" },
	yieldsToFunction: true,
	acrossThreads:    true,
}

const (
	hotMs    = 100
	hotShare = 0.1
)

func findHotFunctions(t *thread) []incident {
	unexplained := t.unexplainedSamples()
	byFunction := map[analysis.FuncID]float64{}
	for s := range unexplained {
		suspect, ok := t.suspect(s.stack)
		if ok && t.isAtWork(s) {
			byFunction[suspect.function] += s.running
		}
	}
	running := 0.0
	for s := range t.samples(allTime) {
		running += s.running
	}
	var hot []analysis.FuncID
	for function, ms := range byFunction {
		if ms >= hotMs && ms >= hotShare*running {
			hot = append(hot, function)
		}
	}
	if len(hot) == 0 {
		return nil
	}
	slices.Sort(hot)

	spans := make([][]analysis.Range, len(hot))
	ballots := make([]ballot, len(hot))
	for s := range unexplained {
		vote := t.blameStack(s.stack, s.running)
		at := slices.Index(hot, vote.function)
		if at >= 0 && t.isAtWork(s) {
			spans[at] = extend(spans[at], s.Range)
			ballots[at].add(vote, s.running)
		}
	}
	var incidents []incident
	for at, function := range hot {
		if t.isPage && t.IsMain && !t.strainsPage(spans[at]) {
			continue
		}
		ms := byFunction[function]
		incidents = append(incidents, incident{
			spans:   spans[at],
			ms:      ms,
			count:   len(spans[at]),
			detail:  report.RoughPercent(ms / running),
			culprit: ballots[at].leader(t.stacks),
		})
	}
	return incidents
}

// unexplainedSamples yields those that no cause accounts for. A task that a cause has made long can hold other
// work too, so there the cause accounts only for the samples inside its own function.
func (t *thread) unexplainedSamples() iter.Seq[*sample] {
	explained := t.explainedSpans(threadTime)
	var effects []analysis.Range
	culprits := map[analysis.FuncID]bool{}
	for _, c := range t.causes {
		if c.culprit.known() {
			effects = append(effects, c.effectSpans...)
			culprits[c.culprit.function] = true
		} else {
			explained = append(explained, c.effectSpans...)
		}
	}
	effects = union(effects)
	rest := gaps(union(explained))
	isInCulprit := t.stacks.holdsAnyOf(culprits)
	return func(yield func(*sample) bool) {
		for s := range t.samples(rest...) {
			isEffect := overlap(effects, s.Range) > 0 && isInCulprit(s.stack)
			if !isEffect && !yield(s) {
				return
			}
		}
	}
}

// strainsPage reports whether the work in some spans takes hotMs of some second.
// A smooth animation may well be all that a page does, and still be cheap.
func (t *thread) strainsPage(spans []analysis.Range) bool {
	work := make([]analysis.Range, len(spans))
	for i, span := range spans {
		work[i] = analysis.Range{Start: span.Start, End: span.Start + t.runningMs(span)}
	}
	return len(bursts(work, hotMs)) > 0
}

// mayCountWaits reports whether the thread was sampled while it waited, with nothing measured to tell.
func (t *thread) mayCountWaits() bool {
	// speedscope's files do not say which clock they follow, and pprof's say it by the sample type.
	mayFollowWall := t.times.WallClock || t.profile.Meta.Format == "speedscope" || t.profile.Meta.Event == "wall"
	return mayFollowWall && !t.measuresWaits(t.id)
}

// isAtWork rules out waiting. Without readings of the CPU, only the names on the stack can tell.
func (t *thread) isAtWork(s *sample) bool {
	if s.traits.has(awaitsWork|takesLock|showsDialog) && (s.waits() || !t.measuresWaits(t.id)) {
		return false
	}
	if t.mayCountWaits() && t.stacks.endsInWait(s.stack) {
		return false
	}
	// On a busy machine a sample can last many ticks, of which the thread gets a CPU for few.
	return s.running >= 0.1*min(s.ms, t.times.Tick)
}
