package export

import (
	"slices"

	"tokay/model"
	"tokay/model/analysis"
)

// Scrubber applies a Removal for a writer outside this package, such as that of the HTML report.
// It removes what the formats here remove. With the zero Removal it changes nothing.
type Scrubber struct {
	job      *job
	original *model.Profile
}

// NewScrubber returns the scrubber for a profile. It fails if the removal leaves no thread.
func NewScrubber(p *model.Profile, remove Removal) (*Scrubber, error) {
	j, err := newJob(p, nil, Options{Remove: remove})
	if err != nil {
		return nil, err
	}
	return &Scrubber{job: j, original: p}, nil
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

// ChangesText reports whether anything is to be removed from text.
func (s *Scrubber) ChangesText() bool { return s.job.redact.ChangesText() }

// Text returns a sentence without the URLs, paths and names that are to be removed.
func (s *Scrubber) Text(text string) string { return s.job.redact.Text(text) }

// FuncName returns a function's name, with a mark if it is forced.
func (s *Scrubber) FuncName(fn *analysis.Function) string { return s.job.funcName(fn) }

// File returns a script's URL or a source's path, or a numbered stand-in if that is removed.
func (s *Scrubber) File(name string) string { return s.job.redact.File(name) }

// LibName returns a library's name.
func (s *Scrubber) LibName(name string) string { return s.job.redact.LibName(name) }
