package export

import (
	"encoding/csv"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Printable spells out whatever in a profile's text could move a terminal's cursor, start
// an escape sequence or reorder the line.
func Printable(text string) string {
	if !strings.ContainsFunc(text, steersTerminal) {
		return text
	}
	var safe strings.Builder
	for _, r := range text {
		if steersTerminal(r) {
			safe.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

func steersTerminal(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	// Bytes that are not UTF-8 arrive as RuneError, and some of them are control codes.
	return r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

var (
	csvFormula = regexp.MustCompile(`^\s*[=+@-]`)
	csvNumber  = regexp.MustCompile(`^[+-]?(\d+(,\d{3})*\.?\d*|\.\d+)([eE][+-]?\d+)?%?$`)
)

// WriteCSV writes a table. A cell that a spreadsheet would run as a formula gets an
// apostrophe in front, and a signed number stays a number.
func WriteCSV(w io.Writer, header []string, rows [][]string) error {
	out := csv.NewWriter(w)
	var cells []string
	for _, row := range append([][]string{header}, rows...) {
		cells = cells[:0]
		for _, cell := range row {
			if cell = Printable(cell); csvFormula.MatchString(cell) && !csvNumber.MatchString(cell) {
				cell = "'" + cell
			}
			cells = append(cells, cell)
		}
		if err := out.Write(cells); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}
