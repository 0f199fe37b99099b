package commandline_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"tokay/app"
	"tokay/app/cli"
	"tokay/internal/app/commandline"
	"tokay/internal/app/statetest"
	"tokay/internal/app/viewstate"
	"tokay/model/analysis"
)

const testdata = "../../../testdata/"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, profile string, options app.Options) (*app.Document, *app.Snapshot) {
	t.Helper()
	doc, err := app.Open(t.Context(), app.Input{Path: testdata + profile}, options)
	must(t, err)
	t.Cleanup(doc.Close)
	must(t, doc.Start(nil))
	snapshot, err := doc.Wait(t.Context())
	must(t, err)
	return doc, snapshot
}

// run has a real shell split a line, and runs the command with some more flags.
func run(t *testing.T, line string, more ...string) []byte {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("the line is for PowerShell")
	}
	words, err := exec.Command("sh", "-c", `tokay() { printf '%s\0' "$@"; }; `+line).Output()
	must(t, err)
	args := strings.Split(strings.TrimSuffix(string(words), "\x00"), "\x00")
	var out, errors bytes.Buffer
	if code := cli.Main(append(args, more...), cli.Stdio{Out: &out, Err: &errors}, nil); code != 0 {
		t.Fatalf("%s exits with %d: %s", line, code, &errors)
	}
	return out.Bytes()
}

type printedNode struct {
	Name        string
	Total, Self float64
	Children    []printedNode
}

func flatten(nodes []printedNode, depth int) (rows []string) {
	for _, node := range nodes {
		rows = append(rows, fmt.Sprintf("%d %s %g %g", depth, node.Name, node.Total, node.Self))
		rows = append(rows, flatten(node.Children, depth+1)...)
	}
	return rows
}

func TestTheCommandPrintsTheRowsOfTheViewOrSaysThatItDoesNot(t *testing.T) {
	var withSymbols, withFix, withMap app.Options
	withSymbols.Symbols.Paths = []string{testdata + "cases/multiprocess/symbols"}
	withFix.Fixes = []app.NamedFix{{Library: "libxul.so"}}
	withFix.Fixes[0].File = testdata + "cases/forced/symbols/relinked/libxul.so"
	withMap.Maps = []app.NamedMap{{Script: "app.js", File: testdata + "web/esbuild/app.js.map"}}
	for profile, options := range map[string]app.Options{
		"cases/multiprocess/profile.json": withSymbols,
		"cases/forced/profile.json":       withFix,
		"web/profile.json":                withMap,
	} {
		doc, snapshot := open(t, profile, options)
		const seeds = 50
		exact := 0
		for seed := range uint64(seeds) {
			state := statetest.Random(t, rand.New(rand.NewPCG(seed, 1)), snapshot.Analyzer)
			if state.View == viewstate.Functions {
				state.View = viewstate.CallTree
			}
			command, err := commandline.For(t.Context(), snapshot, state)
			must(t, err)
			line, err := command.Line(doc)
			must(t, err)
			if command.Caveat != "" {
				run(t, line)
				continue
			}
			exact++
			var roots []printedNode
			must(t, json.Unmarshal(run(t, line, "--format", "json"), &roots))
			want, _ := statetest.Rows(t, snapshot.Analyzer, state)
			if got := flatten(roots, 0); !slices.Equal(got, want) {
				t.Errorf("seed %d: %s prints\n%q\nwant\n%q", seed, line, got, want)
			}
		}
		if exact < seeds*3/4 {
			t.Errorf("%s: only %d of %d commands are exact", profile, exact, seeds)
		}
	}
}

func TestAStepWithoutAFlagIsNamed(t *testing.T) {
	_, snapshot := open(t, "cases/forced/profile.json", app.Options{})
	start := snapshot.Profile.Meta.Start
	state := viewstate.New(0)
	spans := []analysis.Range{{Start: start + 1, End: start + 5}, {Start: start + 9, End: start + 12}}
	state.Push(viewstate.Step{Label: "Inside Reflow", During: spans})
	command, err := commandline.For(t.Context(), snapshot, state)
	must(t, err)
	if !strings.Contains(command.Caveat, "no flag stands for “Inside Reflow”") {
		t.Errorf("the caveat is %q", command.Caveat)
	}
}

func TestTextThatATerminalWouldActOnIsNotCopied(t *testing.T) {
	doc, snapshot := open(t, "cases/forced/profile.json", app.Options{})
	state := viewstate.New(0)
	state.View = viewstate.Markers
	planted := filepath.Join(t.TempDir(), "planted")
	state.SetOption("markers.search", "'$(touch "+planted+")")
	command, err := commandline.For(t.Context(), snapshot, state)
	must(t, err)
	line, err := command.Line(doc)
	must(t, err)
	run(t, line)
	if found, _ := filepath.Glob(planted); found != nil {
		t.Errorf("the shell acted on %s", line)
	}

	state.SetOption("markers.search", "a\x1b[201~b")
	command, err = commandline.For(t.Context(), snapshot, state)
	must(t, err)
	if line, err := command.Line(doc); err == nil {
		t.Errorf("got %q", line)
	}
}
