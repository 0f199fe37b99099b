package cli

import (
	"bufio"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"tokay/app"
)

// printTo buffers a command's results. The writer keeps its first error, so that code which
// prints little need not look at any.
func printTo(cmd *cobra.Command, write func(*bufio.Writer) error) error {
	w := bufio.NewWriterSize(cmd.OutOrStdout(), 64<<10)
	err := write(w)
	if flushErr := w.Flush(); flushErr != nil {
		return &app.FileError{Name: "standard output", Err: flushErr}
	}
	return err
}

// styleFlags choose among the three ways to print a list.
type styleFlags struct{ json, csv bool }

func (f *styleFlags) register(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.json, "json", false, "print JSON")
	cmd.Flags().BoolVar(&f.csv, "csv", false, "print the table as CSV")
	cmd.MarkFlagsMutuallyExclusive("json", "csv")
}

// results are what a command prints, ready for each style.
type results struct {
	json  any
	table table
	// text, unless nil, prints more than the bare table.
	text func(*bufio.Writer)
}

func (f *styleFlags) print(cmd *cobra.Command, r results) error {
	return printTo(cmd, func(w *bufio.Writer) error {
		switch {
		case f.json:
			return writeJSON(w, r.json)
		case f.csv:
			return r.table.writeCSV(w)
		case r.text != nil:
			r.text(w)
		default:
			r.table.writeText(w)
		}
		return nil
	})
}

// limitFlag shortens a list for people, but not for programs unless they ask.
type limitFlag struct {
	flags *pflag.FlagSet
	count uint
}

func (f *limitFlag) register(cmd *cobra.Command) {
	f.flags = cmd.Flags()
	f.flags.UintVar(&f.count, "limit", 0, "print the first `N`, or all for 0 (default 30, but all for JSON and CSV)")
}

func (f *limitFlag) value(style styleFlags) uint {
	if f.flags.Changed("limit") || style.json || style.csv {
		return f.count
	}
	return 30
}

// limited keeps the first rows, or all if limit is 0.
func limited[Row any](rows []Row, limit uint) []Row {
	if limit == 0 || limit > uint(len(rows)) {
		return rows
	}
	return rows[:limit]
}
