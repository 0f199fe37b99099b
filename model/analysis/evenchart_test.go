package analysis

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestAnEvenChartHasTheBoxesOfAnUnevenOne(t *testing.T) {
	forViews(t, 30, func(t *testing.T, _ *rand.Rand, v *View, _ []plainSample) {
		// Each pixel is far shorter than a sample, so that neither chart leaves any out.
		window := ChartWindow{Thread: v.shape.rows.selection.threads[0], Span: Range{-1e4, 1e4}, MaxDepth: 99, Width: 1 << 30}
		want := must(v.StackChart(t.Context(), window))
		got, steps, err := v.EvenStackChart(t.Context(), window)
		if err != nil || !slices.Equal(got, want) {
			t.Fatalf("got %v (%v)\nwant %v", got, err, want)
		}
		for _, box := range got {
			if steps.Share(box.End) <= steps.Share(box.Start) {
				t.Errorf("%v has no width among %v", box.Range, steps)
			}
		}
	})
}
