package notes

import (
	"cmp"
	"strings"

	"tokay/internal/app/report"
	"tokay/internal/app/viewstate"
	"tokay/internal/app/workspace"
	"tokay/model"
)

func titleOf(note workspace.Note) string { return cmp.Or(oneLine(note.Title), "Untitled") }

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// shortened cuts a text after some characters.
func shortened(text string, length int) string {
	count := 0
	for offset := range text {
		if count == length {
			return text[:offset] + "…"
		}
		count++
	}
	return text
}

// summaryOf returns the start of a note's text, on one line.
func summaryOf(note workspace.Note) string {
	const length = 140
	return oneLine(shortened(note.Text, length))
}

// timeOf says which times a note is about.
func timeOf(note workspace.Note, profile *model.Profile) string {
	span := note.Range()
	if span == viewstate.NoRange {
		return "Full range"
	}
	return report.Duration(span.Duration()) + " at " + report.Moment(profile, span.Start)
}
