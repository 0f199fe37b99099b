package analysis

import (
	"strings"
	"testing"

	"tokay/internal/crash"
)

func brokenJob() { panic("a bug") }

func TestAWorkersPanicReachesTheCaller(t *testing.T) {
	err := crash.Catch(func() error {
		together(func() {}, brokenJob)
		return nil
	})
	bug := crash.Find(err)
	if bug == nil || !strings.Contains(bug.Stack, "brokenJob") {
		t.Errorf("got %v, want the panic with the worker's stack", err)
	}
}
