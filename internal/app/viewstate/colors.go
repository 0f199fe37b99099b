package viewstate

import "tokay/model/analysis"

// colorOption is shared by the timeline and the views. It is not set until the user chooses.
const colorOption = "colors"

// These words are stored by users, and must never change.
const (
	byCategory = "category"
	byLibrary  = "library"
)

// ColorBy returns what the colours of the tracks and the charts stand for.
func (s State) ColorBy() analysis.ColorBy {
	switch s.Option(colorOption) {
	case byCategory:
		return analysis.ColorByCategory
	case byLibrary:
		return analysis.ColorByLibrary
	}
	return analysis.ColorAsSuits
}

// ColorByLibrary makes the colours stand for libraries, or else for categories.
func (s *State) ColorByLibrary(on bool) {
	if on {
		s.SetOption(colorOption, byLibrary)
	} else {
		s.SetOption(colorOption, byCategory)
	}
}
