package report

import (
	"fmt"
	"strings"
	"testing"

	"tokay/model"
	"tokay/model/analysis"
)

// publishedCounter has the samples of the Firefox Profiler's tests of its power and bandwidth tracks.
func publishedCounter(category string, display []byte) *model.Profile {
	return &model.Profile{
		Meta:    model.Meta{End: 12},
		Threads: []model.Thread{{}},
		Counters: []model.Counter{{
			Name:     "Test",
			Category: category,
			Display:  display,
			Time:     []float64{0, 1.5, 2, 3, 4, 5, 6, 7.07, 7.08, 7.09, 7.1, 11},
			Count:    []float64{10000, 40000, 50000, 100000, 2000000, 5000000, 30000, 1000000, 20000, 1, 12000, 100000},
		}},
	}
}

var publishedFocus = CounterFocus{Time: 3, Visible: analysis.Range{End: 12}, Marked: analysis.Range{Start: 5, End: 6}}

// The Firefox Profiler expects 360 mW, 5.0 µWh and 18.0 W in the selection, and 8.352 µWh in all.
func TestPowerIsTheFirefoxProfilers(t *testing.T) {
	p := publishedCounter("power", nil)
	expect(t, "the tooltip", NewCounter(p, 0).Tip(publishedFocus), []string{
		"Test: 360 mW",
		"Selected: 5 µWh · mean 18 W · about 2.36 µg CO₂e",
		"In view: 8.35 µWh · mean 2.51 W · about 3.95 µg CO₂e",
	})
	p.Meta.Rest = map[string][]byte{"gramsOfCO2ePerKWh": []byte("50")}
	expect(t, "cleaner power", carbon(*NewCounter(p, 0).Totals(publishedFocus.Marked).GramsCO2e), "250 ng CO₂e")
}

// The Firefox Profiler expects 100 MB a second, 5.00 MB in the selection, and 8.35 MB in all.
func TestBandwidthIsTheFirefoxProfilers(t *testing.T) {
	c := NewCounter(publishedCounter("Bandwidth", nil), 0)
	expect(t, "the speed", c.Tip(publishedFocus)[0], "Bandwidth: 100 MB/s")
	expect(t, "the selection", c.Amount(c.Totals(publishedFocus.Marked)), "5 MB")
	expect(t, "all", c.Amount(c.Totals(analysis.Range{})), "8.35 MB")

	// These are what profiler-cli 0.10.0 printed for two ranges of a recording.
	expect(t, "carbon", fmt.Sprintf("%.2g %.2g", carbonOfTransfer(27006594), carbonOfTransfer(3002018)), "2.9 0.33")
}

func TestACounterClaimsNothingOutsideItsOwnTime(t *testing.T) {
	for _, category := range []string{"power", "Memory"} {
		p := publishedCounter(category, nil)
		p.Meta.Start = -10
		p.Meta.End = 30
		c := NewCounter(p, 0)
		for _, span := range []analysis.Range{{Start: -8, End: -2}, {Start: 20, End: 25}, {Start: 40, End: 50}} {
			expect(t, "the amount", c.Amount(c.Totals(span)), "")
			expect(t, "the summary", c.Summary(c.Totals(span)), "not recorded in this range")
		}
	}
	// Firefox leaves out the rows in which nothing changed.
	memory := NewCounter(publishedCounter("Memory", nil), 0)
	expect(t, "between two rows", memory.Amount(memory.Totals(analysis.Range{Start: 8, End: 9})), "0 B")

	described := NewCounter(publishedCounter("Other", []byte(describedPower)), 0)
	after := analysis.Range{Start: 11.5, End: 12}
	expect(t, "the tooltip", described.Tip(CounterFocus{Time: 11.7, Visible: after, Marked: after}), []string{"Fan"})
}

const describedPower = `{"graphType":"line-rate","unit":"pWh","label":"Fan","tooltipRows":[
	{"source":"count","format":{"unit":"number","scale":"power"},"label":"Now"},
	{"type":"separator"},
	{"source":"selection-rate","format":{"unit":"number","scale":"power"},"label":"Mean"},
	{"source":"committed-range-total","format":{"unit":"number","scale":"energy","co2":"per-watthour"},"label":"All"},
	{"source":"rate","format":{"unit":"bytes-per-second"},"label":"Speed"},
	{"source":"cpu-ratio","format":{"unit":"percent"},"label":"Load"},
	{"source":"accumulated","format":{"unit":"bytes"},"label":"So far"},
	{"source":"sample-number","format":{"unit":"number"},"label":"Not recorded"},
	{"source":"of a later version","format":{"unit":"number"},"label":"Unknown"}]}`

func TestACounterDescribesItsTooltip(t *testing.T) {
	tip := NewCounter(publishedCounter("Other", []byte(describedPower)), 0).Tip(publishedFocus)
	expect(t, "the tooltip", tip, []string{
		"Fan", "Now: 360 mW", "Mean: 18 W", "All: 8.35 µWh · about 3.95 µg CO₂e", "Speed: 100 MB/s", "Load: 2.0%", "So far: 190 kB",
	})
}

func FuzzDescriptions(f *testing.F) {
	f.Add([]byte(describedPower))
	f.Add([]byte(`{"graphType":"line-accumulated","unit":"percent","SpeedIndex":3,"VisualProgress":[{"timestamp":null}]}`))
	f.Fuzz(func(t *testing.T, description []byte) {
		p := publishedCounter("power", description)
		p.Meta.Rest = map[string][]byte{"visualMetrics": description, "gramsOfCO2ePerKWh": description}
		c := NewCounter(p, 0)
		tip := c.Tip(publishedFocus)
		if c.Label == "" || !strings.HasPrefix(tip[0], c.Label) {
			t.Errorf("the tooltip %q does not start with a label", tip)
		}
		if len(MeasuredSections(p, analysis.Range{})) == 0 {
			t.Error("the counter is not listed")
		}
	})
}
