package timeline

import (
	"slices"

	"tokay/model"
)

// ShowOnly hides the tracks of all threads but some, and shows those. Tracks that belong to no thread
// stay as they are. It returns a function that undoes that.
func (t *Timeline) ShowOnly(threads []int) (restore func()) {
	wasShown := map[*track]bool{}
	for _, track := range t.tracks {
		wasShown[track] = track.shown
		isWanted := slices.Contains(threads, track.thread)
		if track.kind == threadTrack {
			track.shown = isWanted
		} else if track.thread != model.None {
			track.shown = track.shown && isWanted
		}
	}
	t.Update()
	return func() {
		for track, shown := range wasShown {
			track.shown = shown
		}
		t.Update()
	}
}
