package release

import (
	"encoding/json"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// promises is the content of a release's commands.json.
type promises struct {
	// Flags holds each command's flags, as in "--json" or "-o VALUE". The root command's name is empty.
	Flags map[string][]string `json:"flags"`
	Runs  []recordedRun       `json:"runs"`
}

// recordedRun is what a release did for one line of testdata/commands.txt.
type recordedRun struct {
	Command  string `json:"command"`
	ExitCode int    `json:"exitCode"`
	// Fields gives the type of each JSON field in the output, by a path such as "[].candidates[].id".
	Fields map[string]string `json:"fields,omitempty"`
	// Columns is the first line of CSV output.
	Columns string `json:"columns,omitempty"`
}

func readPromises(t *testing.T, releaseDir string) promises {
	t.Helper()
	return parseJSON[promises](t, readText(t, filepath.Join(releaseDir, "commands.json")))
}

// The flags are only parsed here, since some of them would start Firefox or open a connection.
func TestReleasedFlagsAreAccepted(t *testing.T) {
	forEachRelease(t, func(t *testing.T, releaseDir string) {
		for command, flags := range readPromises(t, releaseDir).Flags {
			help := runPresent(strings.Fields(command + " --help")...)
			if !strings.Contains(help.stdout, "Usage:\n  tokay "+command) {
				t.Errorf("the command %q is gone", command)
			}
			for _, flag := range flags {
				checkFlag(t, command, flag)
			}
		}
	})
}

func checkFlag(t *testing.T, command, flag string) {
	t.Helper()
	name, takesValue := strings.CutSuffix(flag, " VALUE")
	got := runPresent(strings.Fields(command + " --help " + name)...)
	if takesValue && !strings.Contains(got.stderr, "needs an argument") {
		t.Errorf("tokay %s %s must take a value: %s", command, name, got.stderr)
	}
	if !takesValue && got.exitCode != 0 {
		t.Errorf("tokay %s %s must be accepted without a value: %s", command, name, got.stderr)
	}
}

func TestReleasedExitCodesAndFieldsStay(t *testing.T) {
	forEachRelease(t, func(t *testing.T, releaseDir string) {
		for _, want := range readPromises(t, releaseDir).Runs {
			t.Run(want.Command, func(t *testing.T) { checkRun(t, want) })
		}
	})
}

func checkRun(t *testing.T, want recordedRun) {
	got := runPresent(argumentsOf(t, want.Command)...)
	if got.exitCode != want.ExitCode {
		t.Fatalf("the exit code is %d, want %d: %s", got.exitCode, want.ExitCode, got.stderr)
	}
	if want.Columns != "" {
		columns, _, _ := strings.Cut(got.stdout, "\n")
		if !strings.HasPrefix(columns+",", want.Columns+",") {
			t.Errorf("the columns are %s, but must start with %s", columns, want.Columns)
		}
	}
	if want.Fields == nil {
		return
	}
	fields := fieldTypes(t, got.stdout)
	for _, path := range slices.Sorted(maps.Keys(want.Fields)) {
		if fields[path] != want.Fields[path] {
			t.Errorf("the field %q has the type %q, want %q", path, fields[path], want.Fields[path])
		}
	}
}

// argumentsOf splits a line of commands.txt at its spaces, and fills in the variables.
func argumentsOf(t *testing.T, command string) []string {
	t.Helper()
	variables := map[string]string{"CASES": casesDir, "OUT": t.TempDir()}
	var args []string
	for word := range strings.FieldsSeq(command) {
		args = append(args, os.Expand(word, func(name string) string { return variables[name] }))
	}
	return args
}

// fieldTypes returns the type of each field in a sequence of JSON values. A field that occurs with
// several types gets them all, as in "null or string".
func fieldTypes(t *testing.T, output string) map[string]string {
	t.Helper()
	seen := map[string][]string{}
	decoder := json.NewDecoder(strings.NewReader(output))
	for {
		var value any
		err := decoder.Decode(&value)
		if errors.Is(err, io.EOF) {
			break
		}
		must(t, err)
		collectTypes(seen, "", value)
	}
	fields := map[string]string{}
	for path, types := range seen {
		slices.Sort(types)
		fields[path] = strings.Join(slices.Compact(types), " or ")
	}
	return fields
}

func collectTypes(seen map[string][]string, path string, value any) {
	// All levels of a call tree below the first share one path.
	path = strings.Replace(path, ".children[].children[]", ".children[]", 1)
	typeName := "null"
	switch value := value.(type) {
	case bool:
		typeName = "boolean"
	case float64:
		typeName = "number"
	case string:
		typeName = "string"
	case []any:
		typeName = "array"
		for _, item := range value {
			collectTypes(seen, path+"[]", item)
		}
	case map[string]any:
		typeName = "object"
		for name, member := range value {
			collectTypes(seen, path+"."+name, member)
		}
	}
	seen[path] = append(seen[path], typeName)
}
