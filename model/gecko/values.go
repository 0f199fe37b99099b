package gecko

import (
	"bytes"
	"fmt"
	"iter"
	"strconv"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/go-json-experiment/json/jsontext"

	"tokay/internal/longslice"
	"tokay/internal/model/unpack"
)

// These readers go by a value's shape. A value of another shape counts as absent,
// because fields have changed their types over the years.

// members yields the keys of an object. A value that the loop's body leaves unread is
// skipped. The body must not break out of the loop.
func (s *scanner) members() iter.Seq[string] {
	return func(yield func(string) bool) {
		for more := s.begins('{') && s.enter('}'); more; more = s.next('}') {
			key := validText(s.key())
			s.offer(func() { yield(key) })
		}
	}
}

// elements yields the indexes of an array, under the same rules as members.
func (s *scanner) elements() iter.Seq[int] {
	return func(yield func(int) bool) {
		index := 0
		for more := s.begins('[') && s.enter(']'); more; more = s.next(']') {
			if index == maxRows {
				s.fail(errTooManyRows)
			}
			s.offer(func() { yield(index) })
			index++
		}
	}
}

func (s *scanner) offer(read func()) {
	s.peek()
	start := s.offset()
	read()
	if s.offset() == start {
		s.skip()
	}
}

// begins reports whether the next value starts with c, and skips it if not.
func (s *scanner) begins(c byte) bool {
	if s.peek() == c {
		return true
	}
	s.skip()
	return false
}

// require is begins for a value that may be null, but must not have another shape.
func (s *scanner) require(c byte, what string) bool {
	first := s.peek()
	start := s.offset()
	if !s.begins(c) && first != 'n' {
		s.failAt(start, fmt.Errorf("%s must begin with %c, not %c", what, c, first))
	}
	return first == c
}

// list reads an array of descriptions, which take far more memory than their text.
func list[T any](s *scanner, read func() T) []T {
	var items []T
	for range s.elements() {
		var item T
		s.spend(growthFactor * int(unsafe.Sizeof(item)))
		s.countItem()
		items = longslice.Append(items, read())
	}
	if s.err != nil {
		return nil // so that salvage never meets half a list
	}
	return items
}

func (s *scanner) countItem() {
	if s.items == nil {
		return
	}
	count := s.items.Add(1)
	if count > maxItems {
		s.fail(unpack.OverLimit(maxItems, "libraries, pages, counters and other listed items"))
	}
}

func startsNumber(c byte) bool { return isDigit(c) || c == '-' }

// float reads a number, a boolean as 0 or 1, or else null.
func (s *scanner) float() float64 {
	first := s.peek()
	if startsNumber(first) {
		return s.number()
	}
	s.skip()
	switch first {
	case 't':
		return 1
	case 'f':
		return 0
	}
	return null
}

func (s *scanner) flag() bool { return s.float() > 0 }

// text reads a string, or a number in its usual spelling: 1e3 and 1000.0 are "1000".
func (s *scanner) text() string {
	if !startsNumber(s.peek()) {
		if s.begins('"') {
			text := validText(s.unquoted())
			s.spend(len(text))
			return text
		}
		return ""
	}
	var value float64
	written := s.capture(func() { value = s.number() })
	if bytes.ContainsAny(written, ".eE") {
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return string(written)
}

func (s *scanner) texts() []string { return list(s, s.text) }

// unsigned reads all 64 bits of an integer. Anything else, such as -1, gives 0 and false.
func (s *scanner) unsigned() (uint64, bool) {
	value, err := strconv.ParseUint(s.text(), 10, 64)
	if err != nil {
		return 0, false
	}
	return value, true
}

// integer reads a small count or version; anything else is 0.
func (s *scanner) integer() int { return int(position(s.float())) }

// json reads a value with read, and returns a copy of its JSON.
func (s *scanner) json(read func()) []byte {
	value := s.capture(read)
	if !s.spend(2 * len(value)) {
		return nil
	}
	return tidy(bytes.Clone(value))
}

// object returns a copy of an object's JSON, or nil for a value of another shape.
func (s *scanner) object() []byte {
	if !s.begins('{') {
		return nil
	}
	return s.json(s.skip)
}

// keep reads a value with read and stores its JSON under key.
func (s *scanner) keep(rest map[string][]byte, key string, read func()) {
	rest[key] = s.json(read)
	s.spend(growthFactor*entryMemory + len(key))
}

// tidy returns valid JSON without white space or bad UTF-8. It may change its argument.
func tidy(value jsontext.Value) []byte {
	// The scanner has checked all else that Compact would refuse.
	_ = value.Compact(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	return bytes.ToValidUTF8(value, []byte(string(utf8.RuneError)))
}

func validText(text []byte) string {
	if utf8.Valid(text) {
		return string(text)
	}
	return strings.ToValidUTF8(string(text), string(utf8.RuneError))
}
