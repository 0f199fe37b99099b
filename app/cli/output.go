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

func writeJSON(w *bufio.Writer, value any) error {
	text, err := json.Marshal(value, jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true), json.Deterministic(true))
	if err != nil {
		return err
	}
	_, err = w.Write(append(escapeUnseen(text, 0), '\n'))
	return err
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

// limited keeps the first rows, or all if limit is 0.
func limited[Row any](rows []Row, limit uint) []Row {
	if limit == 0 || limit > uint(len(rows)) {
		return rows
	}
	return rows[:limit]
}
