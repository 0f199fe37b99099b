package export

import (
	"errors"
	"slices"
	"sync"

	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/internal/redact"
)

// TextScrubber applies a Removal to text that comes from several profiles, such as the runs of a comparison.
// It keeps what it needs to know of each, and not the profiles. With the zero Removal it changes nothing.
type TextScrubber struct {
	remove Removal
	mu     sync.Mutex
	// redactors has one for each profile, after one that finds text by its form alone.
	redactors []*redact.Redactor
}

// NewTextScrubber returns a scrubber that knows no profile yet.
func NewTextScrubber(remove Removal) *TextScrubber {
	return &TextScrubber{remove: remove, redactors: []*redact.Redactor{redact.New(&model.Profile{}, remove)}}
}

// Learn notes a profile's hosts, add-ons and labels. Several goroutines may call it, but none while text is
// being scrubbed. It fails if private windows are to be removed and the profile has one, since that takes more
// than a change of text.
func (s *TextScrubber) Learn(p *model.Profile) error {
	redactor := redact.New(p, s.remove)
	if redactor.HidesFrames() {
		return errors.New("it has a private window, whose samples cannot be taken out of a comparison; " +
			"compare copies that 'tokay symbolicate --remove-private' has written")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.redactors = append(s.redactors, redactor)
	return nil
}

// ChangesText reports whether anything is to be removed from text.
func (s *TextScrubber) ChangesText() bool { return s.redactors[0].ChangesText() }

// throughAll passes a text through each redactor. The latest goes first, because it knows more than the earliest.
func (s *TextScrubber) throughAll(text string, scrub func(*redact.Redactor, string) string) string {
	if !s.ChangesText() {
		return text
	}
	for _, redactor := range slices.Backward(s.redactors) {
		text = scrub(redactor, text)
	}
	return text
}

// Text returns a sentence without the URLs, paths and names that are to be removed.
func (s *TextScrubber) Text(text string) string { return s.throughAll(text, (*redact.Redactor).Text) }

// File returns a script's URL or a source's path, or a numbered stand-in if that is removed.
func (s *TextScrubber) File(name string) string { return s.throughAll(name, (*redact.Redactor).File) }

// LibName returns a library's name.
func (s *TextScrubber) LibName(name string) string {
	return s.throughAll(name, (*redact.Redactor).LibName)
}

// FuncName returns a function's name, with a mark if it is forced.
func (s *TextScrubber) FuncName(fn *analysis.Function) string {
	name := s.throughAll(fn.Name, func(redactor *redact.Redactor, name string) string {
		renamed := *fn
		renamed.Name = name
		return redactedName(redactor, &renamed)
	})
	if fn.Forced {
		return name + forcedSuffix
	}
	return name
}

// ShortFuncName is FuncName for the function's DisplayName.
func (s *TextScrubber) ShortFuncName(fn *analysis.Function) string { return s.FuncName(shortened(fn)) }
