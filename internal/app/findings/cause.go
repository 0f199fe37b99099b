package findings

import (
	"cmp"
	"context"
	"slices"

	"tokay/model/analysis"
)

// incident is one time that a rule saw its problem.
type incident struct {
	// spans are in order and apart. There is at least one.
	spans []analysis.Range
	ms    float64
	count int
	// detail is a word for the rule's title, such as the type of an event.
	detail  string
	culprit culprit
}

// incidentIn returns the incident that costs the whole of one span.
func incidentIn(span analysis.Range, detail string, blamed culprit) incident {
	return incident{spans: []analysis.Range{span}, ms: span.Duration(), count: 1, detail: detail, culprit: blamed}
}

// cause is the incidents of one rule, thread and function together. Its detail is that of the worst.
type cause struct {
	incident
	rule   *rule
	thread *thread
	worst  incident
	// effects are what later rules saw of the same cause.
	effects []effect
	// effectSpans are the times, in no order, of those effects that blamed the same function.
	effectSpans []analysis.Range
	// otherThreads had the same cause, and ms and count include what they lost.
	otherThreads []int
	// variant follows the culprit's short name, if another cause's culprit shortens alike.
	variant string
	// sampled is the answer of sampledCulprit, once that has been asked.
	sampled *culprit
}

// effect sums the incidents of a rule that another rule's cause explains.
type effect struct {
	rule  *rule
	count int
	ms    float64
}

func (c *cause) addEffect(added effect) {
	for i := range c.effects {
		if c.effects[i].rule == added.rule {
			c.effects[i].count += added.count
			c.effects[i].ms += added.ms
			return
		}
	}
	c.effects = append(c.effects, added)
}

// absorb takes over what was first seen as a cause of its own.
func (c *cause) absorb(other *cause) {
	c.addEffect(effect{rule: other.rule, count: other.count, ms: other.ms})
	c.effectSpans = slices.Concat(c.effectSpans, other.spans, other.effectSpans)
	for _, e := range other.effects {
		c.addEffect(e)
	}
}

// runRules returns the thread's causes. No two of them are views of the same thing.
func (t *thread) runRules(ctx context.Context) ([]*cause, error) {
	for _, r := range rules {
		err := ctx.Err()
		if err != nil {
			return nil, err
		}
		if t.profile.Meta.NoTimes && r != &hotFunction {
			continue
		}
		for _, c := range t.groupByFunction(r, t.unexplained(r, r.find(t))) {
			isDense := r.leastPerSecond == 0 || len(bursts(c.spans, r.leastPerSecond)) > 0
			if c.ms >= r.leastMs && c.count >= r.leastCount && isDense {
				t.addCause(c)
			}
		}
	}
	return t.causes, nil
}

// explainedSpans returns the time of one kind that the causes so far account for.
func (t *thread) explainedSpans(kind timeKind) []analysis.Range {
	var spans []analysis.Range
	for _, c := range t.causes {
		if c.rule.loses == kind {
			spans = append(spans, c.spans...)
		}
	}
	return union(spans)
}

// unexplained drops the incidents of which earlier causes cover half, and counts them as effects of those.
func (t *thread) unexplained(r *rule, incidents []incident) []incident {
	if !r.yieldsToCover || len(incidents) == 0 {
		return incidents
	}
	explained := t.explainedSpans(r.loses)
	var left []incident
	for _, in := range incidents {
		covered := overlap(explained, in.spans...)
		// An incident may last no time at all, and then nothing covers it.
		if covered <= 0 || covered < totalOf(in.spans)/2 {
			left = append(left, in)
			continue
		}
		explanation := t.mainCauseOf(r, in)
		explanation.addEffect(effect{rule: r, count: in.count, ms: in.ms})
		if in.culprit.function == explanation.culprit.function {
			explanation.effectSpans = append(explanation.effectSpans, in.spans...)
		}
	}
	return left
}

// mainCauseOf returns the cause that covers most of an incident.
func (t *thread) mainCauseOf(r *rule, in incident) *cause {
	covered := func(c *cause) float64 {
		if c.rule.loses != r.loses {
			return -1
		}
		return overlap(c.spans, in.spans...)
	}
	return slices.MaxFunc(t.causes, func(a, b *cause) int { return cmp.Compare(covered(a), covered(b)) })
}

func (t *thread) groupByFunction(r *rule, incidents []incident) []*cause {
	var causes []*cause
	position := map[analysis.FuncID]int{}
	var ballots []ballot
	for _, in := range incidents {
		at, seen := position[in.culprit.function]
		if !seen {
			at = len(causes)
			position[in.culprit.function] = at
			causes = append(causes, &cause{rule: r, thread: t, worst: in})
			ballots = append(ballots, ballot{})
		}
		c := causes[at]
		c.spans = append(c.spans, in.spans...)
		c.ms += in.ms
		c.count += in.count
		if in.ms > c.worst.ms {
			c.worst = in
		}
		ballots[at].add(in.culprit, in.ms)
	}
	for i, c := range causes {
		c.spans = union(c.spans)
		c.detail = c.worst.detail
		c.culprit = ballots[i].leader(t.stacks)
	}
	return causes
}

// addCause keeps a new cause, unless it is an effect of one that blames the same function.
// It takes over such causes if they are trifles beside it.
func (t *thread) addCause(c *cause) {
	// A cause cannot explain more than ten times its own cost. A 30 ms reflow is not why a task took 5 s.
	const leastShare = 0.1
	sameFunction := func(other *cause) bool {
		return c.culprit.known() && other.culprit.function == c.culprit.function && other.rule.loses == c.rule.loses
	}
	if c.rule.yieldsToFunction {
		for _, earlier := range t.causes {
			if sameFunction(earlier) && earlier.ms >= leastShare*c.ms {
				earlier.absorb(c)
				return
			}
		}
	}
	var kept []*cause
	for _, earlier := range t.causes {
		if sameFunction(earlier) && earlier.ms < leastShare*c.ms {
			c.absorb(earlier)
		} else {
			kept = append(kept, earlier)
		}
	}
	kept = append(kept, c)
	t.causes = kept
}

// mergeThreads joins the causes that the threads of a pool share. The thread that lost most stands for all.
func mergeThreads(causes []*cause) []*cause {
	type identity struct {
		rule     *rule
		function analysis.FuncID
	}
	slices.SortStableFunc(causes, func(a, b *cause) int { return cmp.Compare(b.ms, a.ms) })
	worstOf := map[identity]*cause{}
	var merged []*cause
	for _, c := range causes {
		key := identity{c.rule, c.culprit.function}
		worst := worstOf[key]
		if worst == nil || !c.rule.acrossThreads {
			worstOf[key] = c
			merged = append(merged, c)
			continue
		}
		worst.otherThreads = append(worst.otherThreads, c.thread.id)
		if c.rule.loses == recordingTime {
			continue // One sampler serves all threads, so their losses are the same time.
		}
		worst.ms += c.ms
		worst.count += c.count
		for _, e := range c.effects {
			worst.addEffect(e)
		}
	}
	return merged
}
