package ui

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"tokay/app/cli"
	"tokay/internal/app/report"
)

// The tests in this file hold the window and the commands to the same figures and verdicts.

// command runs a tokay command, and decodes the JSON that it prints.
func (r *rig) command(into any, args ...string) {
	r.Helper()
	var printed, warnings bytes.Buffer
	code := cli.Main(append(args, "--json"), cli.Stdio{Out: &printed, Err: &warnings}, nil)
	if code != 0 {
		r.Fatalf("tokay %v ended with %d: %s", args, code, &warnings)
	}
	r.must(json.Unmarshal(printed.Bytes(), into))
}

// loadWithSymbols opens a case with all its threads and symbols. It returns the arguments that give a command the same.
func (r *rig) loadWithSymbols(name string) []string {
	p := r.loadCase(name)
	r.drop(inCase(name, "symbols"))
	r.choose("Timeline", "Tracks")
	r.tap("Show All")
	r.tap("Merge All Shown")
	return []string{p.Document().Input.Path, "--symbols", inCase(name, "symbols"), "--cache-dir", r.options.Symbols.CacheDir}
}

// rowsOf returns some columns of every row of the table on screen, with tabs between them.
func (r *rig) rowsOf(titles ...string) []string {
	list := r.currentTable()
	var rows []string
	for _, texts := range allRows(list) {
		var cells []string
		for _, title := range titles {
			cells = append(cells, texts[columnOf(list, title)])
		}
		rows = append(rows, strings.Join(cells, "\t"))
	}
	return rows
}

func (r *rig) wantSameRows(inWindow, printed []string) {
	r.Helper()
	if len(printed) == 0 || !slices.Equal(inWindow, printed) {
		r.Errorf("the window shows\n%s\nand the command prints\n%s", strings.Join(inWindow, "\n"), strings.Join(printed, "\n"))
	}
}

func tabbed(cells ...string) string { return strings.Join(cells, "\t") }

func TestTheWindowAndTheCommandsAgreeOnLibraries(t *testing.T) {
	for _, name := range []string{"dwarf5", "wrong-build", "exports-only", "fat-manual", "multiprocess"} {
		r := newRig(t)
		var libraries []struct {
			Name, StatusWord string
			Named, Addresses int
			NeedsAttention   bool
		}
		r.command(&libraries, append([]string{"libs", "--all"}, r.loadWithSymbols(name)...)...)
		var printed []string
		troubled := 0
		for _, lib := range libraries {
			printed = append(printed, tabbed(lib.Name, lib.StatusWord, report.Count(lib.Named)+" / "+report.Count(lib.Addresses)))
			if lib.NeedsAttention {
				troubled++
			}
		}
		r.tap("Libraries")
		if troubled > 0 {
			r.tap(fmt.Sprintf("Need attention (%d)", troubled))
		}
		r.tap("All ")
		r.wantSameRows(r.rowsOf("Library", "Status", "Named"), printed)
	}
}

func TestTheWindowAndTheCommandsAgreeOnFunctions(t *testing.T) {
	r := newRig(t)
	var functions []struct {
		Name                         string
		Self, Total, SelfMs, TotalMs float64
	}
	r.command(&functions, append([]string{"functions", "--fold-unnamed"}, r.loadWithSymbols("multiprocess")...)...)
	var printed []string
	for _, f := range functions {
		printed = append(printed, tabbed(f.Name,
			report.Figure(f.Self), report.Figure(f.Total), report.Milliseconds(f.SelfMs), report.Milliseconds(f.TotalMs)))
	}
	r.tap("Functions")
	r.wantSameRows(r.rowsOf("Function", "Self", "Samples", "Self ms", "Total ms"), printed)
}

func TestTheWindowAndTheCommandsAgreeOnHealth(t *testing.T) {
	// Without its symbols, some of this case's stacks cannot be judged. They count against "complete" in both.
	for _, withSymbols := range []bool{true, false} {
		r := newRig(t)
		var arguments []string
		if withSymbols {
			arguments = r.loadWithSymbols("unwind-tables")
		} else {
			arguments = []string{r.loadCase("unwind-tables").Document().Input.Path}
		}
		var health struct {
			Summary        string
			CompleteStacks float64
		}
		r.command(&health, append([]string{"health"}, arguments...)...)
		r.tap("Health")
		r.wantText(r.sheetText(), health.Summary+"\n", "\t"+report.Percent(health.CompleteStacks)+"\n")
	}
}

func TestTheWindowAndTheCommandsAgreeOnTheRecording(t *testing.T) {
	r := newRig(t)
	var info struct {
		Duration float64
		Threads  []struct{}
	}
	r.command(&info, "info", recording)
	r.load(recording)
	r.tap("Info")
	r.wantText(r.sheetText(), tabbed("Duration", report.Duration(info.Duration)), fmt.Sprint(len(info.Threads), " threads"))
}

func TestTheWindowAndTheCommandsAgreeOnAComparison(t *testing.T) {
	r := newRig(t)
	before := r.synthetic("before.json", slices.Concat(repeated(100, "main", "slow"), repeated(100, "main", "steady"))...)
	after := r.synthetic("after.json", slices.Concat(repeated(300, "main", "slow"), repeated(104, "main", "steady"))...)
	var changes []struct {
		Name                  string
		SelfBefore, SelfAfter float64
	}
	r.command(&changes, "diff", before, after, "--no-idle", "--fold-unnamed")
	var printed []string
	for _, change := range changes {
		printed = append(printed, tabbed(change.Name, report.Exact(change.SelfBefore), report.Exact(change.SelfAfter)))
	}
	r.load(before)
	r.load(after)
	r.compareItems()[0].Action()
	r.settle()
	_, exportRows := r.currentTable().Export()
	var inWindow []string
	for _, row := range exportRows() {
		inWindow = append(inWindow, tabbed(row[columnOf(r.currentTable(), "Function")], row[0], row[1]))
	}
	r.wantSameRows(inWindow, printed)
}

func TestTheWindowAndTheCommandsListTheSameLags(t *testing.T) {
	r := newRig(t)
	var health struct {
		Lags []struct{ Due, Taken float64 }
	}
	r.command(&health, "health", pageLoad, "--no-symbols")
	worst := report.Figure(health.Lags[0].Due) + " " + report.Figure(health.Lags[0].Taken)
	var printed bytes.Buffer
	cli.Main([]string{"health", pageLoad, "--no-symbols"}, cli.Stdio{Out: &printed, Err: &printed}, nil)
	r.options.NoSymbols = true
	r.load(pageLoad)
	r.tap("Health")
	for _, text := range []string{printed.String(), r.sheetText()} {
		r.wantText(strings.Join(strings.Fields(text), " "), "Samples due Taken", worst, "more stretch")
	}
}
