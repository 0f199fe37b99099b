package report

import "tokay/app"

// DemoBanner says which library of the demo waits for its symbols. It is empty once they have been
// supplied, and for any other document.
func DemoBanner(document *app.Document, snapshot *app.Snapshot) string {
	lacking := LackingNames(snapshot)
	if !document.AwaitsDemoSymbols() || len(lacking) == 0 {
		return ""
	}
	return listLibraries(snapshot.Profile, lacking) + " has no symbols yet, so its frames have no names. " +
		"The demo comes with them."
}
