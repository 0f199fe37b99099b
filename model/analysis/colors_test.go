package analysis

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestATrackByLibraryIsAsHighAsOneByCategory(t *testing.T) {
	forSeeds(t, 20, func(t *testing.T, _ *rand.Rand, o oracle) {
		a := New(o.Profile, nil)
		heights := func(by ColorBy) (heights [16]float64) {
			track := a.ColoredTrack(0, by)
			for x, shares := range track.Columns(Range{o.Meta.Start, o.Meta.End + 1}, len(heights)) {
				for i, share := range shares {
					if track.Colors[i] != "" {
						heights[x] += float64(share)
					}
				}
			}
			return heights
		}
		byLibrary := heights(ColorByLibrary)
		for x, want := range heights(ColorByCategory) {
			if math.Abs(byLibrary[x]-want) > 1e-4 {
				t.Errorf("column %d is %v high, want %v", x, byLibrary[x], want)
			}
		}
	})
}
