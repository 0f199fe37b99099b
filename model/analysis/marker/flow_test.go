package marker

import (
	"fmt"
	"strings"
	"testing"

	"tokay/model/gecko"
)

// indexWithFlows reads threads whose profile has schemas for flows, and four pages.
func indexWithFlows(t *testing.T, threads ...string) *Index {
	t.Helper()
	text := `{"meta":{"version":36,"interval":1,"startTime":0,"markerSchema":[
		{"name":"Flow","display":["marker-chart"],"data":[{"key":"id","format":"flow-id"}]},
		{"name":"End","display":["marker-chart"],"data":[{"key":"id","format":"terminating-flow-id"}]}]},
		"pages":[{"innerWindowID":5,"url":"https://a.test/"},{"innerWindowID":6,"url":"https://b.test/"},
		{"innerWindowID":7,"url":"https://ad.test/","embedderInnerWindowID":5},{"innerWindowID":8,"url":"about:blank"}],
		"threads":[` + strings.Join(threads, ",") + `]}`
	p, err := gecko.Read(t.Context(), strings.NewReader(text), gecko.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return NewIndex(p)
}

func spellFlows(flows []Flow) string {
	var steps []string
	for _, flow := range flows {
		for _, step := range flow {
			steps = append(steps, fmt.Sprintf("%d@%g", step.Marker.Thread, step.Time))
		}
	}
	return strings.Join(steps, " ")
}

func TestFlowCrossesThreadsUntilItIsTerminated(t *testing.T) {
	x := indexWithFlows(t,
		thread(1, 1, `[0,10,0,0,{"type":"Flow","id":0}]`, `[0,40,0,0,{"type":"Flow","id":0}]`,
			`[0,60,0,0,{"type":"Flow","id":1}]`),
		thread(2, 2, `[0,20,30,1,{"type":"End","id":0}]`, `[0,25,0,0,{"type":"Flow","id":0}]`,
			`[0,50,0,0,{"type":"Flow","id":0}]`))
	markers := x.Markers(0)
	flows := x.Flows(markers[0])
	prints(t, spellFlows(flows), "0@10 1@20 1@25")
	prints(t, spellFlows(x.Flows(markers[1])), "0@40 1@50")
	prints(t, len(x.Flows(markers[2])), "0")

	next, _ := Next(flows, markers[0])
	otherEnd, _ := Next(flows, flows[0][2].Marker)
	previous, _ := Previous(flows, next.Marker)
	_, hasEarlier := Previous(flows, markers[0])
	prints(t, []any{next.Time, otherEnd.Time, previous.Time, hasEarlier}, "[20 10 10 false]")
}

func TestMessageIsAFlowBetweenItsEnds(t *testing.T) {
	const row = `[0,%d,0,0,{"type":"IPC","otherPid":%d,"messageSeqno":%d,"messageType":"M","direction":%q}]`
	x := indexWithFlows(t,
		thread(1, 1, fmt.Sprintf(row, 10, 2, 1, "sending"), fmt.Sprintf(row, 12, 2, 2, "sending")),
		thread(2, 2, fmt.Sprintf(row, 30, 1, 1, "receiving")))
	prints(t, spellFlows(x.Flows(x.Markers(0)[0])), "0@10 1@30")
	prints(t, spellFlows(x.Flows(x.Markers(1)[0])), "0@10 1@30")
	prints(t, len(x.Flows(x.Markers(0)[1])), "0")
}

func TestKeysFindEachMarkerAgain(t *testing.T) {
	rows := thread(1, 1, `[0,10.1,0,0]`, `[0,10.1,0,0]`, `[1,10.1,20,1]`, `[1,1e-7,0,0]`)
	x := indexOf(t, rows)
	reread := indexOf(t, rows)
	for i, m := range x.Markers() {
		if reread.Find(x.Key(m)) != reread.Markers()[i] {
			t.Errorf("the key %q does not find marker %d", x.Key(m), i)
		}
	}
	for _, key := range []string{"", "nonsense", "9 1010.1 0", "-1 0 0", "0 1010.1 3", "0 1010.1 -1", "0 NaN 0"} {
		prints(t, x.Find(key) == Marker{}, "true")
	}
}

func TestMilestonesBelongToTopLevelPages(t *testing.T) {
	const navigation = `"type":"tracing","category":"Navigation"`
	rows := thread(1, 1,
		`[0,10,20,1,{"type":"Text","innerWindowID":5}]`,
		`[1,10,22,1,{"type":"L","innerWindowID":5}]`, `[1,10,35,1,{"type":"L","innerWindowID":6}]`,
		`[2,30,0,2,{`+navigation+`,"innerWindowID":5}]`, `[2,0,33,3,{`+navigation+`,"innerWindowID":5}]`,
		`[3,40,41,1,{`+navigation+`,"innerWindowID":5}]`,
		`[3,50,51,1,{`+navigation+`,"innerWindowID":7}]`, `[3,60,61,1,{`+navigation+`,"innerWindowID":8}]`,
		`[3,70,71,1,{"type":"Text"}]`)
	names := `"FirstContentfulPaint","LargestContentfulPaint","DOMContentLoaded","Load",`
	x := indexWithFlows(t, strings.Replace(rows, `"stringTable":[`, `"stringTable":[`+names, 1), thread(2, 2))
	prints(t, x.Milestones(0), "[{FirstContentfulPaint 20 10 https://a.test/} {DOMContentLoaded 30 20 https://a.test/} "+
		"{LargestContentfulPaint 35 25 https://a.test/} {Load 40 30 https://a.test/}]")
	prints(t, x.Milestones(1), "[]")
}
