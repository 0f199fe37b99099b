package breakpad

import (
	"bytes"
	"math"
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
	for end < len(r.rest) && r.rest[end] <= ' ' {
		end++
	}
	r.rest = r.rest[end:]
	return word
}

// eat consumes the next field if it is the keyword.
func (r *record) eat(keyword string) bool {
	n := len(keyword)
	if len(r.rest) < n || string(r.rest[:n]) != keyword || len(r.rest) > n && r.rest[n] > ' ' {
		return false
	}
	r.word()
	return true
}

// text returns the rest of the line, which is how names and paths are written.
func (r *record) text() string { return string(r.rest) }

func hexDigit(c byte) (value byte, ok bool) {
	if c-'0' < 10 {
		return c - '0', true
	}
	letter := (c | 0x20) - 'a'
	return letter + 10, letter < 6
}

// hex and decimal avoid strconv, which would take most of a scan's time.
func (r *record) hex() (n uint64) {
	word := r.word()
	r.bad = r.bad || len(word) == 0 || len(word) > 16
	for _, c := range word {
		digit, ok := hexDigit(c)
		r.bad = r.bad || !ok
		n = n<<4 | uint64(digit)
	}
	return n
}

func (r *record) decimal() (n uint64) {
	word := r.word()
	r.bad = r.bad || len(word) == 0 || len(word) > 19
	for _, c := range word {
		r.bad = r.bad || c-'0' > 9
		n = n*10 + uint64(c-'0')
	}
	return n
}

// lineNumber gives 0 for the negative and huge values with which dumpers mark code that has no line.
func (r *record) lineNumber() int32 {
	var negative bool
	r.rest, negative = bytes.CutPrefix(r.rest, []byte{'-'})
	n := r.decimal()
	if negative || n > math.MaxInt32 || n == 0xfeefee || n == 0xf00f00 {
		return 0
	}
	return int32(n)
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
