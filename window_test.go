//go:build linux && cgo

package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tokay/internal/desktoptest"
)

// TestMain lets the test binary stand in for the program, which saves linking Fyne again.
func TestMain(m *testing.M) {
	if os.Getenv("TOKAY_TEST_AS_PROGRAM") != "" {
		main()
	}
	os.Exit(m.Run())
}

func program(args ...string) *exec.Cmd {
	command := exec.Command(os.Args[0], args...)
	command.Env = append(os.Environ(), "TOKAY_TEST_AS_PROGRAM=1")
	return command
}

func copyFile(t *testing.T, from, to string) {
	t.Helper()
	content, err := os.ReadFile(from)
	if err == nil {
		err = os.WriteFile(to, content, 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestDropSymbolsOnTheRealWindowAndExport(t *testing.T) {
	const source = "testdata/cases/c-names"
	home, folder := t.TempDir(), t.TempDir()
	t.Setenv("XDG_CONFIG_HOME", home)
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path="+filepath.Join(home, "none")) // No portal, so the built-in dialog.
	t.Setenv("FYNE_SCALE", "1")
	desktoptest.StartDisplay(t)
	desktoptest.Needs(t, "openbox")
	desktoptest.Start(t, exec.Command("openbox"))

	profile := filepath.Join(folder, "slow page.json")
	copyFile(t, source+"/profile.json", profile)
	var log bytes.Buffer
	tokay := program(profile)
	tokay.Stderr = &log
	t.Cleanup(func() {
		if strings.Contains(log.String(), "Error in Fyne call thread") || t.Failed() {
			t.Errorf("the window logged:\n%s", &log)
		}
	})
	desktoptest.Start(t, tokay)
	window := desktoptest.AwaitWindow(t, "slow page.json")

	remembered := func() bool {
		settings, _ := os.ReadFile(filepath.Join(home, "tokay", "settings.json"))
		return bytes.Contains(settings, []byte("c-names"))
	}
	desktoptest.Run(t, "scripts/drop-files.py", window, "400", "400", source+"/symbols")
	if !desktoptest.Eventually(remembered) {
		t.Fatal("the dropped folder was not taken")
	}

	// Nothing outside the window tells when a menu or a dialog has opened, so a slow machine gets more tries.
	exported := filepath.Join(folder, "slow page-symbolicated.json")
	for pause := time.Second / 2; !exists(exported); pause *= 2 {
		if pause > 10*time.Second {
			t.Fatal("File > Export wrote no file")
		}
		for _, input := range [][]string{
			{"windowactivate", "--sync", window, "key", "Escape", "Escape"},
			{"mousemove", "--window", window, "20", "12", "click", "1"},
			{"key", "--repeat", "8", "Down"}, // Export… is the eighth item.
			{"key", "Return"},
			{"key", "Return"}, // as processed JSON
			{"key", "Return"}, // under the suggested name
		} {
			desktoptest.Run(t, "xdotool", input...)
			time.Sleep(pause)
		}
	}
	wantNames(t, exported, source+"/expected.json")
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func readJSON(t *testing.T, path string, into any) {
	t.Helper()
	content, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(content, into)
	}
	if err != nil {
		t.Fatal(err)
	}
}

// wantNames looks in an export's strings for each C name of a case's answer.
func wantNames(t *testing.T, exported, answer string) {
	t.Helper()
	var (
		expected struct{ Folded map[string]float64 }
		export   struct {
			Shared struct{ StringArray []string }
		}
	)
	readJSON(t, answer, &expected)
	readJSON(t, exported, &export)
	has, checked := map[string]bool{}, 0
	for _, text := range export.Shared.StringArray {
		has[text] = true
	}
	for stack := range expected.Folded {
		for name := range strings.SplitSeq(stack, ";") {
			if strings.ContainsAny(name, "(?") {
				continue
			}
			if checked++; !has[name] {
				t.Fatalf("the export lacks %q", name)
			}
		}
	}
	if checked == 0 {
		t.Fatal("the case has no C names")
	}
}

func TestDemoWithoutAReachableDisplayPrintsItsTree(t *testing.T) {
	for _, display := range []string{"", ":54321"} {
		t.Setenv("DISPLAY", display)
		t.Setenv("WAYLAND_DISPLAY", "")
		t.Setenv("XDG_CONFIG_HOME", t.TempDir())
		output, err := program("--demo").CombinedOutput()
		if text := string(output); err != nil || !strings.Contains(text, "display") || !strings.Contains(text, "fitBar") {
			t.Errorf("with DISPLAY=%q: %v\n%s", display, err, text)
		}
	}
}
