package app

import (
	"errors"

	"tokay/model"
	"tokay/symbolicate"
)

var errPartial = errors.New("only the first process has been read so far")

// partialReceiver returns the function that hands a profile's first process to Options.OnPartial, or nil.
func partialReceiver(input Input, options Options) func(*model.Profile) {
	if options.OnPartial == nil {
		return nil
	}
	return func(profile *model.Profile) {
		// A stored fix is known by all of its library's addresses. A part cannot find it, and without it
		// could get wrong names. So a part has no settings, and stays as it was saved.
		source := newSource(input, nil, new(symbolicate.Session))
		partial := newDocument(source, profile, Options{NoSymbols: true})
		partial.isPartial = true
		options.OnPartial(partial)
	}
}

// IsPartial reports whether the document came from Options.OnPartial, and so holds only its file's first process.
func (d *Document) IsPartial() bool { return d.isPartial }
