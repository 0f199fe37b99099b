package chrome

import (
	"math"
	"strconv"

	"tokay/internal/model/jsonword"
)

// The functions in this file pass over JSON in memory and check its syntax, several times as fast as a general
// decoder. Each takes the position of a value and returns the one after it. They only say that something is
// wrong, and leave it to the stream to find out whether the text is damaged or merely incomplete.

// invalid is the position after something that is not whole and valid. Every function here passes it on.
const invalid = math.MaxInt

// maxDepth is how deeply the values inside one event may nest.
const maxDepth = 200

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

func skipString(text []byte, at int) int {
	at = jsonword.EndOfPlainText(text, at+1)
	for byteAt(text, at) == '\\' {
		at = skipEscape(text, at)
		if at == invalid {
			return invalid
		}
		at = jsonword.EndOfPlainText(text, at)
	}
	if byteAt(text, at) != '"' {
		return invalid
	}
	return at + 1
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

// skipNumber has a fast path for what nearly every number is: whole, with a comma or a brace after it.
func skipNumber(text []byte, at int) int {
	if at >= len(text)-twoWords {
		return skipAnyNumber(text, at)
	}
	ahead := (*[twoWords + 1]byte)(text[at:])
	digits := jsonword.CountDigits(jsonword.At(ahead[:]))
	if digits == 8 {
		digits += jsonword.CountDigits(jsonword.At(ahead[8:]))
	}
	isWhole := ahead[digits] == ',' || ahead[digits] == '}'
	if isWhole && (digits == 1 || digits > 1 && ahead[0] != '0') {
		return at + digits
	}
	return skipAnyNumber(text, at)
}

// twoWords is the number of bytes in which the fast paths look for a number.
const twoWords = 16

func skipAnyNumber(text []byte, at int) int {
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
	whole, isWhole := parseWhole(text)
	if isWhole {
		return float64(whole)
	}
	if len(text) == 0 {
		return math.NaN()
	}
	number, err := strconv.ParseFloat(string(text), 64)
	if err != nil || math.Abs(number) > largestNumber {
		return math.NaN()
	}
	return number
}

// parseWhole is the fast path for text that is only digits, and at most two words of them.
func parseWhole(text []byte) (whole int64, isWhole bool) {
	if len(text) == 0 || len(text) > twoWords {
		return 0, false
	}
	if len(text) >= 8 {
		word := jsonword.At(text)
		if jsonword.CountDigits(word) < 8 {
			return 0, false
		}
		whole = jsonword.ValueOfDigits(word, 8)
		text = text[8:]
	}
	for _, c := range text {
		if !isDigit(c) {
			return 0, false
		}
		whole = whole*10 + int64(c-'0')
	}
	return whole, true
}
