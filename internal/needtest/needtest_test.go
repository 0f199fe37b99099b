package needtest

import (
	"os"
	"runtime"
	"testing"
)

// recorder stands in for a test, and notes how it was ended.
type recorder struct {
	testing.TB
	outcome string
}

func (r *recorder) Fatalf(string, ...any) {
	r.outcome = "failed"
	runtime.Goexit()
}

func (r *recorder) Skip(...any) {
	r.outcome = "skipped"
	runtime.Goexit()
}

func TestAMissingProgramFailsOnlyInCI(t *testing.T) {
	present, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	inCI := "failed"
	if runtime.GOOS == "windows" {
		inCI = "skipped"
	}
	for _, test := range []struct{ ci, program, want string }{
		{"true", "no-such-program", inCI},
		{"false", "no-such-program", "skipped"},
		{"", "no-such-program", "skipped"},
		{"true", present, "ran"},
	} {
		t.Setenv("CI", test.ci)
		inner := &recorder{TB: t, outcome: "ran"}
		ended := make(chan struct{})
		go func() {
			defer close(ended)
			Programs(inner, test.program)
		}()
		<-ended
		if inner.outcome != test.want {
			t.Errorf("with CI=%q, a test that needs %s %s, want %s", test.ci, test.program, inner.outcome, test.want)
		}
	}
}
