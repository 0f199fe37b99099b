package cli

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"tokay/internal/needtest"
)

func TestMain(m *testing.M) {
	stdio := Stdio{os.Stdin, os.Stdout, os.Stderr}
	testscript.Main(m, map[string]func(){
		"tokay": func() { os.Exit(Main(os.Args[1:], stdio, nil)) },
		// The same with a window, which only says what it was asked for.
		"windowed": func() { os.Exit(Main(os.Args[1:], stdio, describeRequest)) },
	})
}

func describeRequest(request WindowRequest) error {
	if problem := os.Getenv("WINDOW_FAILS"); problem != "" {
		return errors.New(problem)
	}
	_, err := fmt.Println(request.Profiles, request.Demo, request.Options.Symbols.Paths, request.Options.Fixes)
	return err
}

// Each script starts with small.json, whose twelve samples its expectations are counted from:
//
//	GeckoMain   0-2 ms  main;draw;Reflow      Compositor  0-1 ms  Paint
//	            3       main;draw
//	            4-5     main;walk;walk;draw
//	            6       main;walk
//	            7-9     Wait (idle)
func TestScripts(t *testing.T) {
	needtest.Restart(t)
	cases, err := filepath.Abs(casesDir)
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata/scripts",
		Setup: func(env *testscript.Env) error {
			env.Setenv("CASES", cases)
			env.Setenv("TRACKS", filepath.Join(cases, "../tracks/profile.json"))
			env.Setenv("HOME", env.WorkDir)
			small, err := os.ReadFile("testdata/small.json")
			return errors.Join(err, os.WriteFile(filepath.Join(env.WorkDir, "small.json"), small, 0o600))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "compact": compactJSON, "edit": editFile, "cutoff": cutOff, "zip": makeZip,
		},
	})
}

// exits CODE PROGRAM ARGS... also checks that the last word on standard error is one line of ours.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	var exit *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); !errors.As(err, &exit) || strconv.Itoa(exit.ExitCode()) != args[0] {
		ts.Fatalf("got %v, want exit code %s", err, args[0])
	}
	for line := range strings.Lines(ts.ReadFile("stderr")) {
		if !strings.HasPrefix(line, "tokay: ") {
			ts.Fatalf("stray line on standard error: %q", line)
		}
	}
}

// compact checks that standard output is JSON, and prints it again without spaces.
func compactJSON(ts *testscript.TestScript, _ bool, _ []string) {
	var text bytes.Buffer
	ts.Check(json.Compact(&text, []byte(ts.ReadFile("stdout"))))
	fmt.Fprintln(ts.Stdout(), text.String())
}

// edit FROM TO OLD NEW copies a file with a replacement.
func editFile(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[0])
	if !strings.Contains(text, args[2]) {
		ts.Fatalf("%s has no %q", args[0], args[2])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(strings.ReplaceAll(text, args[2], args[3])), 0o600))
}

// cutoff FROM TO TEXT copies a file up to some text.
func cutOff(ts *testscript.TestScript, _ bool, args []string) {
	start, _, _ := strings.Cut(ts.ReadFile(args[0]), args[2])
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(start), 0o600))
}

// zip OUT MEMBER=FILE...
func makeZip(ts *testscript.TestScript, _ bool, args []string) {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for _, argument := range args[1:] {
		name, file, _ := strings.Cut(argument, "=")
		member, err := w.Create(name)
		ts.Check(err)
		_, err = member.Write([]byte(ts.ReadFile(file)))
		ts.Check(err)
	}
	ts.Check(w.Close())
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), archive.Bytes(), 0o600))
}
