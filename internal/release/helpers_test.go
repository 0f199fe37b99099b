package release

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tokay/app/cli"
)

const casesDir = "../../testdata/cases"

// result is what one run of a command gave.
type result struct {
	exitCode int
	stdout   string
	stderr   string
}

// runPresent runs a command of the present code.
func runPresent(args ...string) result {
	var stdout, stderr bytes.Buffer
	stdio := cli.Stdio{In: strings.NewReader(""), Out: &stdout, Err: &stderr}
	exitCode := cli.Main(args, stdio, nil)
	return result{exitCode: exitCode, stdout: stdout.String(), stderr: stderr.String()}
}

// useEmptyHome keeps the user's own cache and settings out of a test.
func useEmptyHome(t *testing.T) {
	t.Helper()
	home := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "LocalAppData", "AppData"} {
		t.Setenv(name, home)
	}
}

// forEachRelease runs a subtest for the folder of each release.
func forEachRelease(t *testing.T, test func(t *testing.T, releaseDir string)) {
	t.Helper()
	useEmptyHome(t)
	dirs, err := filepath.Glob("testdata/[0-9]*")
	must(t, err)
	if len(dirs) == 0 {
		t.Fatal("testdata holds no release")
	}
	for _, dir := range dirs {
		t.Run(filepath.Base(dir), func(t *testing.T) { test(t, dir) })
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func readText(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	return string(content)
}

func parseJSON[T any](t *testing.T, text string) T {
	t.Helper()
	var value T
	must(t, json.Unmarshal([]byte(text), &value))
	return value
}
