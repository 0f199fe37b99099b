package cli

import (
	"io"
	"strings"
	"testing"
)

func TestPanicPrintsItsStackAndExits1(t *testing.T) {
	t.Setenv("DISPLAY", ":0")
	var stderr strings.Builder
	code := Main(nil, Stdio{Out: io.Discard, Err: &stderr}, func(WindowRequest) error { panic("planted") })
	text := stderr.String()
	if code != 1 || !strings.HasPrefix(text, "tokay: internal error in Tokay: planted\n") ||
		!strings.Contains(text, "TestPanicPrintsItsStack") {
		t.Errorf("exit %d with:\n%s", code, text)
	}
}

func TestATraceWithoutSamplesBlamesNoFilter(t *testing.T) {
	const trace = `[{"name":"build","ph":"X","ts":1,"dur":5,"pid":1,"tid":1}]`
	var stderr strings.Builder
	stdio := Stdio{In: strings.NewReader(trace), Out: io.Discard, Err: &stderr}
	Main([]string{"functions", "-", "--no-symbols"}, stdio, nil)
	if !strings.Contains(stderr.String(), "holds no samples; 'tokay markers'") {
		t.Errorf("got %q", stderr.String())
	}
}
