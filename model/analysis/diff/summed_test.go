package diff

import (
	"strings"
	"testing"

	"tokay/internal/model/load"
	"tokay/model/analysis"
)

// By NoiseRule, 1000 against 1450 samples is far beyond 2·√2450 = 99, and 1000 against 1031 is within 2·√2031 = 90.
func TestNoiseOfSummedStacksGoesByTheirSamples(t *testing.T) {
	folded := func(text string) *analysis.View {
		p := must(load.Read(t.Context(), strings.NewReader(text), load.Options{}))
		return must(analysis.New(p, nil).View(t.Context(), analysis.Query{}))
	}
	from := folded("main;slow 1000\nmain;steady 1000\nmain;rare 1\n")
	to := folded("main;slow 1450\nmain;steady 1031\nmain;rare 1\n")
	rows := must(Compare(t.Context(), from, to, Absolute)).Rows
	expect(t, "first", []any{rows[0].Function.Name, rows[0].Self.Noise}, "[slow false]")
	expect(t, "second", []any{rows[1].Function.Name, rows[1].Self.Noise}, "[steady true]")
}
