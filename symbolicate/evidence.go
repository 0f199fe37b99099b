package symbolicate

import (
	"slices"

	"tokay/symbolicate/internal/evidence"
	"tokay/symbolicate/internal/object"
)

// Evidence decides only among the builds of the contenders. For other files and for further copies it
// is merely shown, so in a store of hundreds only the first few are read for it.
const (
	maxCheckedBystanders = 16
	maxOffsetSearches    = 3
)

// checkEvidence checks the sampled addresses against each candidate's code.
func (s *search) checkEvidence(contenders []*candidate) {
	type kind struct {
		build string
		info  object.Info
	}
	decisive := map[kind]*candidate{}
	for _, c := range slices.Backward(contenders) {
		decisive[kind{c.build, c.info}] = c
	}
	bystanders := 0
	for _, c := range s.candidates {
		if !c.readable() || !c.hasLayout() {
			continue
		}
		if decisive[kind{c.build, c.info}] != c {
			bystanders++
			if bystanders > maxCheckedBystanders {
				continue
			}
		}
		s.inspect(c, func(image object.Image, resolved []resolvedAddress) {
			c.strays = mostlyOutside(image.Segments(), resolved)
			c.Evidence = evidenceOf(image, evidence.TextOf(image, c.Arch), resolved)
		})
	}
}

// inspect calls look with a candidate's layout and the addresses as that layout resolves them.
func (s *search) inspect(c *candidate, look func(object.Image, []resolvedAddress)) {
	err := s.job.inspect(c.source, func(image object.Image) {
		look(image, resolveAll(s.lib, layoutOf(image, c.info), s.shift()))
	})
	if err != nil {
		s.job.markBroken(c.source, err)
	}
}

func evidenceOf(image object.Image, text *evidence.Text, resolved []resolvedAddress) Evidence {
	if text == nil {
		return Evidence{}
	}
	returns := returnAddresses(resolved)
	found := Evidence{AfterCall: text.Count(returns), Returns: len(returns)}
	tables, hasTables := image.(object.Unwindable)
	if !found.Contradicts() || !hasTables {
		return found
	}
	// Where code keeps no frame pointer, perf takes pointers to functions for callers. In another build,
	// hardly any address would happen to be a function's first.
	for _, address := range returns {
		if tables.BeginsFunction(address) && !text.FollowsCall(address) {
			found.Returns--
		}
	}
	return found
}

// returnAddresses returns the distinct ones, ascending.
func returnAddresses(resolved []resolvedAddress) []uint64 {
	var returns []uint64
	for _, p := range resolved {
		if p.returnsTo != 0 {
			returns = append(returns, p.returnsTo)
		}
	}
	slices.Sort(returns)
	return slices.Compact(returns)
}

func mostlyOutside(segments []object.Segment, resolved []resolvedAddress) bool {
	balance := 0
	for _, p := range resolved {
		switch {
		case !p.known:
		case inCode(segments, p.address):
			balance++
		default:
			balance--
		}
	}
	return len(segments) > 0 && balance < 0
}

// suggestBias looks for an offset that would reconcile the stacks with the binary in use or,
// if there is none, with one that they contradict. It returns 0 if it finds none.
func (s *search) suggestBias() int64 {
	suspects := filter(s.candidates, func(c *candidate) bool {
		inQuestion := c.InUse() || len(s.files) == 0 && c.Verdict == Contradicted
		return inQuestion && c.Evidence.Contradicts()
	})
	var offset int64
	for _, c := range suspects[:min(len(suspects), maxOffsetSearches)] {
		s.inspect(c, func(image object.Image, resolved []resolvedAddress) {
			offset = evidence.TextOf(image, c.Arch).SuggestOffset(s.job.ctx, returnAddresses(resolved))
		})
		if offset != 0 {
			return s.bias() + offset
		}
	}
	return 0
}
