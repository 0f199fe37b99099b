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

// interruptibly lets Ctrl+C end a job that has temporary files to remove. A second one kills it.
func interruptibly(cmd *cobra.Command, ifInterrupted error, job func(context.Context) error) error {
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop)
	err := job(ctx)
	if err != nil && ctx.Err() != nil {
		return ifInterrupted
	}
	return err
}
