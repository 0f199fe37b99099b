package scripts

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tokay/symbolicate"
)

// result settles which of the trials gives the names, and words the outcome.
func (s *search) result() *Result {
	result := AsSaved(s.Profile, s.Script)
	if len(s.bundles) > 0 {
		result.bundle = s.bundles[0].file
	}
	for _, l := range s.listings {
		if l.problem != "" {
			result.Problems = append(result.Problems, l.problem)
		}
	}
	used := s.chosenTrial(result)
	if used == nil {
		used = s.bestTrial()
	}
	if used != nil {
		s.use(used, result)
	} else if result.Names == nil {
		s.explainAbsence(result)
	}
	for _, t := range s.trials {
		switch {
		case t.fits() && result.File == s.Chosen && s.Chosen != "":
			t.Verdict = symbolicate.NotChosen
		case t.fits():
			t.Verdict = symbolicate.Spare
		}
		result.Candidates = append(result.Candidates, t.Candidate)
	}
	return result
}

// chosenTrial returns the user's choice, or nil if there is none that can be read.
func (s *search) chosenTrial(result *Result) *trial {
	if s.Chosen == "" {
		return nil
	}
	reason := "it has not been downloaded"
	for _, t := range s.trials {
		if t.Path == s.Chosen && t.Selectable() {
			return t
		}
		if t.Path == s.Chosen {
			reason = t.Reason
		}
	}
	result.Problems = append(result.Problems, fmt.Sprintf("The chosen map %s was not used: %s.", s.Chosen, reason))
	return nil
}

// compare puts the likelier of two maps first.
func (s *search) compare(a, b *trial) int {
	if a.certain != b.certain {
		if a.certain {
			return -1
		}
		return 1
	}
	return cmp.Or(
		cmp.Compare(b.evidence.Own.Passed, a.evidence.Own.Passed),
		cmp.Compare(b.evidence.All.Passed, a.evidence.All.Passed),
		cmp.Compare(b.evidence.Bundle.Passed, a.evidence.Bundle.Passed),
		cmp.Compare(a.rank, b.rank),
		cmp.Compare(s.likeness(b.Path), s.likeness(a.Path)),
	)
}

// bestTrial returns the map that fits best. It returns nil if none fits, or if two that disagree fit as well.
func (s *search) bestTrial() *trial {
	fitting := slices.DeleteFunc(slices.Clone(s.trials), func(t *trial) bool { return !t.fits() })
	if len(fitting) == 0 {
		return nil
	}
	slices.SortStableFunc(fitting, s.compare)
	best := fitting[0]
	equals := slices.DeleteFunc(fitting, func(t *trial) bool { return s.compare(best, t) != 0 })
	if !slices.ContainsFunc(equals, func(t *trial) bool { return !SameNames(best.names, t.names) }) {
		return best
	}
	for _, t := range equals {
		t.refuse(symbolicate.Tied, t.Reason+", but another map fits as well and gives other names or lines")
	}
	return nil
}

func (s *search) use(t *trial, result *Result) {
	result.Names = t.names
	result.Named = t.named
	result.File = t.Path
	result.DebugID = t.DebugID
	result.originals = t.originals
	switch {
	case !t.fits():
		result.Status = symbolicate.Forced
		result.Explanation = "You chose this map although " + t.Reason + ". Its names may be wrong."
		for id, fn := range t.names.Funcs {
			fn.Forced = true
			t.names.Funcs[id] = fn
		}
	case t.certain:
		result.Status = symbolicate.Matched
		result.Explanation = "The map is the right one: " + t.Reason + "."
	default:
		result.Status = symbolicate.Unverified
		result.Explanation = "The map fits: " + t.Reason + ". The profile holds no ID that would prove it."
	}
	t.Verdict = symbolicate.Used
	if t.lacksText && t.named < len(t.names.Funcs) {
		result.Problems = append(result.Problems, "The text of some sources is neither in the map nor beside it, "+
			"so their arrow functions and methods keep the recorded names. Build with sourcesContent.")
	}
}

func (s *search) explainAbsence(result *Result) {
	first := func(verdicts ...symbolicate.Verdict) *trial {
		at := slices.IndexFunc(s.trials, func(t *trial) bool { return slices.Contains(verdicts, t.Verdict) })
		if at < 0 {
			return nil
		}
		return s.trials[at]
	}
	refused := first(symbolicate.Contradicted, symbolicate.OtherBuild)
	broken := first(symbolicate.Unreadable, symbolicate.Failed, symbolicate.Absent)
	sentences := []string{"No source map was found."}
	switch {
	case first(symbolicate.Tied) != nil:
		result.Status = symbolicate.Ambiguous
		result.Explanation = "Several source maps fit equally well, and they disagree. Choose one."
		return
	case refused != nil:
		result.Status = symbolicate.Mismatch
		sentences = []string{"The source map that was found is of another build: " + refused.Reason + "."}
	case broken != nil:
		sentences = []string{fmt.Sprintf("The source map %s cannot be used: %s.", broken.Path, broken.Reason)}
	}
	if broken != nil && broken.Verdict == symbolicate.Unreadable && broken.Path != s.Chosen {
		result.Problems = append(result.Problems, fmt.Sprintf("%s cannot be used: %s.", broken.Path, broken.Reason))
	}
	if result.Minified || len(s.trials) > 0 || s.Script.mapURL() != "" {
		sentences = append(sentences, "Add the folder or the .map file of the build that was recorded.")
	} else {
		sentences = append(sentences, "The script does not look minified, so it may need none.")
	}
	if host := s.Script.MapHost(); host != "" && !isAllowed(s.Hosts, host) {
		sentences = append(sentences,
			"The script names a map on "+host+", which is fetched only if you allow that host.")
	}
	result.Explanation = strings.Join(sentences, " ")
}
