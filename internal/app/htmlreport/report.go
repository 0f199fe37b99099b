// Package htmlreport writes one HTML file that tells a colleague what a profile shows: its findings, the
// user's notes, a flame graph and the top functions, and a comparison if there is one.
//
// The file works offline in any browser. Its content security policy forbids every request, and all text
// from a profile goes through html/template. The package lays out the values of report and findings,
// and works out no figure of its own. It reads documents, and writes only to the stream that it is given.
package htmlreport

import (
	"crypto/sha256"
	_ "embed" // The template, the style sheet and the script are files beside this one.
	"encoding/base64"
	"html/template"
	"io"

	"tokay/model/export"
)

var (
	//go:embed report.html
	pageSource string
	//go:embed report.css
	styleSheet string
	//go:embed report.js
	script string

	pageTemplate = template.Must(template.New("report").Parse(pageSource))
)

// Report collects the parts of one file. Add each, and then call Write.
type Report struct {
	remove   export.Removal
	profiles []*profileSection
	// comparison is nil unless one was added.
	comparison   *comparisonSection
	runsScrubber *export.TextScrubber
}

// New returns an empty report that leaves out what a removal names.
func New(remove export.Removal) *Report {
	return &Report{remove: remove, runsScrubber: export.NewTextScrubber(remove)}
}

// page is what the template gets.
type page struct {
	Title      string
	Policy     string
	Style      template.CSS
	Script     template.JS
	Removed    []string
	Comparison *comparisonSection
	Profiles   []*profileSection
}

// Write writes the whole file.
func (r *Report) Write(w io.Writer) error {
	content := page{
		Title:      "Tokay report",
		Policy:     "default-src 'none'; style-src " + hashOf(styleSheet) + "; script-src " + hashOf(script),
		Style:      template.CSS(styleSheet),
		Script:     template.JS(script),
		Comparison: r.comparison,
		Profiles:   r.profiles,
	}
	if len(r.profiles) == 1 {
		content.Title = r.profiles[0].Title + " – " + content.Title
	}
	for _, removal := range export.Removals() {
		if *removal.Option(&r.remove) {
			content.Removed = append(content.Removed, removal.Label)
		}
	}
	return pageTemplate.Execute(w, content)
}

// hashOf returns the source expression with which a content security policy allows one inline text.
func hashOf(inline string) string {
	sum := sha256.Sum256([]byte(inline))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
