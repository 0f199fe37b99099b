package counter

import (
	"math/rand/v2"
	"testing"

	"tokay/model"
	"tokay/model/analysis"
)

func TestSumsEqualAPlainLoop(t *testing.T) {
	const rows = 5 * blockRows
	random := rand.New(rand.NewPCG(1, 2))
	c := &model.Counter{}
	for row := range rows {
		c.Time = append(c.Time, float64(row/2))
		c.Count = append(c.Count, float64(random.IntN(201)-100))
		c.Operations = append(c.Operations, float64(random.IntN(5)))
	}
	sums := NewSums(c)
	for range 200 {
		start := float64(random.IntN(rows/2) - 100)
		span := analysis.Range{Start: start, End: start + float64(random.IntN(rows/2))}
		var want Sum
		level := 0.0
		for row, time := range c.Time {
			count, operations := c.Count[row], c.Operations[row]
			if row == 0 {
				count, operations = 0, 0
			}
			level += count
			switch {
			case time < span.Start:
				want.Low, want.High = level, level
			case time < span.End:
				want = Sum{want.Rows + 1, want.Total + count, want.Operations + operations, min(want.Low, level), max(want.High, level)}
			}
		}
		got := sums.Over(span)
		if got != want {
			t.Fatalf("%v sums to %+v, want %+v", span, got, want)
		}
	}
}
