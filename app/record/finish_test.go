//go:build unix

package record

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// dumpsOnRequest writes the parent process alone and then all processes in two parts, as Firefox does.
const dumpsOnRequest = `dump="$MOZ_UPLOAD_DIR/profile_0_$$.json"
write() {
	printf '{"processes":[]}' >"$dump"; sleep 0.8
	printf '{"processes":[{}' >"$dump"; sleep 0.8
	printf ']}' >>"$dump"
}
trap write USR2
touch "$HOME/ready"
while :; do sleep 0.05; done`

// finishWhenReady returns the options for a stand-in that is asked for its profile once it says that it is ready.
func finishWhenReady(t *testing.T, script string) Options {
	t.Helper()
	options := standIn(t, script)
	finish := make(chan struct{})
	options.Finish = finish
	ready := filepath.Join(os.Getenv("HOME"), "ready")
	go func() {
		defer close(finish)
		for _, err := os.Stat(ready); err != nil && t.Context().Err() == nil; _, err = os.Stat(ready) {
			time.Sleep(10 * time.Millisecond)
		}
	}()
	return options
}

func TestFinishSavesTheWholeProfile(t *testing.T) {
	options := finishWhenReady(t, dumpsOnRequest)
	if got := recordedLines(t, options)[0]; got != `{"processes":[{}]}` {
		t.Errorf("saved %q", got)
	}
	if files := leftOver(t); len(files) > 0 {
		t.Errorf("left %q behind", files)
	}
}

func TestAFirefoxThatCannotBeAskedIsExplained(t *testing.T) {
	options := standIn(t, "exec sleep 60")
	options.Duration = time.Millisecond
	_, err := Run(t.Context(), options)
	if err == nil || !strings.Contains(err.Error(), "too old to be asked") {
		t.Errorf("got %v", err)
	}
}

// endsAfterDump is a Firefox whose page closes it, or which crashes, just as it has answered.
func endsAfterDump(dump, exitCode string) string {
	return `write() { printf '` + dump + `' >"$MOZ_UPLOAD_DIR/profile_0_$$.json"; exit ` + exitCode + `; }
trap write USR2
touch "$HOME/ready"
while :; do sleep 0.05; done`
}

func TestAProfileIsSavedThoughFirefoxEndsRightAfterWritingIt(t *testing.T) {
	const whole = `{"processes":[{}]}`
	for _, exitCode := range []string{"0", "1"} {
		options := finishWhenReady(t, endsAfterDump(whole, exitCode))
		if got := recordedLines(t, options)[0]; got != whole {
			t.Errorf("after the exit code %s, saved %q", exitCode, got)
		}
	}
}

func TestWhatFirefoxWroteBeforeItEndedIsKept(t *testing.T) {
	const part = `{"processes":[]}`
	_, err := Run(t.Context(), finishWhenReady(t, endsAfterDump(part, "0")))
	if err == nil {
		t.Fatal("a part passed for the whole")
	}
	_, kept, isKept := strings.Cut(err.Error(), "what was recorded is in ")
	if !isKept || read(t, kept) != part {
		t.Errorf("got %v", err)
	}
}
