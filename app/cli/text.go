package cli

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// printable spells out whatever in a profile's text could move a terminal's cursor, start
// an escape sequence or reorder the line.
func printable(text string) string {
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
	return r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}
