// Package needtest handles tests that need something of the machine, such as a program or a network namespace.
//
// On a developer's machine such a test is skipped if the thing is missing. With CI=true it fails, so that
// no test can silently stop running. On Windows it is always skipped, since make test installs nothing
// there. Only tests import this package.
package needtest

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"testing"
)

// Missing ends a test that the machine cannot run. The message says what the machine lacks.
func Missing(t testing.TB, format string, args ...any) {
	t.Helper()
	message := fmt.Sprintf(format, args...)
	inCI, _ := strconv.ParseBool(os.Getenv("CI"))
	if inCI && runtime.GOOS != "windows" {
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

// Restart skips a test that starts the test program again, where the kernel cannot run that program.
func Restart(t testing.TB) {
	t.Helper()
	if isUnderQEMU() {
		t.Skip("the test starts its own program again, which qemu-user cannot do without binfmt_misc")
	}
}

// VDSO skips a test that reads the process's vDSO, where the kernel's is not mapped.
func VDSO(t testing.TB) {
	t.Helper()
	if isUnderQEMU() {
		t.Skip("qemu-user does not map the kernel's vDSO")
	}
}

func isUnderQEMU() bool { return os.Getenv("TOKAY_TEST_EMULATOR") == "qemu-aarch64" }
