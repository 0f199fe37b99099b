package findings_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// Markers may overlap in any way, last no time, or lie outside the samples.
func TestRandomMarkersGiveSoundFindings(t *testing.T) {
	names := []string{
		"PContent::Msg_Get", "DoFlushPendingNotifications", "Reflow (sync)", "Styles", "RefreshDriverTick", "GCMinor",
		"GCSlice", "CCSlice", "DOMEvent", "FileIO", "LongTask", "LongIdleTask",
	}
	stacks := []string{"draw", "draw;fit", "load;@XMLHttpRequest.send", "ask;@Window.alert", "@Layout", "@Idle"}
	durations := []float64{0, 0, 0.5, 20, 150, 400}
	for seed := range uint64(150) {
		random := rand.New(rand.NewPCG(seed, 0))
		page := newPage()
		for range random.IntN(8) {
			page.use(1+random.IntN(200), float64(random.IntN(2)), stacks[random.IntN(len(stacks))])
		}
		for i := range random.IntN(40) {
			start := float64(random.IntN(900))
			end := start + durations[random.IntN(len(durations))]
			name := names[random.IntN(len(names))]
			payload := fields{"type": name, "eventType": "click", "stack": stacks[random.IntN(len(stacks))]}
			page.markAt(name, start, end, payload)
			page.request(fmt.Sprint(i), jsonType, start, end, nil)
		}
		for _, f := range page.find(t).Findings {
			// The cost is rounded to a microsecond.
			isWithinItsTime := f.Ms > 0 && f.Ms <= f.Range.Duration()+0.001
			if !isWithinItsTime || strings.ContainsAny(f.Title, "{}") {
				t.Errorf("seed %d: %s costs %v ms in %v: %s", seed, f.Rule, f.Ms, f.Range, f.Title)
			}
		}
	}
}
