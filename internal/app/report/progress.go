package report

import (
	"fmt"

	"tokay/app"
	"tokay/symbolicate"
)

var stageVerbs = map[symbolicate.Stage]string{
	symbolicate.Searching:   "Searching for",
	symbolicate.Downloading: "Downloading",
	symbolicate.Reading:     "Reading",
}

// Progress says what symbolication is doing, and what share of the libraries is done.
// The label is empty when nothing is under way.
func Progress(snapshot *app.Snapshot) (label string, share float64) {
	if snapshot.Total == 0 {
		return "", 0
	}
	doing := "Looking for symbols"
	for id, lib := range snapshot.Libraries {
		if lib.State == app.Pending && lib.Progress.Stage != "" {
			doing = stageVerbs[lib.Progress.Stage] + " " + snapshot.Profile.Libs[id].Name
			break
		}
	}
	current := min(snapshot.Done+1, snapshot.Total)
	label = fmt.Sprintf("%s (%d of %d)", doing, current, snapshot.Total)
	return label, Share(float64(snapshot.Done), float64(snapshot.Total))
}
