package record

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"
)

// throwAwayPrefs keep a first start's welcome pages and reports out of the recording.
//
//go:embed user.js
var throwAwayPrefs []byte

// childGrace is how long Firefox's child processes get to follow it out.
const childGrace = 5 * time.Second

// runFirefox returns once Firefox has exited, having written the profile.
func runFirefox(ctx context.Context, program string, options Options, scratch, profile string) error {
	args, err := arguments(options, scratch)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	output := &output{log: options.Log, stop: stop}

	firefox := exec.CommandContext(ctx, program, args...)
	firefox.Env = options.environment(profile)
	firefox.Stdout, firefox.Stderr = output, output
	firefox.WaitDelay = childGrace
	err = firefox.Run()
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return fmt.Errorf("%s failed (%w)%s", program, withoutPath(err), output.lastWords())
	case !written(profile):
		return fmt.Errorf("%s exited without writing a profile%s", program, output.lastWords())
	}
	return nil
}

func written(profile string) bool {
	info, err := os.Stat(profile)
	return err == nil && info.Size() > 0
}

func arguments(options Options, scratch string) ([]string, error) {
	// Without this, a Firefox that is already running would take over, with its profiler off.
	args := []string{"--no-remote"}
	if runtime.GOOS == "windows" {
		args = append(args, "--wait-for-browser") // firefox.exe is only a launcher
	}
	if !options.choosesProfile() {
		folder := filepath.Join(scratch, "browser")
		if err := os.Mkdir(folder, 0o700); err != nil {
			return nil, err
		}
		if err := os.WriteFile(filepath.Join(folder, "user.js"), throwAwayPrefs, 0o600); err != nil {
			return nil, err
		}
		args = append(args, "--profile", folder)
	}
	return append(args, options.Args...), nil
}

// output watches what Firefox prints, which is its only way to say what went wrong.
type output struct {
	log  io.Writer
	stop context.CancelCauseFunc
	tail []byte
}

const tailBytes = 500

func (o *output) Write(text []byte) (int, error) {
	o.tail = append(o.tail, text...)
	// Firefox goes on without a feature that it lacks, and the recording would be in vain.
	if _, rest, found := bytes.Cut(o.tail, []byte(`Unrecognized feature "`)); found {
		if feature, _, whole := bytes.Cut(rest, []byte(`"`)); whole {
			o.stop(fmt.Errorf("this Firefox has no profiler feature %q", feature))
			o.log = nil // pages of usage follow
		}
	}
	o.tail = o.tail[max(0, len(o.tail)-tailBytes):]
	if o.log != nil {
		_, _ = o.log.Write(text) // a closed log must not end the recording
	}
	return len(text), nil
}

// lastWords is the last line printed, as the end of an error message.
func (o *output) lastWords() string {
	text := bytes.TrimSpace(o.tail)
	if len(text) == 0 {
		return ""
	}
	return "; it last said: " + string(text[bytes.LastIndexByte(text, '\n')+1:])
}
