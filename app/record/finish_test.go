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

func TestFinishSavesTheWholeProfile(t *testing.T) {
	options := standIn(t, dumpsOnRequest)
	finish := make(chan struct{})
	options.Finish = finish
	ready := filepath.Join(os.Getenv("HOME"), "ready")
	go func() {
		defer close(finish)
		for _, err := os.Stat(ready); err != nil && t.Context().Err() == nil; _, err = os.Stat(ready) {
			time.Sleep(10 * time.Millisecond)
		}
	}()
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
