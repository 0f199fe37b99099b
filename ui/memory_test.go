package ui

import (
	"fmt"
	"strings"
	"testing"
)

// loadAllocations opens a profile in which load allocates 100 bytes and frees them, and cache keeps 30.
func (r *rig) loadAllocations() {
	var markers []string
	for time, each := range []struct{ stack, size, address int }{{0, 100, 16}, {1, 30, 32}, {0, -100, 16}} {
		markers = append(markers, fmt.Sprintf(`[0,%d,null,0,0,{"type":"Native allocation","size":%d,"memoryAddress":%d,
			"threadId":1,"stack":{"samples":{"schema":{"stack":0,"time":1},"data":[[%d,%[1]d]]}}}]`,
			time+1, each.size, each.address, each.stack))
	}
	r.load(r.writeFile("memory.json", []byte(`{"meta":{"version":36,"interval":1,"startTime":0,"presymbolicated":true},
		"libs":[],"threads":[{"name":"GeckoMain","pid":1,"tid":1,"stringTable":["load (in app)","cache (in app)"],
		"samples":{"schema":{"stack":0,"time":1},"data":[[0,0],[0,20]]},
		"markers":{"schema":{"name":0,"startTime":1,"endTime":2,"phase":3,"category":4,"data":5},
		"data":[`+strings.Join(markers, ",")+`]},
		"stackTable":{"schema":{"prefix":0,"frame":1},"data":[[null,0],[null,1]]},
		"frameTable":{"schema":{"location":0},"data":[[0],[1]]}}]}`)))
}

func TestRetainedAndFreedMemorySayWhatIsWeighed(t *testing.T) {
	r := newRig(t)
	r.loadAllocations()
	r.pickFrom("Timing", 3)
	r.wantRows(nameAndTotal, "cache 30")
	r.pickFrom("Retained memory", 4)
	r.wantRows(nameAndTotal, "load 100")

	r.tap("Libraries")
	r.wantText(r.buttonsAmong("Freed memory, where allocated"), "Freed memory")
	r.wantText(r.profile().Summary(), "1 of 1 sampled library named")
}
