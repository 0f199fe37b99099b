package report

import (
	"tokay/internal/model/metafields"
	"tokay/model"
)

// VisualFacts lists what Browsertime measured in a video of the page's load. Most profiles have none.
func VisualFacts(p *model.Profile) []Fact {
	metrics := metafields.Visual(p)
	var facts []Fact
	add := func(label string, ms float64) {
		if ms > 0 {
			facts = append(facts, Fact{label, Duration(ms)})
		}
	}
	add("First change", metrics.FirstVisualChange)
	add("85% complete", metrics.VisualComplete85)
	add("95% complete", metrics.VisualComplete95)
	add("99% complete", metrics.VisualComplete99)
	add("Last change", metrics.LastVisualChange)
	add("Speed index", metrics.SpeedIndex)
	add("Contentful index", metrics.ContentfulSpeedIndex)
	add("Perceptual index", metrics.PerceptualSpeedIndex)
	return facts
}
