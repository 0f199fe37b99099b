package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"tokay/internal/crash"
)

var (
	errExportInterrupted = errors.New("interrupted; no file was left half written")
	errRecordInterrupted = errors.New("interrupted again, so the recording was not saved")
)

// endingSignals are Ctrl+C, a request to end, and a closed terminal.
func endingSignals() []os.Signal {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	// Under nohup the job is meant to outlive its terminal.
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	return signals
}

// interruptibly lets Ctrl+C, a request to end or a closed terminal stop a job that has temporary files
// to remove. A second signal kills it.
func interruptibly(cmd *cobra.Command, ifInterrupted error, job func(context.Context) error) error {
	ctx, stop := signal.NotifyContext(cmd.Context(), endingSignals()...)
	defer stop()
	context.AfterFunc(ctx, stop)
	err := job(ctx)
	if err != nil && ctx.Err() != nil {
		return ifInterrupted
	}
	return err
}

// finishOnSignal runs a job that should save its work when it gets one of the endingSignals. The first
// closes finish, and the second cancels the context.
func finishOnSignal(cmd *cobra.Command, job func(ctx context.Context, finish <-chan struct{}) error) error {
	// A wrapper such as timeout signals both us and our process group, and that is one request.
	const echoTime = 500 * time.Millisecond
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, endingSignals()...)
	defer signal.Stop(signals)
	ctx, cancel := context.WithCancel(cmd.Context())
	finish := make(chan struct{})
	var watcher crash.Group
	defer watcher.Wait()
	defer cancel()
	watcher.Go(func() {
		var first time.Time
		for {
			select {
			case <-ctx.Done():
				return
			case <-signals:
			}
			if first.IsZero() {
				first = time.Now()
				close(finish)
			} else if time.Since(first) > echoTime {
				cancel()
			}
		}
	})
	err := job(ctx, finish)
	if err != nil && ctx.Err() != nil {
		return errRecordInterrupted
	}
	return err
}
