package cli

import (
	"bufio"
	"fmt"
	"slices"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"tokay/internal/ascii"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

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
	if quoted := append(append(line, '"'), text...); ascii.NeedsNoEscape(quoted[start+1:]) {
		return append(quoted, '"')
	}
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
