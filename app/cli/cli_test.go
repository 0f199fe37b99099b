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
