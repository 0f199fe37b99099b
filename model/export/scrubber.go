package export

import (
	"slices"

	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/internal/redact"
)

// Scrubber applies a Removal for a writer outside this package, such as that of the HTML report.
// It removes what the formats here remove. With the zero Removal it changes nothing.
type Scrubber struct {
	*TextScrubber
	job      *job
	original *model.Profile
}

// NewScrubber returns the scrubber for a profile. It fails if the removal leaves no thread.
func NewScrubber(p *model.Profile, remove Removal) (*Scrubber, error) {
	j, err := newJob(p, nil, Options{Remove: remove})
	if err != nil {
		return nil, err
	}
	text := &TextScrubber{remove: remove, redactors: []*redact.Redactor{j.redact}}
	return &Scrubber{TextScrubber: text, job: j, original: p}, nil
}

// Profile returns the profile to take samples from. In it, the samples that are removed have no stack.
func (s *Scrubber) Profile() *model.Profile { return s.job.profile }

// KeptThreads returns those of some threads that are not removed.
func (s *Scrubber) KeptThreads(threads []int) []int {
	isRemoved := func(thread int) bool { return !slices.Contains(s.job.Threads, thread) }
	return slices.DeleteFunc(slices.Clone(threads), isRemoved)
}

// RemovesPartOf reports whether some of a thread's samples or marker stacks are removed.
func (s *Scrubber) RemovesPartOf(thread int) bool {
	recorded := &s.original.Threads[thread]
	isRemovedCause := func(cause model.Cause) bool { return s.job.hidesStack(cause.Stack) }
	return slices.ContainsFunc(recorded.Samples.Stack, s.job.hidesStack) ||
		slices.ContainsFunc(recorded.Markers.Causes, isRemovedCause)
}

// SwatchName returns what a legend may call a category, a library or a script.
func (s *Scrubber) SwatchName(swatch analysis.Swatch) string { return swatchName(s.job.redact, swatch) }
