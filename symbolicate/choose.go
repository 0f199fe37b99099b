package symbolicate

import (
	"cmp"
	"fmt"
	"slices"

	"tokay/symbolicate/internal/evidence"
)

// choose settles on one build or on none, and gives every candidate its verdict.
func (s *search) choose() {
	s.markABIs()
	contenders, byUser := s.contenders()
	if !byUser && !slices.ContainsFunc(contenders, s.fits) {
		contenders = s.withSymbolListOfSameBoot(contenders)
	}
	s.followAll(contenders)
	s.checkEvidence(contenders)

	builds := s.buildsOf(contenders)
	switch {
	case len(contenders) > 0 && s.fits(contenders[0]):
		s.use(builds[0], Matched, "its ID is the one that the profile records")
	case byUser && len(builds) == 1:
		s.useAgainstID(builds[0], "it was chosen by hand")
	case len(builds) > 0:
		s.chooseByEvidence(builds, byUser)
	}
	for _, c := range s.candidates {
		if c.Verdict == "" {
			c.judge(s.whyPassedOver(c))
		}
	}
	if s.status == "" {
		s.status = Missing
		if slices.ContainsFunc(s.candidates, func(c *candidate) bool { return c.api == nil && c.Verdict != Absent }) {
			s.status = Mismatch
		}
	}
}

func filter(candidates []*candidate, keep func(*candidate) bool) []*candidate {
	return slices.DeleteFunc(slices.Clone(candidates), func(c *candidate) bool { return !keep(c) })
}

// prefer is filter, unless that would leave nothing.
func prefer(candidates []*candidate, keep func(*candidate) bool) []*candidate {
	if kept := filter(candidates, keep); len(kept) > 0 {
		return kept
	}
	return candidates
}

// contenders narrows the candidates by the user's fix, the recorded ID and the recorded
// architecture, in that order. Either all that it returns have the recorded ID or none has.
func (s *search) contenders() (contenders []*candidate, byUser bool) {
	readable := filter(s.candidates, (*candidate).readable)
	contenders = prefer(readable, func(c *candidate) bool { return c.chosen })
	byFile := len(contenders) > 0 && contenders[0].chosen
	if s.fix.Arch != "" {
		contenders = filter(contenders, func(c *candidate) bool { return c.Arch == s.fix.Arch })
	}
	hasRecordedArch := func(c *candidate) bool { return s.arch == "" || c.Arch == "" || c.Arch == s.arch }
	switch fitting := filter(contenders, s.fits); {
	case len(fitting) > 0:
		return fitting, false
	case byFile:
		return prefer(contenders, hasRecordedArch), true
	case s.fix.Arch != "" && s.module.HasID():
		// Choosing a slice overrules the ID within its file, but does not admit other files.
		contenders = filter(contenders, func(c *candidate) bool { return c.Container != "" })
		return prefer(contenders, func(c *candidate) bool {
			return slices.ContainsFunc(readable, func(other *candidate) bool {
				return other.Container == c.Container && s.fits(other)
			})
		}), true
	case s.fix.Arch != "":
		return contenders, slices.ContainsFunc(contenders, func(c *candidate) bool { return c.Container != "" })
	case s.module.HasID():
		return nil, false
	}
	return filter(contenders, hasRecordedArch), false
}

// build is a binary and the files that describe it, in the order of the search.
type build []*candidate

// buildsOf returns the build of each contender once. All files with the recorded ID are one build.
func (s *search) buildsOf(contenders []*candidate) []build {
	if len(contenders) > 0 && s.fits(contenders[0]) {
		return []build{filter(s.candidates, func(c *candidate) bool {
			return s.fits(c) || c.readable() && c.build == contenders[0].build
		})}
	}
	members := map[string]build{}
	for _, c := range filter(s.candidates, (*candidate).readable) {
		members[c.build] = append(members[c.build], c)
	}
	var builds []build
	for _, c := range contenders {
		if b, isNew := members[c.build]; isNew {
			builds = append(builds, b)
			delete(members, c.build)
		}
	}
	return builds
}

// evidence is that of the build's code, if any of its files has some.
func (b build) evidence() Evidence {
	byReturns := func(x, y *candidate) int { return cmp.Compare(x.Evidence.Returns, y.Evidence.Returns) }
	return slices.MaxFunc(b, byReturns).Evidence
}

// objection says how the stacks contradict the build, or is empty.
func (b build) objection() string {
	if e := b.evidence(); e.Contradicts() {
		return fmt.Sprintf("only %d of %d return addresses follow a call in its code", e.AfterCall, e.Returns)
	}
	if slices.ContainsFunc(b, func(c *candidate) bool { return c.strays }) {
		return "most sampled addresses lie outside its code"
	}
	return ""
}

func (b build) judge(verdict Verdict, reason string) {
	for _, c := range b {
		c.judge(verdict, reason)
	}
}

// chooseByEvidence lets the code decide among builds that no ID tells apart.
func (s *search) chooseByEvidence(builds []build, byUser bool) {
	var possible []build
	for _, b := range builds {
		if objection := b.objection(); objection != "" {
			b.judge(Contradicted, objection)
		} else {
			possible = append(possible, b)
		}
	}
	if len(possible) == 0 {
		return
	}
	slices.SortStableFunc(possible, func(a, b build) int {
		return cmp.Compare(b.evidence().AfterCall, a.evidence().AfterCall)
	})
	best := possible[0].evidence()
	tied := 0
	for _, b := range possible {
		if best.AfterCall-b.evidence().AfterCall < evidence.Margin {
			b.judge(Tied, "the stacks fit it as well as another")
			tied++
		} else {
			b.judge(NotChosen, "the stacks fit another better")
		}
	}
	reason := cmp.Or(possible[0][0].support, "it has the library's name, and nothing in it contradicts the stacks")
	if best.Returns > 0 {
		reason = fmt.Sprintf("%d of %d return addresses follow a call in its code", best.AfterCall, best.Returns)
	}
	switch {
	case tied > 1:
		s.status = Ambiguous
	case byUser:
		s.useAgainstID(possible[0], reason)
	default:
		s.use(possible[0], Unverified, reason)
	}
}

// useAgainstID uses the user's choice, which no recorded ID confirms.
func (s *search) useAgainstID(b build, reason string) {
	if s.module.HasID() || b.objection() != "" {
		s.use(b, Forced, reason)
	} else {
		s.use(b, Unverified, reason)
	}
}

// whyPassedOver judges a candidate that was never among the contenders' builds.
func (s *search) whyPassedOver(c *candidate) (Verdict, string) {
	otherSlice := c.Container != "" && slices.ContainsFunc(s.candidates, func(other *candidate) bool {
		return other.Container == c.Container && other.Arch != c.Arch && s.fits(other)
	})
	switch {
	case s.fix.Arch != "" && c.Arch != s.fix.Arch:
		return NotChosen, "the chosen architecture is " + s.fix.Arch
	case s.fits(c) || !s.module.HasID() && !c.chosen && s.candidates[0].chosen && s.candidates[0].readable():
		return NotChosen, "another file was chosen by hand"
	case otherSlice:
		return OtherArch, "another architecture in this file has the recorded ID"
	case s.arch != "" && c.Arch != "" && c.Arch != s.arch:
		return OtherArch, "the profile records " + s.arch
	case c.info.ID == "" && c.info.CodeID == "":
		return OtherBuild, "it has no ID, and no binary in use links to it"
	case s.module.HasID():
		return OtherBuild, "its ID is not the one that the profile records"
	}
	return OtherBuild, "it does not belong to the binary that was found"
}
