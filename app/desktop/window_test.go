//go:build linux && cgo

package desktop

import (
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"tokay/assets"
	"tokay/internal/desktoptest"
	"tokay/internal/racetest"
)

func TestADoubleClickBringsUpTheProfilesWindow(t *testing.T) {
	racetest.Skip(t, "the program that it builds has no detector")
	program := filepath.Join(t.TempDir(), "My Programs", "tokay")
	desktoptest.Run(t, "go", "build", "-o", program, "tokay")
	newDesktop(t)
	desktoptest.StartDisplay(t)
	if output := desktoptest.Run(t, program, "install-desktop"); !strings.HasPrefix(output, "Registered ") {
		t.Errorf("with the window built in, a command under C.UTF-8 prints:\n%s", output)
	}

	folder := filepath.Join(t.TempDir(), "Загрузки")
	profile := write(t, filepath.Join(folder, "Firefox 2026-01-02 10.11 profile.json.gz"), string(assets.DemoProfile))
	// The program inherits gio's output, so reading that to its end would wait for the window to close.
	if err := exec.Command("gio", "open", profile).Run(); err != nil {
		t.Fatal(err)
	}
	window := desktoptest.AwaitWindow(t, filepath.Base(profile))

	if got := handler(t, write(t, filepath.Join(folder, "package.json"), `{"name": "a"}`)); got != "editor.desktop" {
		t.Errorf("package.json opens in %q", got)
	}

	pid, err := strconv.Atoi(desktoptest.Run(t, "xdotool", "getwindowpid", window))
	if err != nil {
		t.Fatal(err)
	}
	if err := syscall.Kill(pid, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	// Until then it may write to the home that is about to be removed.
	desktoptest.Eventually(func() bool { return desktoptest.Window(filepath.Base(profile)) == "" })
}
