package record

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// apartFromTerminal puts Firefox in a process group of its own, so that Ctrl+C reaches only us.
func apartFromTerminal() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// askForProfile closes Firefox's windows, so that it quits and writes its profile on the way out.
func askForProfile(ctx context.Context, firefox *os.Process) error {
	// The program reports a failure for each process that has no window, so its exit code says nothing.
	closing := exec.CommandContext(ctx, "taskkill", "/T", "/PID", strconv.Itoa(firefox.Pid))
	if err := closing.Start(); err != nil {
		return fmt.Errorf("its windows could not be closed: %w", err)
	}
	_ = closing.Wait()
	return nil
}

func askToQuit(firefox *os.Process) error { return firefox.Kill() }

func explainExit(err error) error { return err }
