package htmlreport

import (
	"tokay/app"
	"tokay/internal/model/load"
	"tokay/model/export"
)

// Format describes a report for a list of export formats. Package export cannot write it,
// because a report holds findings and notes, of which that package knows nothing.
var Format = export.FormatInfo{
	Format:      "report",
	Label:       "Report for a colleague",
	Description: "A web page with the findings, your notes and a flame graph.",
	Extension:   ".html",
	HoldsTree:   true,
}

// SuggestName returns a file name for the report of a document.
func SuggestName(document *app.Document) string {
	return load.TrimExtensions(document.Input.Name()) + "-report" + Format.Extension
}
