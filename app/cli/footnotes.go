package cli

import (
	"bufio"
	"slices"

	"tokay/internal/app/report"
	"tokay/model/analysis"
)

// writeFootnotes prints the notes that are not empty, after a blank line.
func writeFootnotes(w *bufio.Writer, notes ...string) {
	notes = slices.DeleteFunc(notes, func(note string) bool { return note == "" })
	if len(notes) > 0 {
		writeLine(w, "")
	}
	for _, note := range notes {
		writeLine(w, note)
	}
}

// writeTimeNotes says under a table of a view how much of it is idle, and what --cpu went by.
func (o *opened) writeTimeNotes(w *bufio.Writer, view *analysis.View) {
	evidence := ""
	if o.query.CPU != analysis.AnyCPUState && view.Timed() {
		evidence = report.DescribeCPUEvidence(view.CPUEvidence())
	}
	writeFootnotes(w, report.IdleNote(view, o.query), evidence)
}

// withTimeNotes adds writeTimeNotes to the text of some results. JSON and CSV stay as they are.
func (o *opened) withTimeNotes(r results, view *analysis.View) results {
	writeText := r.text
	if writeText == nil {
		writeText = r.table.writeText
	}
	r.text = func(w *bufio.Writer) {
		writeText(w)
		o.writeTimeNotes(w, view)
	}
	return r
}
