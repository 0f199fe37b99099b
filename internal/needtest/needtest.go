// Package needtest handles tests that need something of the machine, such as a program or a network namespace.
//
// On a developer's machine such a test is skipped if the thing is missing. With CI=true it fails, so that
// no test can silently stop running. Only tests import this package.
package needtest

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"testing"
)

// Missing ends a test that the machine cannot run. The message says what the machine lacks.
func Missing(t testing.TB, format string, args ...any) {
	t.Helper()
	message := fmt.Sprintf(format, args...)
	inCI, _ := strconv.ParseBool(os.Getenv("CI"))
	if inCI {
		t.Fatalf("%s (with CI=true, this test may not be skipped)", message)
	}
	t.Skip(message)
}

// Programs calls Missing unless all the programs are on PATH.
func Programs(t testing.TB, programs ...string) {
	t.Helper()
	for _, program := range programs {
		_, err := exec.LookPath(program)
		if err != nil {
			Missing(t, "%s is not installed; make test installs it", program)
		}
	}
}
