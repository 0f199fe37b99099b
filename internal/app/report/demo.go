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

// DemoAnswer says what supplying the demo's symbols did. It is empty if a library still lacks its names.
func DemoAnswer(before, after *app.Snapshot) string {
	if len(LackingNames(after)) > 0 {
		return ""
	}
	return "The symbols named " + listLibraries(before.Profile, LackingNames(before)) + " in every view. " +
		"For a profile of your own, drop its folder of symbols on the window."
}
