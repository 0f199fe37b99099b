package findings_test

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"tokay/app"
	"tokay/internal/app/findings"
	"tokay/internal/model/load"
	"tokay/model/analysis"
	"tokay/model/analysis/marker"
)

func reportOn(t *testing.T, file io.Reader) *findings.Report {
	t.Helper()
	p, err := load.Read(t.Context(), file, load.Options{})
	if err != nil {
		t.Fatal(err)
	}
	snapshot := &app.Snapshot{Profile: p, Analyzer: analysis.New(p, nil)}
	report, err := findings.Find(t.Context(), snapshot, marker.NewIndex(p))
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// findIn returns the rule and the function of each problem in a file.
func findIn(t *testing.T, file io.Reader) string {
	t.Helper()
	var found []string
	for _, f := range reportOn(t, file).Problems() {
		found = append(found, strings.Join(strings.Fields(brief(f))[:2], " "))
	}
	slices.Sort(found)
	return strings.Join(found, ", ")
}

// The page beside the recording has these faults. Its machine was so busy that five more tasks took over 50 ms.
func TestFaultsInARealChromeTrace(t *testing.T) {
	file, err := os.Open("../../model/chrome/testdata/page.json.gz")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	wantText(t, findIn(t, file),
		"forced-reflow fitRows, gc-pressure keepHistory, long-task priceOrders, render-blocking -, request-chain -")
}

// chromeTrace repeats some events 20 times, 100 ms apart. Each is its name, its start and its duration in ms,
// and any more members.
func chromeTrace(events ...string) io.Reader {
	text := `[{"ph":"M","name":"thread_name","args":{"name":"CrRendererMain"}}`
	for round := range 20 {
		for _, event := range events {
			var name, rest string
			var start, duration int
			_, _ = fmt.Sscan(event, &name, &start, &duration, &rest) // The last part may be absent.
			text += fmt.Sprintf(`,{"ph":"X","name":%q,"ts":%d,"dur":%d%s}`, name, 1000*(100*round+start), 1000*duration, rest)
		}
	}
	return strings.NewReader(text + "]")
}

func TestChromesEvidence(t *testing.T) {
	for name, c := range map[string]struct {
		events []string
		want   string
	}{
		"two reads in a frame":    {[]string{"FunctionCall 0 20", "Layout 1 5", "Layout 10 5", "PrePaint 30 1"}, "forced-reflow -"},
		"one read in a frame":     {[]string{"FunctionCall 0 20", "UpdateLayoutTree 1 5", "Layout 6 5", "PrePaint 30 1"}, ""},
		"layouts outside scripts": {[]string{"FunctionCall 0 1", "Layout 1 5", "Layout 10 5", "PrePaint 30 1"}, ""},
		"a task that ran":         {[]string{`RunTask 0 80 ,"tts":0,"tdur":70000`}, "long-task -"},
		"a task that got no CPU":  {[]string{`RunTask 0 80 ,"tts":0,"tdur":5000`}, ""},
		"a slow click":            {[]string{`EventDispatch 0 100 ,"args":{"data":{"type":"click"}}`}, "slow-interaction -"},
		"GC without a script":     {[]string{"MajorGC 0 40"}, ""},
	} {
		t.Run(name, func(t *testing.T) { wantText(t, findIn(t, chromeTrace(c.events...)), c.want) })
	}
}

func TestCollectionsInV8sSamples(t *testing.T) {
	profile := func(round string) io.Reader {
		samples := strings.Repeat(round, 30)
		return strings.NewReader(`{"nodes":[{"id":1,"callFrame":{"functionName":"fill","url":"a.js"}},
			{"id":2,"callFrame":{"functionName":"(garbage collector)"}},{"id":3,"callFrame":{"functionName":"(idle)"}}],
			"samples":[` + samples + `3],"timeDeltas":[` + strings.Repeat("1000,", len(samples)/2) + `1000]}`)
	}
	wantText(t, findIn(t, profile("1,1,2,2,2,2,2,3,")), "gc-pressure fill")
	wantText(t, findIn(t, profile("3,3,2,2,2,2,2,3,")), "")
}

func TestATraceWithoutSamplesIsNotCalledHealthy(t *testing.T) {
	ofProgram := strings.NewReader(`[{"ph":"X","name":"Compile","ts":0,"dur":9000000}]`)
	for _, c := range []struct {
		file             io.Reader
		verdict, checked string
	}{
		{ofProgram, "so nothing could be checked.", "requests were not checked"},
		{chromeTrace("RunTask 0 5"), "and the markers alone show no problem.", "requests were checked by their markers"},
		{chromeTrace("RunTask 0 80"), "1 problem stands out", "requests were checked by their markers"},
	} {
		report := reportOn(t, c.file)
		gaps := fmt.Sprint(report.Unchecked)
		isExplained := strings.Contains(gaps, c.checked) && strings.Contains(gaps, "the trace has no samples")
		if !report.LacksSamples || !strings.Contains(report.Summary, c.verdict) || !isExplained {
			t.Errorf("got %q with the gaps %s, want %q and %q", report.Summary, gaps, c.verdict, c.checked)
		}
	}
}
