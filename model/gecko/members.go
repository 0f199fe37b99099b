package gecko

import (
	"encoding/binary"
	"math/bits"

	"tokay/internal/model/jsonword"
)

// plainMembers is the fast path for the members with which text begins: those in ASCII without
// white space or escapes, whose value is a string, a literal or a plain number. It returns
// where the last one ends, or 0, and the string that "type" holds, or nil.
func plainMembers(text []byte) (size int, kind []byte) {
	for start := 0; start < len(text) && text[start] == '"'; start = size + 1 {
		keyEnd := endOfPlainASCII(text, start+1)
		value := keyEnd + len(`":`)
		if value+8 > len(text) || text[keyEnd] != '"' || text[keyEnd+1] != ':' {
			break
		}
		var end int
		if text[value] == '"' {
			if end = endOfPlainASCII(text, value+1) + 1; end >= len(text) || text[end-1] != '"' {
				break
			}
			if string(text[start:keyEnd]) == `"type` {
				kind = text[value+1 : end-1]
			}
		} else if end = value + plainScalarSize(text[value:]); end == value || end == len(text) {
			break
		}
		if size = end; text[end] != ',' {
			break
		}
	}
	return size, kind
}

// plainScalarSize measures the literal or plain number that begins eight or more bytes, or returns 0.
func plainScalarSize(text []byte) int {
	_, size := shortLiteral(binary.LittleEndian.Uint64(text))
	if size == 0 {
		_, size = plainNumber(text)
	}
	return size
}

// endOfPlainASCII is jsonword.EndOfPlainText that also stops beyond ASCII, and gives up near the end of text.
func endOfPlainASCII(text []byte, n int) int {
	for ; n+8 <= len(text); n += 8 {
		word := binary.LittleEndian.Uint64(text[n:])
		// The quote becomes the first code after the controls, so that one subtraction finds them all.
		quotesAndControls := (word ^ 2*jsonword.Ones) - '!'*jsonword.Ones
		backslashes := (word ^ '\\'*jsonword.Ones) - jsonword.Ones
		found := (quotesAndControls | backslashes | word) & jsonword.Tops
		if found != 0 {
			return n + bits.TrailingZeros64(found)>>3
		}
	}
	return len(text)
}
