package gecko

import (
	"fmt"
	"strings"
	"testing"
)

func TestVisualMetricsBecomeMarkers(t *testing.T) {
	const markers = `"stringTable":["RefreshDriverTick","Navigation::Start"],
		"markers":{"schema":{"name":0,"startTime":1,"endTime":2,"phase":3,"data":4},"data":`
	const profile = `{"meta":{"version":36,"categories":[{"name":"Other","color":"grey"},{"name":"Test"}],
		"visualMetrics":{"VisualProgress":[
			{"timestamp":10,"percent":0},{"timestamp":null,"percent":5},{"timestamp":30,"percent":50}]}},
		"pages":[{"tabID":1,"innerWindowID":7,"embedderInnerWindowID":0},{"tabID":1,"innerWindowID":8,"embedderInnerWindowID":7}],
		"threads":[{"name":"GeckoMain","processType":"default","pid":1,` + markers + `[]}},
			{"name":"GeckoMain","processType":"tab","pid":2,` + markers + `[[0,1,1,0,{"innerWindowID":8}]]}},
			{"name":"GeckoMain","processType":"tab","pid":3,` + markers + `[[1,4,4,0],[0,5,5,0,{"innerWindowID":7}]]}}]}`
	const want = `Visual Progress 4-30 ;` +
		`Visual Change 10-10 {"type":"VisualMetricProgress","percentage":0};` +
		`Visual Change 30-30 {"type":"VisualMetricProgress","percentage":0.5};`
	added := func(text string) (byThread []string) {
		p := mustRead(t, text)
		for i := range p.Threads {
			var spelled strings.Builder
			m := &p.Threads[i].Markers
			for row, name := range m.Name {
				if p.Categories[m.Category[row]].Name == "Test" {
					fmt.Fprintf(&spelled, "%s %v-%v %s;", m.Strings[name], m.Start[row], m.End[row], m.Payloads.At(row))
				}
			}
			byThread = append(byThread, spelled.String())
		}
		return byThread
	}
	equal(t, "the browser, a frame and the page", strings.Join(added(profile), "|"), want+"||"+want)
	equal(t, "no page", strings.Join(added(strings.ReplaceAll(profile, "RefreshDriverTick", "Paint")), "|"), "||")
}
