//go:build linux

package record_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tokay/app/cli"
	"tokay/app/record"
	"tokay/internal/needtest"
	"tokay/internal/offlinetest"
)

// The functions have the same body, and each is called often enough for the JIT to settle.
const twoLoopsPage = `<!doctype html><script>
function steady(n) { let x = 1; for (let i = 0; i < n; i++) x = (Math.imul(x, 48271) + i) | 0; return x; }
function grows(n) { let x = 2; for (let i = 0; i < n; i++) x = (Math.imul(x, 48271) + i) | 0; return x; }
for (let round = 0; round < 20; round++) document.title = steady(1e7) + grows(%d * 3e7);
</script>`

// offlineFirefox returns a program that runs the installed Firefox with loopback as its only network.
func offlineFirefox(t *testing.T) string {
	t.Helper()
	firefox, err := record.FindInstalled()
	if err != nil {
		needtest.Missing(t, "%v", err)
	}
	program := filepath.Join(t.TempDir(), "firefox")
	script := fmt.Sprintf("#!/bin/sh\nexec '%s' '%s' \"$@\"\n", strings.Join(offlinetest.Command(t), "' '"), firefox)
	if err := os.WriteFile(program, []byte(script), 0o755); err != nil {
		t.Fatal(err)
	}
	return program
}

func outputOf(t *testing.T, args ...string) string {
	t.Helper()
	var out, messages bytes.Buffer
	if code := cli.Main(args, cli.Stdio{Out: &out, Err: &messages}, nil); code != 0 {
		t.Fatalf("%q: exit %d: %s", args, code, &messages)
	}
	return out.String()
}

type functionChange struct {
	Name                                           string
	SelfBefore, SelfAfter, TotalBefore, TotalAfter float64
}

func changesBetween(t *testing.T, before, after string) (changes []functionChange) {
	t.Helper()
	// Other threads wait for as long as the page works, and on a busy machine for much longer.
	if err := json.Unmarshal([]byte(outputOf(t, "diff", before, after, "--thread", "file:// Content", "--no-idle", "--json")), &changes); err != nil {
		t.Fatal(err)
	}
	return changes
}

func TestDiffOfTwoRecordingsPutsTheSlowerFunctionFirst(t *testing.T) {
	firefox := offlineFirefox(t)
	t.Setenv("HOME", t.TempDir())
	recordPage := func(work int) string {
		dir := t.TempDir()
		page := filepath.Join(dir, "page.html")
		if err := os.WriteFile(page, fmt.Appendf(nil, twoLoopsPage, work), 0o600); err != nil {
			t.Fatal(err)
		}
		return strings.TrimSpace(outputOf(t, "record", "--firefox", firefox, "--interval", "4", "-o", dir,
			"--", "--headless", "--screenshot", filepath.Join(dir, "page.png"), "file://"+page))
	}
	before, after := recordPage(1), recordPage(3)

	if changes := changesBetween(t, before, after); len(changes) == 0 || changes[0].Name != "grows" {
		t.Errorf("the largest changes are %+v", changes[:min(5, len(changes))])
	}
	for _, change := range changesBetween(t, after, after) {
		if change.SelfBefore != change.SelfAfter || change.TotalBefore != change.TotalAfter {
			t.Fatalf("a profile differs from itself: %+v", change)
		}
	}
}
