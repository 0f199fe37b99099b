package marker

import (
	"fmt"
	"os"
	"testing"

	"tokay/internal/seedtest"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	seedtest.FixSeed()
	os.Exit(m.Run())
}

func TestLanesNest(t *testing.T) {
	x := indexOf(t, thread(1, 1, `[1,0,50,1]`, `[1,10,20,1]`, `[1,20,30,1]`, `[1,60,70,1]`, `[1,15,0,0]`, `[0,5,6,1]`))
	var got []string
	for _, lane := range x.Lanes(x.Markers()) {
		got = append(got, fmt.Sprint(lane.depth, ": ", spell(lane.Markers), ";"))
	}
	prints(t, got, "[0: A 5-6; 0: B 15; 1: B 0-50, B 60-70; 2: B 10-20, B 20-30;]")
}

func TestBoxesStandForEveryMarkerInView(test *testing.T) {
	rapid.Check(test, func(t *rapid.T) {
		var rows []string
		for range rapid.IntRange(0, 200).Draw(t, "markers") {
			start := rapid.IntRange(0, 1000).Draw(t, "start")
			rows = append(rows, fmt.Sprintf("[0,%d,%d,1]", start, start+rapid.SampledFrom([]int{0, 1, 5, 900}).Draw(t, "duration")))
		}
		x := indexOf(test, thread(1, 1, rows...))
		start := 1000 + rapid.Float64Range(0, 900).Draw(t, "from")
		end, width := start+rapid.Float64Range(1, 2000).Draw(t, "length"), rapid.IntRange(1, 50).Draw(t, "width")
		inLanes := 0
		for _, lane := range x.Lanes(x.Markers()) {
			inLanes += len(lane.Markers)
			inView, wide := 0, map[Marker]bool{}
			for i, m := range lane.Markers {
				if i > 0 && m.Start < lane.Markers[i-1].End {
					t.Fatalf("%s overlap", spell(lane.Markers[i-1:i+1]))
				}
				if m.Start <= end && m.End >= start {
					inView++
				}
				if min(m.End, end)-max(m.Start, start) > 1.01*(end-start)/float64(width) {
					wide[m] = true
				}
			}
			boxes := lane.Boxes(start, end, width)
			for _, box := range boxes {
				inView -= box.count
				delete(wide, box.Marker)
			}
			if inView != 0 || len(wide) > 0 || len(boxes) > 2*width+2 {
				t.Fatalf("%d boxes miss %d markers, and %d wide ones have none of their own", len(boxes), inView, len(wide))
			}
		}
		if inLanes != len(rows) {
			t.Fatalf("%d markers are in lanes", inLanes)
		}
	})
}
