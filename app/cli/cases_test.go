package cli

import (
	"bytes"
	"encoding/json"
	"maps"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const (
	casesDir    = "../../testdata/cases"
	profilesDir = "../../testdata/profiles"
)

func tokay(t *testing.T, args ...string) string {
	t.Helper()
	var stdout, stderr bytes.Buffer
	if code := Main(args, Stdio{strings.NewReader(""), &stdout, &stderr}, nil); code != 0 {
		t.Fatalf("tokay %s: exit %d: %s", strings.Join(args, " "), code, &stderr)
	}
	return stdout.String()
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

// eachExpectation runs a subtest for each file of expected answers that matches a pattern.
func eachExpectation[T any](t *testing.T, pattern, suffix string, check func(t *testing.T, subject string, want T)) {
	t.Helper()
	files, _ := filepath.Glob(filepath.FromSlash(pattern + suffix))
	if len(files) == 0 {
		t.Fatalf("nothing matches %s", pattern+suffix)
	}
	for _, file := range files {
		subject, _ := filepath.Abs(strings.TrimSuffix(file, filepath.FromSlash(suffix)))
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		t.Run(filepath.Base(subject), func(t *testing.T) { check(t, subject, decode[T](t, string(text))) })
	}
}

type caseAnswer struct {
	Args           []string
	Folded         map[string]float64
	Libraries      map[string]string
	CompleteStacks *float64
	UnwindCoverage map[string]map[string]float64
}

func TestCases(t *testing.T) {
	eachExpectation(t, casesDir+"/*", "/expected.json", func(t *testing.T, dir string, want caseAnswer) {
		scratch := t.TempDir()
		t.Chdir(dir)
		run := func(words ...string) string {
			return tokay(t, slices.Concat(words, []string{"profile.json", "--symbols", "symbols", "--cache-dir", scratch}, want.Args)...)
		}
		checkStacks(t, "the profile", run("tree", "--format", "folded"), want.Folded)
		checkStatuses(t, run("libs", "--json"), want.Libraries)
		if want.CompleteStacks != nil {
			checkHealth(t, run("health", "--json"), want)
		}

		exported := filepath.Join(scratch, "out.json.gz")
		run("symbolicate", "-o", exported)
		checkStacks(t, "its export", tokay(t, "tree", exported, "--no-symbols", "--format", "folded"), want.Folded)
		again := slices.Concat([]string{"tree", exported, "--symbols", "symbols", "--cache-dir", scratch, "--format", "folded"}, want.Args)
		checkStacks(t, "its export, symbolicated again", tokay(t, again...), want.Folded)
	})
}

func checkStacks(t *testing.T, subject, folded string, expected map[string]float64) {
	t.Helper()
	got, want := map[string]float64{}, map[string]float64{}
	for line := range strings.Lines(folded) {
		space := strings.LastIndexByte(line, ' ')
		weight, _ := strconv.ParseFloat(strings.TrimSpace(line[space:]), 64)
		got[plainStack(line[:space])] += weight
	}
	for stack, weight := range expected {
		want[plainStack(stack)] += weight
	}
	for _, stack := range slices.Concat(slices.Sorted(maps.Keys(want)), slices.Sorted(maps.Keys(got))) {
		if got[stack] != want[stack] {
			t.Errorf("in %s, %s weighs %v, want %v", subject, stack, got[stack], want[stack])
			return
		}
	}
}

func plainStack(stack string) string {
	names := strings.Split(stack, ";")
	for i, name := range names {
		names[i] = plainName(name)
	}
	return strings.Join(names, ";")
}

var (
	placeholder = regexp.MustCompile(`^(0x|fun_)[0-9a-f]+$`)
	qualifiers  = regexp.MustCompile(`\)( ?(const|volatile|noexcept|&))+$`)
)

// plainName drops what demanglers spell differently: return type, parameters and spaces.
func plainName(name string) string {
	if placeholder.MatchString(name) {
		return "?"
	}
	name = withoutParameters(strings.ReplaceAll(name, "`anonymous namespace'", "(anonymous namespace)"))
	depth, start := 0, 0
	for at, letter := range name {
		switch {
		case strings.ContainsRune("<([{", letter):
			depth++
		case strings.ContainsRune(">)]}", letter):
			depth--
		case letter == ' ' && depth == 0:
			start = at + 1
		}
	}
	bare := strings.ReplaceAll(name[start:], " ", "")
	if strings.Contains(name[:start], "thunk") {
		return "thunk:" + bare
	}
	return bare
}

func withoutParameters(name string) string {
	name = qualifiers.ReplaceAllString(name, ")")
	depth := 0
	for at := len(name) - 1; at > 0 && strings.HasSuffix(name, ")"); at-- {
		depth += map[byte]int{')': 1, '(': -1}[name[at]]
		if depth == 0 {
			return name[:at]
		}
	}
	return name
}

func checkStatuses(t *testing.T, output string, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	for _, lib := range decode[[]struct{ Name, Status string }](t, output) {
		if _, asked := want[lib.Name]; asked && lib.Status != "unused" {
			got[lib.Name] = lib.Status
		}
	}
	if !maps.Equal(got, want) {
		t.Errorf("the statuses are %v, want %v", got, want)
	}
}

func checkHealth(t *testing.T, output string, want caseAnswer) {
	t.Helper()
	got := decode[struct {
		CompleteStacks float64
		Libraries      []struct {
			Name           string
			UnwindCoverage map[string]float64
		}
	}](t, output)
	if math.Abs(got.CompleteStacks-*want.CompleteStacks) > 0.001 {
		t.Errorf("completeStacks is %v, want %v", got.CompleteStacks, *want.CompleteStacks)
	}
	coverage := map[string]map[string]float64{}
	for _, lib := range got.Libraries {
		coverage[lib.Name] = lib.UnwindCoverage
	}
	for lib, tables := range want.UnwindCoverage {
		for table, size := range tables {
			// Padding between functions may or may not be counted.
			if found := coverage[lib][table]; math.Abs(found-size) > size/100 {
				t.Errorf("%s: %s covers %v bytes, want %v", lib, table, found, size)
			}
		}
	}
}
