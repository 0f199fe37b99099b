package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"tokay/symbolicate"
)

func newCacheCommand() *cobra.Command {
	var options symbolicate.Options
	var empty bool
	cmd := &cobra.Command{
		Use:   "cache",
		Short: "Show the size of the downloaded symbols, or clear them",
		Example: `  tokay cache
  tokay cache --clear`,
		Args: wantArgs(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			size, err := options.CacheSize()
			if err != nil {
				return err
			}
			message := "The cache holds %.1f MB of downloads.\n"
			if empty {
				if err := options.ClearCache(); err != nil {
					return err
				}
				message = "Deleted %.1f MB of downloads.\n"
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), message, float64(size)/1e6)
			return err
		},
	}
	cmd.Flags().BoolVar(&empty, "clear", false, "delete the downloads")
	registerCacheDir(cmd.Flags(), &options.CacheDir)
	return cmd
}
