package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

var (
	errExportInterrupted = errors.New("interrupted; no file was left half written")
	errRecordInterrupted = errors.New("interrupted, so nothing was saved; quit Firefox to keep a recording")
)

// interruptibly lets Ctrl+C, a request to end or a closed terminal stop a job that has temporary files
// to remove. A second signal kills it.
func interruptibly(cmd *cobra.Command, ifInterrupted error, job func(context.Context) error) error {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	// Under nohup the job is meant to outlive its terminal.
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(cmd.Context(), signals...)
	defer stop()
	context.AfterFunc(ctx, stop)
	err := job(ctx)
	if err != nil && ctx.Err() != nil {
		return ifInterrupted
	}
	return err
}
