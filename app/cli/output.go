package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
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

// report is a command's results, ready for each style.
type report struct {
	json  any
	table table
	// text, unless nil, prints more than the bare table.
	text func(*bufio.Writer)
}

func (f *styleFlags) print(cmd *cobra.Command, r report) error {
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

func marshal(value any, options ...json.Options) ([]byte, error) {
	text, err := json.Marshal(value, append(options, jsontext.AllowInvalidUTF8(true), json.Deterministic(true))...)
	return escapeUnseen(text, 0), err
}

func writeJSON(w *bufio.Writer, value any) error {
	text, err := marshal(value, jsontext.WithIndent("  "))
	if err == nil {
		_, err = w.Write(append(text, '\n'))
	}
	return err
}

// writeJSONList streams a long array, one item on each line.
func writeJSONList[Item any](w *bufio.Writer, items []Item, describe func(Item) any) error {
	fmt.Fprint(w, "[")
	separator := ""
	for _, item := range items {
		text, err := marshal(describe(item))
		if err == nil {
			_, err = fmt.Fprintf(w, "%s\n%s", separator, text)
		}
		if err != nil {
			return err
		}
		separator = ","
	}
	fmt.Fprintln(w, "]")
	return nil
}

// appendQuoted appends a JSON string.
func appendQuoted(line []byte, text string) []byte {
	start := len(line)
	line, _ = jsontext.AppendQuote(line, text) // bytes that are not UTF-8 are replaced, which will do
	return escapeUnseen(line, start)
}

// escapeUnseen escapes, from start on, the control codes beyond ASCII's first 32. JSON
// allows them in a string, and a terminal would obey them.
func escapeUnseen(text []byte, start int) []byte {
	const del = 0x7f
	at := slices.IndexFunc(text[start:], func(b byte) bool { return b >= del })
	if at < 0 {
		return text
	}
	rest := string(text[start+at:])
	text = text[:start+at]
	for _, r := range rest {
		if r < del || unicode.IsGraphic(r) {
			text = utf8.AppendRune(text, r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			text = fmt.Appendf(text, `\u%04x`, unit)
		}
	}
	return text
}

// number prints a weight or a time, with no more than three decimals.
func number(value float64) string {
	return strconv.FormatFloat(cmp.Or(math.Round(value*1000)/1000, 0), 'f', -1, 64)
}

func percent(part, whole float64) string {
	if whole == 0 {
		return ""
	}
	return strconv.FormatFloat(100*part/whole, 'f', 1, 64) + "%"
}

// counted prints "1 library" or "2 libraries".
func counted(count int, one, many string) string {
	if count == 1 {
		return "1 " + one
	}
	return strconv.Itoa(count) + " " + many
}

// someOf lists the first few names.
func someOf(names []string) string {
	const shown = 3
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return strings.Join(names, ", ")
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
