package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"tokay/app/desktop"
	"tokay/model/export"
)

func newInstallDesktopCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "install-desktop",
		Short: "Open profiles in Tokay by double-click",
		Long: `Registers the menu entry, the icon and the file types for this user.
Other JSON and gzip files keep the handler they have. Run it again if you move tokay.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return changeDesktop(cmd, desktop.Install, "Registered")
		},
	}
}

func newUninstallDesktopCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "uninstall-desktop",
		Short: "Undo install-desktop",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return changeDesktop(cmd, desktop.Uninstall, "Removed")
		},
	}
}

func changeDesktop(cmd *cobra.Command, change func() ([]string, error), done string) error {
	places, err := change()
	for _, place := range places {
		fmt.Fprintln(cmd.OutOrStdout(), done, export.Printable(place))
	}
	if err == nil && len(places) == 0 {
		warnf(cmd, "nothing was registered for this user")
	}
	return err
}
