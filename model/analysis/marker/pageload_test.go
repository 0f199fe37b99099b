package marker

import (
	"testing"

	"tokay/model"
)

// Firefox's own window holds dozens of SVG images, each of which gets a DOMContentLoaded event.
func TestADocumentThatIsNoPageHasNoMilestone(t *testing.T) {
	var rows model.MarkerBuilder
	for time, payload := range []string{
		`{"type":"tracing","category":"Navigation"}`,
		`{"type":"tracing","category":"Navigation","innerWindowID":7}`,
	} {
		rows.Add(model.MarkerRow{Name: "DOMContentLoaded", Start: float64(time), Type: "tracing", Payload: []byte(payload)})
	}
	p := &model.Profile{
		Pages:   []model.Page{{InnerWindowID: 7, URL: "https://a.test/"}},
		Threads: []model.Thread{{Markers: rows.Markers()}},
	}
	milestones := NewIndex(p).Milestones(0)
	if len(milestones) != 1 || milestones[0].Page != "https://a.test/" {
		t.Errorf("the milestones are %v", milestones)
	}
}
