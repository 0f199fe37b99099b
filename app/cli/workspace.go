package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"tokay/app"
	"tokay/internal/app/workspace"
)

// openOnlyProfile opens a workspace that stands where a command takes one profile.
func (f *symbolFlags) openOnlyProfile(cmd *cobra.Command, path string) (*app.Document, error) {
	saved, err := workspace.Read(path)
	if err != nil {
		return nil, err
	}
	if len(saved.Entries) > 1 {
		return nil, fmt.Errorf("%s: the workspace has %d profiles, and this command takes one; name one, such as %q",
			path, len(saved.Entries), saved.Entries[0].File)
	}
	return f.openEntry(cmd, saved, saved.Entries[0])
}

// openEntry opens one profile of a workspace, with its symbols and fixes. The flags outrank those.
func (f *symbolFlags) openEntry(
	cmd *cobra.Command, saved *workspace.Workspace, entry workspace.Entry,
) (*app.Document, error) {
	input, err := saved.Find(cmd.Context(), entry)
	failure, isOfInput := errors.AsType[*workspace.InputError](err)
	switch {
	case isOfInput && failure.Changed != "":
		return nil, fmt.Errorf("%w; name the profile itself, "+
			"or open the workspace in the window and save it again", err)
	case isOfInput:
		return nil, fmt.Errorf("%w; put it in the workspace's folder, under any name", err)
	case err != nil:
		return nil, err
	}
	withEntry := *f
	options, warning := saved.Options(entry, f.options)
	withEntry.options = options
	if warning != "" && !options.NoSymbols {
		warnf(cmd, "%s", warning)
	}
	return withEntry.openProfile(cmd, input)
}

// refuseWorkspaces is for a command that works through many profiles with the same symbols.
func refuseWorkspaces(inputs []app.Input) error {
	at := slices.IndexFunc(inputs, func(input app.Input) bool { return workspace.IsNamed(input.Path) })
	if at < 0 {
		return nil
	}
	return usageErrorf("%s: a workspace has symbols of its own, so give it alone, with a file for -o", inputs[at])
}
