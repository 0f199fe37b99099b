package findings

import (
	"cmp"

	"tokay/model"
	"tokay/model/analysis"
)

// winningShare is the part of the votes that it takes to blame a function, or one line of it.
const winningShare = 0.3

// nobody stands for the function of a culprit that the profile does not show.
const nobody analysis.FuncID = model.None

// culprit is the code that is to blame for some time.
type culprit struct {
	// call is the busiest call of the function, on its busiest line.
	call
	// ms is the time that voted for the function, and lineMs the part of it that was spent on that line.
	ms, lineMs float64
}

var noCulprit = culprit{call: call{function: nobody}}

func (c culprit) known() bool { return c.function != nobody }

// suspect returns the call that a stack votes for, which is its innermost one of the user's code.
func (t *thread) suspect(stack model.StackID) (call, bool) {
	leastRank := ownCode
	if t.isFirefox && !t.isPage {
		leastRank = engineCode
	}
	facts := t.stacks.facts(stack)
	if facts.rank < leastRank {
		return noCulprit.call, false
	}
	return t.stacks.callAt(facts.suspect, stack), true
}

// blameStack returns the culprit for some time that one stack has caused.
func (t *thread) blameStack(stack model.StackID, ms float64) culprit {
	suspect, ok := t.suspect(stack)
	if !ok {
		return noCulprit
	}
	return culprit{call: suspect, ms: ms, lineMs: ms}
}

// blame lets the samples in some spans vote.
func (t *thread) blame(spans ...analysis.Range) culprit {
	return t.blameAmong(spans, func(*sample) bool { return true })
}

// blameAmong is blame for only those samples that pass a test.
func (t *thread) blameAmong(spans []analysis.Range, votes func(*sample) bool) culprit {
	var b ballot
	for s := range t.samples(spans...) {
		if votes(s) {
			b.add(t.blameStack(s.stack, s.ms), s.ms)
		}
	}
	return b.winner(t.stacks)
}

// ballot adds up votes for calls.
type ballot struct {
	totalMs float64
	// votes has one entry for each call, in the order first seen, so that ties always end alike.
	votes    []culprit
	position map[call]int
}

// add counts some time, of which a culprit may answer for a part.
func (b *ballot) add(vote culprit, ms float64) {
	b.totalMs += ms
	if !vote.known() {
		return
	}
	at, seen := b.position[vote.call]
	if seen {
		b.votes[at].ms += vote.ms
		b.votes[at].lineMs += vote.lineMs
		return
	}
	if b.position == nil {
		b.position = map[call]int{}
	}
	b.position[vote.call] = len(b.votes)
	b.votes = append(b.votes, vote)
}

// winner returns the function with the most votes, if it has its winningShare.
func (b *ballot) winner(stacks *stackTable) culprit {
	leader := b.leader(stacks)
	if leader.ms < winningShare*b.totalMs {
		return noCulprit
	}
	return leader
}

// leader returns the function with the most votes, however few they are.
func (b *ballot) leader(stacks *stackTable) culprit {
	leader := noCulprit
	byFunction := map[analysis.FuncID]float64{}
	for _, vote := range b.votes {
		byFunction[vote.function] += vote.ms
		if byFunction[vote.function] > leader.ms {
			leader.function = vote.function
			leader.ms = byFunction[vote.function]
		}
	}

	byLine := map[model.ScriptPlace]float64{}
	busiestOnLine := map[model.ScriptPlace]culprit{}
	for _, vote := range b.votes {
		if vote.function != leader.function {
			continue
		}
		line := stacks.place(vote.call)
		line.Column = 0
		byLine[line] += vote.lineMs
		if vote.ms >= busiestOnLine[line].ms {
			busiestOnLine[line] = vote
		}
		if byLine[line] >= leader.lineMs {
			leader.call = busiestOnLine[line].call
			leader.lineMs = byLine[line]
		}
	}
	return leader
}

// sampledCulprit returns a cause's culprit as the samples in its spans show it, if any do. The cause's own may be
// from a marker's stack, which is in no call tree and has no lines for compiled scripts.
// The cause must be complete, because the answer is kept.
func (c *cause) sampledCulprit() culprit {
	if c.sampled == nil {
		sampled := c.thread.blameAmong(c.spans, func(s *sample) bool {
			suspect, ok := c.thread.suspect(s.stack)
			return ok && suspect.function == c.culprit.function
		})
		c.sampled = &sampled
	}
	return *c.sampled
}

// placeOf returns the first hot line that some views of one culprit show, or else the start of its function.
func (t *thread) placeOf(views ...culprit) model.ScriptPlace {
	function := t.stacks.functions.At(views[0].function)
	start := model.ScriptPlace{File: function.File, Line: function.Line, Column: function.Column}
	for _, view := range views {
		if !view.known() {
			continue
		}
		hot := t.stacks.place(view.call)
		// A bundler can put code of another file into a function.
		inFunction := function.Kind != model.Script || hot.File == function.File
		// Firefox gives a frame its function's own position if it knows no better.
		isKnown := hot.Line > 0 && hot != start
		if isKnown && inFunction && view.lineMs >= winningShare*view.ms {
			return hot
		}
		start.File = cmp.Or(start.File, hot.File)
	}
	return start
}

// runsOf returns an incident for each unbroken run of samples that pass a test and have one suspect.
func (t *thread) runsOf(counts func(*sample) bool) []incident {
	var runs []incident
	inRun := false
	for s := range t.samples(allTime) {
		if !counts(s) {
			inRun = false
			continue
		}
		vote := t.blameStack(s.stack, s.ms)
		if !inRun || runs[len(runs)-1].culprit.function != vote.function {
			runs = append(runs, incident{count: 1, culprit: noCulprit})
			runs[len(runs)-1].culprit.call = vote.call
		}
		inRun = true
		run := &runs[len(runs)-1]
		run.spans = extend(run.spans, s.Range)
		run.ms += s.ms
		run.culprit.ms += vote.ms
		if vote.stack == run.culprit.stack {
			run.culprit.lineMs += vote.ms
		}
	}
	return runs
}
