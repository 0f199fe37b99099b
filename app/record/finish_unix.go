//go:build unix

package record

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"syscall"
)

// apartFromTerminal puts Firefox in a process group of its own, so that Ctrl+C reaches only us.
func apartFromTerminal() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// askForProfile makes Firefox stop its profiler and write the profile of all its processes into MOZ_UPLOAD_DIR.
// SIGTERM would not do, because a headless Firefox dies of it and writes nothing.
func askForProfile(_ context.Context, firefox *os.Process) error {
	return firefox.Signal(syscall.SIGUSR2)
}

func askToQuit(firefox *os.Process) error { return firefox.Signal(syscall.SIGTERM) }

// explainExit words the end of a Firefox that had no handler for the request.
func explainExit(err error) error {
	exit, hasExited := errors.AsType[*exec.ExitError](err)
	if !hasExited {
		return err
	}
	status, _ := exit.Sys().(syscall.WaitStatus)
	if status.Signaled() && status.Signal() == syscall.SIGUSR2 {
		return errors.New("it is too old to be asked for its profile, or had only just started; quit Firefox to save")
	}
	return err
}
