package gecko

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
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

const (
	// plainNumberRoom is how many bytes plainNumber may look at.
	plainNumberRoom = 24
	everyByte       = 0x0101010101010101
)

var powersOfTen = [8]int64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7}

// plainNumber is the fast path for a number without sign or exponent, and with fewer than
// eight digits on each side of its point. For anything else the size is 0.
func plainNumber(text []byte) (value float64, size int) {
	if len(text) < plainNumberRoom {
		return 0, 0
	}
	whole, size := leadingDigits(text)
	if size == 0 || size == 8 || size > 1 && text[0] == '0' || text[size]|' ' == 'e' {
		return 0, 0
	}
	if text[size] != '.' {
		return float64(whole), size
	}
	fraction, decimals := leadingDigits(text[size+1:])
	if size += 1 + decimals; decimals == 0 || decimals == 8 || text[size]|' ' == 'e' {
		return 0, 0
	}
	// Both sides are exact, so the quotient is correctly rounded.
	scale := powersOfTen[decimals]
	return float64(whole*scale+fraction) / float64(scale), size
}

// leadingDigits reads up to eight digits at once. A loop would mispredict at every number's end.
func leadingDigits(text []byte) (value int64, count int) {
	word := binary.LittleEndian.Uint64(text) ^ '0'*everyByte
	count = bits.TrailingZeros64((word|(word+6*everyByte))&(0xf0*everyByte)) / 8
	word <<= 64 - 8*uint(count)
	// Join neighbours into numbers of two, four and eight digits.
	word = word * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	word = word * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return int64(word * (10000<<32 + 1) >> 32), count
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
	if s.ahead(n)|' ' != 'e' {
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
