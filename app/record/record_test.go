//go:build unix

package record

import (
	"compress/gzip"
	"context"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// standIn returns options whose Firefox is a shell script, and points temporary files at an empty folder.
func standIn(t *testing.T, script string) Options {
	t.Helper()
	return standInWithHelp(t, "", script)
}

// standInWithHelp is a standIn that prints a text when it is asked for the profiler's help.
func standInWithHelp(t *testing.T, help, script string) Options {
	t.Helper()
	script = `if [ "$MOZ_PROFILER_HELP" ]; then echo '` + help + "'; exit; fi\n" + script
	dir := t.TempDir()
	program := filepath.Join(dir, "firefox-esr")
	if err := os.WriteFile(program, []byte("#!/bin/sh\n"+script), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", dir)
	t.Setenv("TMPDIR", t.TempDir())
	return Options{Firefox: program, Out: filepath.Join(dir, "out.json")}
}

// reportsItsStart writes its arguments and the profiler's variables where the profile belongs.
const reportsItsStart = `{ printf '%s\n' "$@"; env | grep ^MOZ_PROFILER; } >"$MOZ_PROFILER_SHUTDOWN"`

func recordedLines(t *testing.T, options Options) []string {
	t.Helper()
	path, err := Run(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(read(t, path), "\n")
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func leftOver(t *testing.T) []string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(os.TempDir(), "*"))
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestOptionsReachFirefox(t *testing.T) {
	options := standIn(t, reportsItsStart)
	options.Interval, options.Features, options.Threads = 0.5, "js, cpu,", "GeckoMain, DOM Worker"
	options.Args = []string{"--headless", "a page.html"}
	t.Setenv("MOZ_PROFILER_STARTUP_FEATURES_BITFIELD", "2")
	lines := recordedLines(t, options)
	for _, want := range []string{
		"--no-remote", "--profile", "--headless", "a page.html",
		"MOZ_PROFILER_STARTUP=1", "MOZ_PROFILER_STARTUP_INTERVAL=0.5",
		"MOZ_PROFILER_STARTUP_FEATURES=js,cpu", "MOZ_PROFILER_STARTUP_FILTERS=GeckoMain,DOM Worker",
	} {
		if !slices.Contains(lines, want) {
			t.Errorf("%q is not among %q", want, lines)
		}
	}
	if slices.Contains(lines, "MOZ_PROFILER_STARTUP_FEATURES_BITFIELD=2") {
		t.Error("an inherited variable overrides the features")
	}
	if files := leftOver(t); len(files) > 0 {
		t.Errorf("left %q behind", files)
	}
}

func TestTheUsersBrowserProfileIsTheOnlyOne(t *testing.T) {
	for _, args := range [][]string{{"-P", "work"}, {"-profile", "dir"}, {"--Profile=dir"}, {"--ProfileManager"}} {
		options := standIn(t, reportsItsStart)
		options.Args = args
		if lines := recordedLines(t, options); !slices.Equal(lines[1:1+len(args)], args) {
			t.Errorf("%q became %q", args, lines)
		}
	}
}

func TestAFolderGetsADatedGzippedFile(t *testing.T) {
	options := standIn(t, `printf '{}' >"$MOZ_PROFILER_SHUTDOWN"`)
	options.Out = t.TempDir()
	path, err := Run(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	if ok, _ := filepath.Match(filepath.Join(options.Out, "Firefox 2* profile.json.gz"), path); !ok {
		t.Errorf("saved as %s", path)
	}
	unpacked, err := gzip.NewReader(strings.NewReader(read(t, path)))
	if err != nil {
		t.Fatal(err)
	}
	if text, err := io.ReadAll(unpacked); string(text) != "{}" || err != nil {
		t.Errorf("holds %q, %v", text, err)
	}
}

func TestFailuresNameTheCauseAndKeepTheOldFile(t *testing.T) {
	for script, want := range map[string]string{
		`true`:                            "exited without writing a profile",
		`: >"$MOZ_PROFILER_SHUTDOWN"`:     "exited without writing a profile",
		`echo a; echo no DISPLAY; exit 1`: "failed (exit status 1); it last said: no DISPLAY",
		`echo 'Unrecognized feature "jss".'; exec sleep 600`: `no profiler feature "jss"`,
		`echo {} >"$MOZ_PROFILER_SHUTDOWN"; exit 3`:          "failed (exit status 3); what was recorded is in ",
	} {
		options := standIn(t, script)
		if err := os.WriteFile(options.Out, []byte("old"), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := Run(t.Context(), options)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Fatalf("%s: got %v, want %q", script, err, want)
		}
		if got := read(t, options.Out); got != "old" {
			t.Errorf("%s: the old file now holds %q", script, got)
		}
		if _, kept, ok := strings.Cut(err.Error(), "is in "); ok && read(t, kept) != "{}\n" {
			t.Errorf("%s does not hold the recording", kept)
		}
	}
}

func TestBadOptionsFailBeforeFirefoxStarts(t *testing.T) {
	for want, spoil := range map[string]func(*Options){
		"out.json: no such file":               func(o *Options) { o.Out = filepath.Join(o.Out+".d", "out.json") },
		"cannot run /no/firefox: no such file": func(o *Options) { o.Firefox = "/no/firefox" },
		"the interval must":                    func(o *Options) { o.Interval = math.NaN() },
		"at most 5000 ms":                      func(o *Options) { o.Interval = 5001 },
	} {
		options := standIn(t, `touch "$TMPDIR/started"`)
		spoil(&options)
		if _, err := Run(t.Context(), options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if files := leftOver(t); len(files) > 0 {
			t.Errorf("%s: found %q", want, files)
		}
	}
}

type writerFunc func()

func (f writerFunc) Write(text []byte) (int, error) { f(); return len(text), nil }

func TestCancelEndsFirefoxAndSavesNothing(t *testing.T) {
	options := standIn(t, `echo {} >"$MOZ_PROFILER_SHUTDOWN"; echo started; exec sleep 600`)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	options.Log = writerFunc(cancel)
	if _, err := Run(ctx, options); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if files := leftOver(t); len(files) > 0 || written(options.Out) {
		t.Errorf("left %q or %s behind", files, options.Out)
	}
}

func TestFindLooksOnPath(t *testing.T) {
	if isFolder("/Applications") {
		t.Skip("an installed Firefox is found whatever PATH says")
	}
	program := standIn(t, "").Firefox
	t.Setenv("PATH", filepath.Dir(program))
	if got, err := findInstalled(); got != program {
		t.Errorf("got %q, %v", got, err)
	}
	t.Setenv("PATH", t.TempDir())
	if _, err := Run(t.Context(), Options{}); !errors.Is(err, errNoFirefox) {
		t.Errorf("got %v", err)
	}
}
