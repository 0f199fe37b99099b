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
		Short: "Show the size of the downloaded symbols and the kept names, or clear them",
		Example: `  tokay cache
  tokay cache --clear`,
		Args: wantArgs(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			size, err := options.CacheSize()
			if err != nil {
				return err
			}
			names, err := options.NameCacheSize()
			if err != nil {
				return err
			}
			message := "The cache holds %.1f MB of downloads.\nIt holds %.1f MB of names from large symbol files.\n"
			if empty {
				if err := options.ClearCache(); err != nil {
					return err
				}
				message = "Deleted %.1f MB of downloads.\nDeleted %.1f MB of names from large symbol files.\n"
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), message, float64(size)/1e6, float64(names)/1e6)
			return err
		},
	}
	cmd.Flags().BoolVar(&empty, "clear", false, "delete the downloads and the names")
	registerCacheDir(cmd.Flags(), &options.CacheDir)
	return cmd
}
