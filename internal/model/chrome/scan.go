package chrome

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
)

// The functions in this file pass over JSON in memory and check its syntax, several times as fast as a general
// decoder. Each takes the position of a value and returns the one after it. They only say that something is
// wrong, and leave it to the stream to find out whether the text is damaged or merely incomplete.

// invalid is the position after something that is not whole and valid. Every function here passes it on.
const invalid = math.MaxInt

// maxDepth is how deeply the values inside one event may nest.
const maxDepth = 200

// The lowest and the highest bit of each byte in a word.
const ones, tops = 0x0101010101010101, 0x8080808080808080

// byteAt returns 0 past the end of the text.
func byteAt(text []byte, at int) byte {
	if at < len(text) {
		return text[at]
	}
	return 0
}

func skipSpace(text []byte, at int) int {
	for at < len(text) && text[at] <= ' ' && isSpace(text[at]) {
		at++
	}
	return at
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\r' || c == '\t' }

func isDigit(c byte) bool { return c-'0' <= 9 }

func skipValue(text []byte, at, depth int) int {
	switch byteAt(text, at) {
	case '"':
		return skipString(text, at)
	case '{':
		return skipObject(text, at, depth+1)
	case '[':
		return skipArray(text, at, depth+1)
	case 't':
		return skipWord(text, at, "true")
	case 'f':
		return skipWord(text, at, "false")
	case 'n':
		return skipWord(text, at, "null")
	}
	return skipNumber(text, at)
}

func skipObject(text []byte, at, depth int) int {
	if depth > maxDepth {
		return invalid
	}
	at, more := firstItem(text, at, '}')
	for more {
		_, at = readKey(text, at)
		at, more = nextItem(text, skipValue(text, at, depth), '}')
	}
	return at
}

func skipArray(text []byte, at, depth int) int {
	if depth > maxDepth {
		return invalid
	}
	at, more := firstItem(text, at, ']')
	for more {
		at, more = nextItem(text, skipValue(text, at, depth), ']')
	}
	return at
}

// firstItem passes an opening bracket. If no item follows, it passes the closing one too.
func firstItem(text []byte, at int, closer byte) (next int, more bool) {
	at = skipSpace(text, at+1)
	if byteAt(text, at) == closer {
		return at + 1, false
	}
	return at, true
}

// nextItem passes the comma or the closing bracket after an item.
func nextItem(text []byte, at int, closer byte) (next int, more bool) {
	at = skipSpace(text, at)
	switch byteAt(text, at) {
	case ',':
		return skipSpace(text, at+1), true
	case closer:
		return at + 1, false
	}
	return invalid, false
}

// readKey returns a member's key as it is spelled between the quotes, and the position of its value.
func readKey(text []byte, at int) (key []byte, value int) {
	if byteAt(text, at) != '"' {
		return nil, invalid
	}
	end := skipString(text, at)
	colon := skipSpace(text, end)
	if byteAt(text, colon) != ':' {
		return nil, invalid
	}
	return text[at+1 : end-1], skipSpace(text, colon+1)
}

// skipString looks at eight bytes at a time for a quote, a backslash or a control code.
func skipString(text []byte, at int) int {
	at++
	for at < len(text) {
		if at+8 <= len(text) {
			word := binary.LittleEndian.Uint64(text[at:])
			// Subtracting sets the top bit of each ASCII byte that is smaller than what is taken.
			found := (((word ^ '"'*ones) - ones) | ((word ^ '\\'*ones) - ones) | (word - ' '*ones)) &^ word & tops
			if found == 0 {
				at += 8
				continue
			}
			at += bits.TrailingZeros64(found) / 8
		}
		switch c := text[at]; {
		case c == '"':
			return at + 1
		case c == '\\':
			at = skipEscape(text, at)
		case c < ' ':
			return invalid
		default:
			at++
		}
	}
	return invalid
}

func skipEscape(text []byte, at int) int {
	switch byteAt(text, at+1) {
	case '"', '\\', '/', 'b', 'f', 'n', 'r', 't':
		return at + 2
	case 'u':
		for digit := range 4 {
			c := byteAt(text, at+2+digit)
			isHex := isDigit(c) || c|0x20 >= 'a' && c|0x20 <= 'f'
			if !isHex {
				return invalid
			}
		}
		return at + 6
	}
	return invalid
}

func skipWord(text []byte, at int, word string) int {
	end := at + len(word)
	if end > len(text) || string(text[at:end]) != word {
		return invalid
	}
	return end
}

func skipNumber(text []byte, at int) int {
	if byteAt(text, at) == '-' {
		at++
	}
	if byteAt(text, at) == '0' {
		at++
	} else {
		at = skipDigits(text, at)
	}
	if byteAt(text, at) == '.' {
		at = skipDigits(text, at+1)
	}
	if byteAt(text, at)|0x20 != 'e' {
		return at
	}
	at++
	if byteAt(text, at) == '+' || byteAt(text, at) == '-' {
		at++
	}
	return skipDigits(text, at)
}

// skipDigits passes one digit or more.
func skipDigits(text []byte, start int) int {
	at := start
	for at <= len(text)-8 {
		// A byte is a digit if its top half is 3, and still is after adding 6.
		word := binary.LittleEndian.Uint64(text[at:])
		found := ((word ^ '0'*ones) | ((word + 6*ones) ^ '0'*ones)) & (0xf0 * ones)
		at += bits.TrailingZeros64(found) / 8
		if found != 0 {
			break
		}
	}
	for at < len(text) && isDigit(text[at]) {
		at++
	}
	if at == start {
		return invalid
	}
	return at
}

// largestNumber is above any time in microseconds or nanoseconds, and keeps sums of times finite.
const largestNumber = 1e20

// parseNumber returns NaN for text that is no number, or whose size is over largestNumber.
func parseNumber(text []byte) float64 {
	const longestInteger = 18
	if len(text) == 0 {
		return math.NaN()
	}
	var whole int64
	digits := 0
	for digits < min(len(text), longestInteger) && isDigit(text[digits]) {
		whole = whole*10 + int64(text[digits]-'0')
		digits++
	}
	if digits == len(text) {
		return float64(whole)
	}
	number, err := strconv.ParseFloat(string(text), 64)
	if err != nil || math.Abs(number) > largestNumber {
		return math.NaN()
	}
	return number
}
