package cli

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"tokay/app"
)

// WindowRequest is what the window should open.
type WindowRequest struct {
	Profiles []app.Input // one tab each
	Demo     bool
	// Options hold the symbol flags, for each of those profiles. They have no Settings.
	Options app.Options
}

// whyNoWindow returns nil if the window has a chance to open.
func whyNoWindow(window func(WindowRequest) error) error {
	switch {
	case window == nil:
		return errors.New("this build has no window, because it was made without cgo")
	case runtime.GOOS != "windows" && runtime.GOOS != "darwin" &&
		os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") == "":
		return errors.New("there is no display to open a window on, because DISPLAY is not set")
	}
	return nil
}

func runWindow(cmd *cobra.Command, window func(WindowRequest) error, request WindowRequest) error {
	err := whyNoWindow(window)
	if err == nil {
		err = window(request)
	}
	switch {
	case err == nil:
		return nil
	case request.Demo && len(request.Profiles) == 0:
		warnf(cmd, "%v; here is the demo as text instead", err)
		return printDemo(cmd, request.Options)
	}
	return fmt.Errorf("%w; commands such as 'tokay tree PROFILE' need none", err)
}

// mistypedCommand tells "tokay fuctions x.json" from a profile that does not exist.
func mistypedCommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 || args[0] == "-" || strings.ContainsAny(args[0], `./\`+wildcards) || exists(args[0]) {
		return nil
	}
	if similar := cmd.SuggestionsFor(args[0]); len(similar) > 0 {
		return fmt.Errorf("%q is neither a command nor a file; did you mean %q?", args[0], similar[0])
	}
	return fmt.Errorf("%q is neither a command nor a file", args[0])
}
