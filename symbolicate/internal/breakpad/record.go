package breakpad

import (
	"bytes"
	"strings"
	"unicode"
)

// record is the unread part of a line. A field that is not what was asked for sets bad.
type record struct {
	rest []byte
	bad  bool
}

// recordAt returns the line that starts at an offset.
func recordAt(text []byte, offset int) record {
	line, _, _ := bytes.Cut(text[offset:], []byte{'\n'})
	return record{rest: bytes.TrimSpace(line)}
}

func (r *record) word() []byte {
	end := 0
	for end < len(r.rest) && r.rest[end] > ' ' {
		end++
	}
	word := r.rest[:end]
	r.skip(end)
	return word
}

// skip consumes some bytes and the space behind them.
func (r *record) skip(count int) {
	for count < len(r.rest) && r.rest[count] <= ' ' {
		count++
	}
	r.rest = r.rest[count:]
}

// eat consumes the next field if it is the keyword.
func (r *record) eat(keyword string) bool {
	n := len(keyword)
	if len(r.rest) < n || string(r.rest[:n]) != keyword || len(r.rest) > n && r.rest[n] > ' ' {
		return false
	}
	r.skip(n)
	return true
}

// text returns the rest of the line, which is how names and paths are written.
func (r *record) text() string { return string(r.rest) }

// digits gives each byte's value as a digit, or more than 15.
var digits = func() (table [256]uint8) {
	for c := range table {
		table[c] = uint8(strings.IndexRune("0123456789abcdef", unicode.ToLower(rune(c))))
	}
	return table
}()

// number does without strconv, which would take most of a lookup's time.
func (r *record) number(base uint8) (n uint64) {
	const maxDigits = 16
	rest, end := r.rest, 0
	for ; end < len(rest) && digits[rest[end]] < base; end++ {
		n = n*uint64(base) + uint64(digits[rest[end]])
	}
	r.bad = r.bad || end == 0 || end > maxDigits || end < len(rest) && rest[end] > ' '
	r.skip(end)
	return n
}

func (r *record) hex() uint64     { return r.number(16) }
func (r *record) decimal() uint64 { return r.number(10) }

// lineNumber gives 0 for the negative and huge values with which dumpers mark code that has no line.
func (r *record) lineNumber() int32 {
	var negative bool
	r.rest, negative = bytes.CutPrefix(r.rest, []byte{'-'})
	n := r.decimal()
	if negative {
		return 0
	}
	return KnownLine(int64(n))
}

// span is a range of addresses.
type span struct{ start, end uint64 }

func (s span) holds(address uint64) bool { return s.start <= address && address < s.end }

func (r *record) span() span {
	start := r.hex()
	end := start + r.hex()
	r.bad = r.bad || end < start
	return span{start, end}
}

// symbol reads a FUNC or PUBLIC record up to its name. A PUBLIC's span is empty.
func (r *record) symbol() (s span) {
	sized := string(r.word()) == "FUNC"
	r.eat("m")
	if sized {
		s = r.span()
	} else {
		s.start = r.hex()
		s.end = s.start
	}
	r.hex() // the size of the parameters
	return s
}
