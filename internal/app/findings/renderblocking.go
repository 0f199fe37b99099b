package findings

import (
	"fmt"
	"strings"

	"tokay/internal/app/report"
	"tokay/model/analysis/marker"
)

// renderBlocking finds the scripts and style sheets that a page had to load before it could show anything.
var renderBlocking = rule{
	name:      "render-blocking",
	find:      findRenderBlocking,
	namesFile: true,
	title: func(c *cause) string {
		resources := fileSlot
		if c.count > 1 {
			resources += " and " + report.Counted(c.count-1, "other file", "other files")
		}
		return fmt.Sprintf("The first paint waited %s for %s to load.", c.cost(), resources)
	},
	advice:   "Defer the scripts, and put the styles that the first screen needs into the page.",
	evidence: (*cause).inNetwork,
	loses:    networkTime,
	effect:   countedAs("request that delays the first paint", "requests that delay the first paint"),
}

const renderBlockingMs = 50

func findRenderBlocking(t *thread) []incident {
	if !t.IsMain || !t.index.HasRequests(t.id) {
		return nil
	}
	requests := t.finishedRequests()
	var incidents []incident
	for _, paint := range t.index.Milestones(t.id) {
		if paint.Kind != marker.FirstContentfulPaint {
			continue
		}
		in := incident{culprit: noCulprit}
		longest := 0.0
		for _, request := range requests {
			beforePaint := request.Start >= paint.Time-paint.SinceNavigation && request.End <= paint.Time
			if !beforePaint || request.Page != paint.Page || !t.blocksRendering(request) {
				continue
			}
			in.spans = extend(in.spans, spanOf(request.Marker))
			in.count++
			if request.Duration() > longest {
				longest = request.Duration()
				in.detail = request.URL
			}
		}
		in.ms = totalOf(in.spans)
		if in.ms >= renderBlockingMs {
			incidents = append(incidents, in)
		}
	}
	return incidents
}

// blocksRendering reports whether a request is a blocking one that the network was slow to answer.
// Firefox puts those in the class Leader, and Chrome says so. A file from the cache can be late too, but only if
// the browser is busy.
func (t *thread) blocksRendering(request marker.Request) bool {
	kind := kindOfRequest(request)
	isLeader := strings.Contains(t.index.Text(request.Marker, "classOfService"), "Leader")
	isBlocking := isLeader || t.index.Text(request.Marker, "renderBlocking") == "blocking"
	if !isBlocking || kind != "script" && kind != "style" {
		return false
	}
	end, hasEnd := t.index.Number(request.Marker, "responseEnd")
	for _, firstStep := range []string{"domainLookupStart", "connectStart", "requestStart"} {
		start, hasStart := t.index.Number(request.Marker, firstStep)
		if hasStart && hasEnd {
			return end-start >= renderBlockingMs
		}
	}
	return false
}
