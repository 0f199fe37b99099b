package cli

import (
	"bytes"
	"strings"
	"testing"
)

func TestReportOfAComparison(t *testing.T) {
	before := writeRuns(t, testRun{layout: 100, paint: 300, line: 10})
	after := writeRuns(t, testRun{layout: 200, paint: 300, line: 10})
	reportWith := func(flags ...string) string {
		var page, messages bytes.Buffer
		args := append([]string{"report", "--before", before, "--after", after, "-o", "-"}, flags...)
		code := Main(args, Stdio{Out: &page, Err: &messages}, nil)
		if code != 0 {
			t.Fatalf("exit %d: %s", code, &messages)
		}
		return page.String()
	}

	page := reportWith()
	const verdict = "Slower: the typical run went from 400 ms to 500 ms"
	for _, want := range []string{verdict, "layout accounts for most of it", "app.js:10", ">frame<", before} {
		if !strings.Contains(page, want) {
			t.Errorf("the report lacks %q", want)
		}
	}
	if dots := strings.Count(page, "<circle"); dots != 10 {
		t.Errorf("%d dots stand for 10 runs", dots)
	}

	shared := reportWith("--remove-all")
	for _, private := range []string{"localhost", "app.js", ">frame<", before, after} {
		if strings.Contains(shared, private) {
			t.Errorf("--remove-all left %q", private)
		}
	}
	if !strings.Contains(shared, verdict) || !strings.Contains(shared, "layout accounts for most of it") {
		t.Error("--remove-all took the verdict")
	}
}
