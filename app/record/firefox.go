package record

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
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
	features, err := options.chooseFeatures(askFeatures(ctx, program))
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	output := &output{options: options, stop: stop}

	firefox := exec.CommandContext(ctx, program, args...)
	firefox.Env = options.environment(features, profile)
	firefox.Stdout = output
	firefox.Stderr = output
	firefox.WaitDelay = childGrace
	if options.Finish != nil {
		firefox.SysProcAttr = apartFromTerminal()
	}
	running := &runningFirefox{command: firefox, output: output, scratch: scratch, onExit: profile}
	dump, err := running.run(ctx, options)
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case dump != "" && err != nil:
		return cmp.Or(os.Rename(dump, profile), fmt.Errorf("%s failed (%w)", program, err))
	case dump != "":
		return os.Rename(dump, profile)
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return fmt.Errorf("%s failed (%w)%s", program, withoutPath(err), output.lastLine())
	case !written(profile):
		return fmt.Errorf("%s exited without writing a profile%s", program, output.lastLine())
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
