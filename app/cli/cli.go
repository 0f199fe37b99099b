// Package cli is the command line: one file for each command, over the same app layer as the window.
//
// It parses flags and prints. The figures and verdicts come from package report.
package cli

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"tokay/internal/crash"
	"tokay/model/analysis"
	"tokay/model/export"
)

// version is set by a release build with -ldflags "-X tokay/app/cli.version=1.2.3".
var version string

// versionText returns the release's number, or else what the go tool recorded of the build.
func versionText() string {
	if version != "" {
		return version
	}
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		return build.Main.Version
	}
	return "(devel)"
}

// Stdio are the three standard streams.
type Stdio struct {
	In       io.Reader
	Out, Err io.Writer
}

// The exit codes besides 0.
const (
	exitFailed = 1 + iota
	exitUsage
	exitStrict
	exitRegressed
)

// exitError is an error that chooses the exit code.
type exitError struct {
	error
	code int
}

func (e exitError) Unwrap() error { return e.error }

func usageErrorf(format string, args ...any) error {
	return exitError{fmt.Errorf(format, args...), exitUsage}
}

// Main runs one command and returns its exit code. The window is nil in a build that has none.
func Main(args []string, stdio Stdio, window func(WindowRequest) error) int {
	root := newRootCommand(window)
	root.SetArgs(append([]string{}, args...)) // cobra takes nil to mean os.Args
	root.SetIn(stdio.In)
	root.SetOut(stdio.Out)
	root.SetErr(stdio.Err)
	if runtime.GOOS == "windows" {
		expandWildcards(root)
	}
	markFailures(root)
	return execute(root)
}

// execute runs the command that the arguments name, prints its error, and returns the exit code.
func execute(root *cobra.Command) int {
	var cmd *cobra.Command
	err := crash.Catch(func() (err error) {
		cmd, err = root.ExecuteC()
		return err
	})
	if err == nil {
		return 0
	}
	bug := crash.Find(err)
	if bug != nil {
		printBug(root, bug)
		return exitFailed
	}
	exit := exitError{err, exitUsage}
	errors.As(err, &exit)
	hint := ""
	if exit.code == exitUsage {
		hint = fmt.Sprintf(" (see '%s --help')", cmd.CommandPath())
	}
	warnf(root, "%v%s", err, hint)
	return exit.code
}

// printBug writes an internal error with its stack to standard error.
func printBug(cmd *cobra.Command, bug *crash.Error) {
	warnf(cmd, "%v", bug)
	warnf(cmd, "this is a bug, and no fault of your files; please report it with the stack below")
	cmd.PrintErrln(bug.Stack)
}

// markFailures gives an exit code to the errors of running commands. The errors left
// without one are about usage: cobra's, and a transform's name that fits nothing.
func markFailures(cmd *cobra.Command) {
	if run := cmd.RunE; run != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			err := run(cmd, args)
			if err == nil || errors.As(err, new(exitError)) || errors.Is(err, analysis.ErrNoMatch) {
				return err
			}
			return exitError{err, exitFailed}
		}
	}
	for _, child := range cmd.Commands() {
		markFailures(child)
	}
}

// warnf writes one line to standard error.
func warnf(cmd *cobra.Command, format string, args ...any) {
	cmd.PrintErrln("tokay:", export.Printable(fmt.Sprintf(format, args...)))
}

func init() {
	// Cobra would otherwise refuse to run when a profile is double-clicked on Windows.
	cobra.MousetrapHelpText = ""
}
