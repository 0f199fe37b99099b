package marker

import (
	"tokay/model"
	"tokay/model/analysis"
)

// noRow stands for the rows of a marker that was worked out from samples.
const noRow = -1

var jankSchema = compileSchema(model.MarkerSchema{
	Name:        "Jank",
	Description: "The thread kept events waiting for 50 ms or more.",
	Display:     inChartAndTable,
	TableLabel:  "Events were kept waiting",
})

// addJank appends a marker for each span of analysis.Jank.
func (p *pairing) addJank() {
	for _, span := range analysis.Jank(&p.profile.Threads[p.thread].Samples) {
		p.markers = append(p.markers, Marker{
			Name:     jankSchema.Name,
			Start:    span.Start,
			End:      span.End,
			Thread:   p.thread,
			Category: p.profile.DefaultCategory(),
			first:    noRow,
			last:     noRow,
		})
	}
}
