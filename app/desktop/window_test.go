//go:build linux && cgo

package desktop

import (
	"bufio"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"tokay/assets"
)

// startDisplay points DISPLAY at a new Xvfb.
func startDisplay(t *testing.T) {
	t.Helper()
	server := exec.Command("Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "1400x900x24")
	output, err := server.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = server.Process.Signal(syscall.SIGTERM)
		_ = server.Wait()
	})
	number, err := bufio.NewReader(output).ReadString('\n')
	if err != nil {
		t.Fatal("Xvfb did not start:", err)
	}
	t.Setenv("DISPLAY", ":"+strings.TrimSpace(number))
	t.Setenv("WAYLAND_DISPLAY", "")
}

// windowOf returns the visible window whose title matches and whose class is the menu entry's StartupWMClass.
func windowOf(title string) string {
	id, _ := exec.Command("xdotool", "search", "--onlyvisible", "--name", title).Output()
	ofClass, _ := exec.Command("xdotool", "search", "--onlyvisible", "--class", "^Tokay$").Output()
	if string(id) != string(ofClass) {
		return ""
	}
	return strings.TrimSpace(string(id))
}

func TestADoubleClickBringsUpTheProfilesWindow(t *testing.T) {
	needs(t, "Xvfb", "xdotool")
	program := filepath.Join(t.TempDir(), "My Programs", "tokay")
	command(t, "go", "build", "-o", program, "tokay")
	newDesktop(t)
	startDisplay(t)
	if output := command(t, program, "install-desktop"); !strings.HasPrefix(output, "Registered ") {
		t.Errorf("with the window built in, a command under C.UTF-8 prints:\n%s", output)
	}

	folder := filepath.Join(t.TempDir(), "Загрузки")
	profile := write(t, filepath.Join(folder, "Firefox 2026-01-02 10.11 profile.json.gz"), string(assets.DemoProfile))
	// The program inherits gio's output, so reading that to its end would wait for the window to close.
	if err := exec.Command("gio", "open", profile).Run(); err != nil {
		t.Fatal(err)
	}
	var window string
	if !eventually(func() bool { window = windowOf(filepath.Base(profile)); return window != "" }) {
		t.Fatal("no window of class Tokay has the profile's name")
	}

	if got := handler(t, write(t, filepath.Join(folder, "package.json"), `{"name": "a"}`)); got != "editor.desktop" {
		t.Errorf("package.json opens in %q", got)
	}

	pid, err := strconv.Atoi(strings.TrimSpace(command(t, "xdotool", "getwindowpid", window)))
	if err != nil {
		t.Fatal(err)
	}
	if err := syscall.Kill(pid, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	// Until then it may write to the home that is about to be removed.
	eventually(func() bool { return windowOf(filepath.Base(profile)) == "" })
}
