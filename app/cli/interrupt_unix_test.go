//go:build unix

package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
	"testing"

	"github.com/spf13/cobra"
)

func TestHangUpStopsAJobInOrder(t *testing.T) {
	// Listening undoes the effect of nohup, under which the tests may run.
	listener := make(chan os.Signal, 1)
	signal.Notify(listener, syscall.SIGHUP)
	defer signal.Stop(listener)

	cmd := &cobra.Command{}
	cmd.SetContext(t.Context())
	err := interruptibly(cmd, errExportInterrupted, func(ctx context.Context) error {
		if err := syscall.Kill(os.Getpid(), syscall.SIGHUP); err != nil {
			return err
		}
		<-ctx.Done()
		return ctx.Err()
	})
	if !errors.Is(err, errExportInterrupted) {
		t.Errorf("got %v", err)
	}
}
