package release

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var releasedBinary = flag.String("record", "", "write testdata/VERSION/commands.json from this tokay `binary`")

var (
	commandInHelp = regexp.MustCompile(`(?m)^  ([a-z-]+)  +[A-Z]`)
	// The groups are the short name, the long name, and the name of the value.
	flagInHelp = regexp.MustCompile(`(?m)^  (?:(-\w), |    )(--[\w-]+)( \S+)?`)
)

// TestRecord notes what a new release's commands accept and print.
func TestRecord(t *testing.T) {
	if *releasedBinary == "" {
		t.Skip("this runs only with -record, when a release is made")
	}
	useEmptyHome(t)
	recorded := promises{Flags: map[string][]string{"": flagsOf(t, "")}}
	for _, match := range commandInHelp.FindAllStringSubmatch(runReleased(t, "--help").stdout, -1) {
		recorded.Flags[match[1]] = flagsOf(t, match[1])
	}
	for line := range strings.Lines(readText(t, "testdata/commands.txt")) {
		command := strings.TrimSpace(line)
		if command != "" && !strings.HasPrefix(command, "#") {
			recorded.Runs = append(recorded.Runs, recordRun(t, command))
		}
	}

	content, err := json.MarshalIndent(recorded, "", " ")
	must(t, err)
	words := strings.Fields(runReleased(t, "--version").stdout)
	version := words[len(words)-1]
	must(t, os.WriteFile(filepath.Join("testdata", version, "commands.json"), append(content, '\n'), 0o644))
}

func flagsOf(t *testing.T, command string) []string {
	t.Helper()
	help := runReleased(t, strings.Fields(command+" --help")...).stdout
	var flags []string
	for _, match := range flagInHelp.FindAllStringSubmatch(help, -1) {
		value := ""
		if match[3] != "" {
			value = " VALUE"
		}
		if match[1] != "" {
			flags = append(flags, match[1]+value)
		}
		flags = append(flags, match[2]+value)
	}
	return flags
}

func recordRun(t *testing.T, command string) recordedRun {
	t.Helper()
	got := runReleased(t, argumentsOf(t, command)...)
	run := recordedRun{Command: command, ExitCode: got.exitCode}
	switch {
	case strings.HasSuffix(command, "-json"), strings.HasSuffix(command, "--format json"):
		run.Fields = fieldTypes(t, got.stdout)
	case strings.HasSuffix(command, "-csv"), strings.HasSuffix(command, "--format csv"):
		run.Columns, _, _ = strings.Cut(got.stdout, "\n")
	}
	return run
}

func runReleased(t *testing.T, args ...string) result {
	t.Helper()
	var stdout bytes.Buffer
	command := exec.CommandContext(t.Context(), *releasedBinary, args...)
	command.Stdout = &stdout
	err := command.Run()
	if !errors.As(err, new(*exec.ExitError)) {
		must(t, err)
	}
	return result{exitCode: command.ProcessState.ExitCode(), stdout: stdout.String()}
}
