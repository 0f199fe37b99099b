// Package report works out the figures, verdicts and sentences that the window and the commands show.
// Each is worked out here once, so that the two cannot disagree. They only lay the values out.
//
// A report is a plain value made from an app.Snapshot or an analysis.View. The package changes no
// Document, reads no file, and knows nothing of Fyne or of terminals. A function that takes a context
// may be slow, so the window calls it from a worker. The others are cheap.
//
// Text may come from a profile. Whoever shows it must escape it for their medium.
package report

// Tone says how a verdict should strike the user. The window gives each tone a colour.
type Tone uint8

// The tones, from the mildest to the gravest.
const (
	Neutral Tone = iota
	Busy         // Work is under way.
	Good
	Doubtful
	Bad
)
