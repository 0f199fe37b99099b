package cli

import (
	"errors"

	"github.com/spf13/cobra"
)

// WindowRequest is what the window should open.
type WindowRequest struct {
	Profiles []string // paths or file:// URIs, one tab each
	Demo     bool
}

func newRootCommand(window func(WindowRequest) error) *cobra.Command {
	var request WindowRequest
	root := &cobra.Command{
		Use:           "tokay [PROFILE...]",
		Short:         "View and symbolicate Firefox's Gecko profiles",
		Version:       Version(),
		Args:          cobra.ArbitraryArgs,
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE: func(_ *cobra.Command, args []string) error {
			request.Profiles = args
			if window == nil {
				return errors.New("this build has no window")
			}
			return window(request)
		},
	}
	root.Flags().BoolVar(&request.Demo, "demo", false, "open the embedded example")
	root.AddCommand()
	return root
}
