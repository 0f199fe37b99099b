package gecko

import (
	"math"
	"strconv"
	"strings"
)

// null stands for an absent number.
var null = math.NaN()

func isNull(number float64) bool { return math.IsNaN(number) }

func orElse(number, fallback float64) float64 {
	if isNull(number) {
		return fallback
	}
	return number
}

func isDigit(c byte) bool { return c-'0' <= 9 }

func isExponent(c byte) bool { return c == 'e' || c == 'E' }

// parseNumber returns null for what is no number, or one so large that sums of it could overflow.
func parseNumber(text string) float64 {
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || math.Abs(value) > math.MaxFloat32 {
		return null
	}
	return value
}

// number reads the number that peek has found.
func (s *scanner) number() float64 {
	if value, size := plainNumber(s.buf[s.pos:]); size > 0 {
		s.pos += size
		return value
	}
	size := s.numberSize()
	if s.err != nil {
		return null
	}
	s.pos += size
	return parseNumber(string(s.buf[s.pos-size : s.pos]))
}

// exactDigits is how many decimal digits a float64 always holds exactly.
const exactDigits = 15

var powersOfTen = [exactDigits]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14}

// plainNumber is the fast path for a short number without sign or exponent that ends inside
// text. For anything else the size is 0.
func plainNumber(text []byte) (value float64, size int) {
	var digits int64
	for ; size < len(text) && isDigit(text[size]); size++ {
		digits = digits*10 + int64(text[size]-'0')
	}
	whole := size
	if whole == 0 || whole == len(text) || whole > exactDigits {
		return 0, 0
	}
	if whole > 1 && text[0] == '0' || isExponent(text[size]) {
		return 0, 0
	}
	if text[size] != '.' {
		return float64(digits), size
	}
	for size++; size < len(text) && isDigit(text[size]); size++ {
		digits = digits*10 + int64(text[size]-'0')
	}
	decimals := size - whole - 1
	if decimals == 0 || whole+decimals > exactDigits || size == len(text) || isExponent(text[size]) {
		return 0, 0
	}
	// Both sides are exact, so the quotient is correctly rounded.
	return float64(digits) / powersOfTen[decimals], size
}

// numberSize checks the syntax of any number and brings all of it into the buffer.
func (s *scanner) numberSize() int {
	n := 0
	if s.ahead(n) == '-' {
		n++
	}
	if s.ahead(n) == '0' {
		n++
	} else {
		n = s.endOfDigits(n, "a value")
	}
	if s.ahead(n) == '.' {
		n = s.endOfDigits(n+1, "a digit")
	}
	if !isExponent(s.ahead(n)) {
		return n
	}
	if sign := s.ahead(n + 1); sign == '+' || sign == '-' {
		n++
	}
	return s.endOfDigits(n+1, "a digit")
}

func (s *scanner) endOfDigits(start int, want string) int {
	n := start
	for isDigit(s.ahead(n)) {
		n++
	}
	if n == start {
		s.unexpected(n, want)
	}
	return n
}

func (s *scanner) skipNumber() {
	if size := s.numberSize(); s.err == nil {
		s.pos += size
	}
}

// parseHex reads the number in a name such as "0x1a2b" or "fun_1a00".
func parseHex(text, prefix string) (uint64, bool) {
	digits, found := strings.CutPrefix(text, prefix)
	if !found {
		return 0, false
	}
	value, err := strconv.ParseUint(digits, 16, 64)
	return value, err == nil
}
