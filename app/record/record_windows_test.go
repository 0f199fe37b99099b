package record

import (
	"crypto/rand"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

// roleVariable makes the test program stand in for one of Firefox's processes.
const roleVariable = "TOKAY_TEST_FIREFOX_ROLE"

func TestMain(m *testing.M) {
	var err error
	switch role := os.Getenv(roleVariable); {
	case role == "":
		m.Run()
	case os.Getenv("MOZ_PROFILER_HELP") != "":
	case role == "launcher":
		browser := exec.Command(os.Args[0])
		browser.Env = append(os.Environ(), roleVariable+"=browser")
		err = browser.Run()
	default:
		// The browser writes its profile once its window has been closed.
		title := windows.StringToUTF16Ptr("A stand-in for Firefox")
		_, err = windows.MessageBox(0, title, title, windows.MB_OKCANCEL)
		err = errors.Join(err, os.WriteFile(os.Getenv("MOZ_PROFILER_SHUTDOWN"), []byte("{}"), 0o600))
	}
	if err != nil {
		panic(err)
	}
}

func TestTheDurationClosesTheWindowOfTheLaunchersChild(t *testing.T) {
	t.Setenv(roleVariable, "launcher")
	options := Options{Firefox: os.Args[0], Out: filepath.Join(t.TempDir(), "out.json"), Duration: time.Millisecond}
	path, err := Run(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	saved, err := os.ReadFile(path)
	if string(saved) != "{}" {
		t.Errorf("saved %q: %v", saved, err)
	}
}

func emptyProgram(t *testing.T, folder string) string {
	t.Helper()
	program := filepath.Join(folder, "firefox.exe")
	err := errors.Join(os.MkdirAll(folder, 0o700), os.WriteFile(program, nil, 0o600))
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func TestFindLooksInProgramFilesAndThenInTheRegistry(t *testing.T) {
	realKey := appPath
	appPath = `Software\Tokay test ` + rand.Text()
	key, _, err := registry.CreateKey(registry.CURRENT_USER, appPath, registry.SET_VALUE)
	if err != nil {
		t.Fatal(err)
	}
	defer func() {
		key.Close()
		_ = registry.DeleteKey(registry.CURRENT_USER, appPath)
		appPath = realKey
	}()
	programFiles := t.TempDir()
	t.Setenv("ProgramFiles", programFiles)
	for _, name := range []string{"PATH", "ProgramFiles(x86)", "LocalAppData"} {
		t.Setenv(name, "")
	}
	expect := func(want string) {
		t.Helper()
		got, err := findInstalled()
		if got != want {
			t.Errorf("found %q (%v), want %q", got, err, want)
		}
	}

	// A variable that is not set must not make the current folder a place for programs.
	t.Chdir(t.TempDir())
	emptyProgram(t, "Mozilla Firefox")
	expect("")

	elsewhere := emptyProgram(t, t.TempDir())
	err = key.SetStringValue("", elsewhere)
	if err != nil {
		t.Fatal(err)
	}
	expect(elsewhere)
	expect(emptyProgram(t, filepath.Join(programFiles, "Mozilla Firefox")))
}
