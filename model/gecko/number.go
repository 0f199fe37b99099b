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

// number reads the number that peek has found. One too large for a float64 is null.
func (s *scanner) number() float64 {
	if value, size := plainNumber(s.buf[s.pos:]); size > 0 {
		s.pos += size
		return value
	}
	size := s.numberSize()
	if s.err != nil {
		return null
	}
	value, err := strconv.ParseFloat(string(s.buf[s.pos:s.pos+size]), 64)
	s.pos += size
	if err != nil {
		return null
	}
	return value
}

// exactDigits is how many decimal digits a float64 always holds exactly.
const exactDigits = 15

var powersOfTen = [exactDigits]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14}

// plainNumber is the fast path for a number without sign or exponent that ends inside text.
// For anything else the size is 0.
func plainNumber(text []byte) (value float64, size int) {
	var digits int64
	for ; size < len(text) && isDigit(text[size]); size++ {
		digits = digits*10 + int64(text[size]-'0')
	}
	whole := size
	if whole == 0 || whole == len(text) || whole > exactDigits || whole > 1 && text[0] == '0' || text[size]|' ' == 'e' {
		return 0, 0
	}
	if text[size] != '.' {
		return float64(digits), size
	}
	for size++; size < len(text) && isDigit(text[size]); size++ {
		digits = digits*10 + int64(text[size]-'0')
	}
	decimals := size - whole - 1
	if decimals == 0 || size == len(text) || text[size]|' ' == 'e' {
		return 0, 0
	}
	if whole+decimals > exactDigits {
		value, _ = strconv.ParseFloat(string(text[:size]), 64) // well formed and in range
		return value, size
	}
	// Both are exact, so the quotient is correctly rounded.
	return float64(digits) / powersOfTen[decimals], size
}

// numberSize checks the syntax of any number and brings all of it into the buffer.
func (s *scanner) numberSize() (size int) {
	accept := func(set string) bool {
		found := s.ensure(size+1) && strings.IndexByte(set, s.buf[s.pos+size]) >= 0
		if found {
			size++
		}
		return found
	}
	digits := func(want string) {
		start := size
		for s.ensure(size+1) && isDigit(s.buf[s.pos+size]) {
			size++
		}
		if size == start {
			s.unexpected(size, want)
		}
	}
	accept("-")
	if !accept("0") {
		digits("a value")
	}
	if accept(".") {
		digits("a digit")
	}
	if accept("eE") {
		accept("+-")
		digits("a digit")
	}
	return size
}
