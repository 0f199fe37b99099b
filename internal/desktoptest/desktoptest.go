// Package desktoptest runs the real window on a virtual X display, for tests.
package desktoptest

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// Needs fails the test unless some programs are installed. make test installs them.
func Needs(t *testing.T, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			t.Fatalf("%s is not installed; make test installs it", program)
		}
	}
}

// Run returns a program's output, and fails the test if the program does.
func Run(t *testing.T, program string, args ...string) string {
	t.Helper()
	output, err := exec.Command(program, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", program, args, err, output)
	}
	return strings.TrimSpace(string(output))
}

// Start starts a program that runs until the test ends.
func Start(t *testing.T, command *exec.Cmd) {
	t.Helper()
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		// Either fails only if the program has ended already.
		_ = command.Process.Signal(os.Interrupt)
		_ = command.Wait()
	})
}

// StartDisplay points DISPLAY at a new Xvfb.
func StartDisplay(t *testing.T) {
	t.Helper()
	Needs(t, "Xvfb", "xdotool")
	server := exec.Command("Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "1400x900x24")
	output, err := server.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	Start(t, server)
	number, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		t.Fatal("Xvfb did not start:", err)
	}
	t.Setenv("DISPLAY", ":"+strings.TrimSpace(number))
	t.Setenv("WAYLAND_DISPLAY", "")
}

// Eventually reports whether something comes true within a minute.
func Eventually(holds func() bool) bool {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		if holds() {
			return true
		}
	}
	return false
}

// Window returns the ID of the visible window of class Tokay whose title matches, or nothing.
func Window(title string) string {
	id, _ := exec.Command("xdotool", "search", "--all", "--onlyvisible", "--name", title).Output()
	ofClass, _ := exec.Command("xdotool", "search", "--onlyvisible", "--class", "^Tokay$").Output()
	if string(id) != string(ofClass) {
		return ""
	}
	return strings.TrimSpace(string(id))
}

// AwaitWindow waits for Window to find one.
func AwaitWindow(t *testing.T, title string) (id string) {
	t.Helper()
	if !Eventually(func() bool { id = Window(title); return id != "" }) {
		t.Fatalf("no window of class Tokay is named %q", title)
	}
	return id
}
