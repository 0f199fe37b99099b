// Package fixnote holds the wording with which an export lists forced matches and offsets in meta.extra.
// The reader finds the list by these words, so they are a stored format and never change.
// The package imports nothing.
package fixnote

const (
	// Heading is the label of the section.
	Heading = "Symbols chosen by hand in Tokay"
	// ForcedPrefix comes before the file that was forced on the library that the entry's label names.
	ForcedPrefix = "Forced match, so its names may be wrong: "
)
