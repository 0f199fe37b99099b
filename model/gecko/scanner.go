package gecko

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync/atomic"

	"github.com/go-json-experiment/json/jsontext"

	"tokay/internal/model/jsonword"
	"tokay/internal/model/unpack"
)

const (
	scanBufferSize = 64 << 10
	holdNothing    = -1
)

// scanner reads JSON from a stream, checking its syntax, without allocating.
// The first error sticks: from then on the input looks empty, so every loop ends and
// callers need to look at err only where they act on what they have read.
// Bytes that a method returns are valid until the next call.
type scanner struct {
	source  io.Reader // nil once it has ended
	readErr error     // why it ended, unless at io.EOF
	buf     []byte
	room    []byte // the scanner's own memory for buf
	astray  bool   // buf lies further on in room, or in the source's memory
	pos     int
	base    int64 // offset of buf[0] in the stream
	held    int64 // offset from which bytes stay in buf, or holdNothing
	depth   int
	spaces  int            // bytes of white space passed so far
	items   *atomic.Int64  // read by list so far, in the whole file; nil like budget
	budget  *unpack.Budget // nil if what is read is not kept
	scratch []byte
	err     error
}

func newScanner(r io.Reader) *scanner {
	room := make([]byte, 0, scanBufferSize)
	return &scanner{source: r, buf: room, room: room, held: holdNothing, items: new(atomic.Int64)}
}

func scanBytes(text []byte) *scanner {
	return &scanner{buf: text, held: holdNothing}
}

// inner returns a scanner for text that lies at an offset in this one's, under the same limits.
func (s *scanner) inner(text []byte, offset int64) *scanner {
	return &scanner{buf: text, held: holdNothing, base: offset, depth: s.depth, items: s.items, budget: s.budget}
}

func (s *scanner) offset() int64 { return s.base + int64(s.pos) }

func (s *scanner) fail(cause error) { s.failAt(s.offset(), cause) }

func (s *scanner) failAt(offset int64, cause error) {
	if s.err == nil {
		s.err = unpack.At(offset, cause)
	}
	s.source = nil
	s.buf = nil
	s.pos = 0
}

// unexpected fails on the byte that lies ahead bytes after the position, or on its absence.
func (s *scanner) unexpected(ahead int, want string) {
	s.ensure(ahead + 2)
	s.pos = min(s.pos+ahead, len(s.buf))
	switch rest := s.buf[s.pos:]; {
	case len(rest) == 0 && s.readErr != nil:
		s.fail(s.readErr)
	case len(rest) == 0:
		s.fail(ErrCutOff)
	case bytes.HasPrefix(rest, []byte{0, 0}): // what a file system leaves after a crash
		s.fail(fmt.Errorf("%w: zero bytes follow", ErrCutOff))
	default:
		s.fail(fmt.Errorf("invalid JSON: found %q, expected %s", rest[:1], want))
	}
}

// fill reads more input and reports whether there was any. It may move the bytes in buf.
func (s *scanner) fill() bool {
	if s.source == nil {
		return false
	}
	s.discard()
	text := s.borrow()
	if text != nil {
		kept := len(s.buf)
		s.buf, s.astray = text, true
		return len(text) > kept || s.fill()
	}
	s.moveToRoom()
	if len(s.buf) > maxValue {
		s.fail(unpack.OverLimit(maxValue, "bytes in one value"))
		return false
	}
	if len(s.buf) == cap(s.buf) {
		size := min(2*len(s.buf)+chunkLead, maxValue+1)
		// The value is copied once more when it is kept.
		if !s.spend(2 * size) {
			return false
		}
		s.buf = append(make([]byte, 0, size), s.buf...)
		s.room = s.buf
	}
	n, err := io.ReadAtLeast(s.source, s.buf[len(s.buf):cap(s.buf)], 1)
	s.buf = s.buf[:len(s.buf)+n]
	if err != nil {
		s.source = nil
		if !errors.Is(err, io.EOF) {
			s.readErr = err
		}
	}
	return n > 0
}

// borrow returns buf and the next input in the source's own memory, or nil if the source cannot lend it.
func (s *scanner) borrow() []byte {
	lender, canLend := s.source.(interface{ lend(kept []byte) []byte })
	if !canLend {
		return nil
	}
	return lender.lend(s.buf)
}

// moveToRoom brings the bytes in buf to the start of the scanner's own memory.
func (s *scanner) moveToRoom() {
	if s.astray {
		s.room = append(s.room[:0], s.buf...)
		s.buf, s.astray = s.room, false
	}
}

// discard drops the bytes that have been read and are not held.
func (s *scanner) discard() {
	done := s.pos
	if s.held != holdNothing {
		done = int(s.held - s.base)
	}
	if done > 0 {
		s.buf, s.astray = s.buf[done:], true
		s.pos -= done
		s.base += int64(done)
	}
}

// ensure reports whether n more bytes exist, and brings them into buf.
func (s *scanner) ensure(n int) bool {
	for len(s.buf)-s.pos < n {
		if !s.fill() {
			return false
		}
	}
	return true
}

// ahead returns the byte that lies n after the position, or 0 if there is none.
func (s *scanner) ahead(n int) byte {
	if s.pos+n < len(s.buf) || s.ensure(n+1) {
		return s.buf[s.pos+n]
	}
	return 0
}

// capture returns the text of the value that read consumes. While read runs, since and
// rewind reach back to the value's start.
func (s *scanner) capture(read func()) []byte {
	s.peek()
	start := s.offset()
	outer := s.held
	if outer == holdNothing {
		s.held = start
	}
	read()
	s.held = outer
	return s.since(start)
}

func (s *scanner) since(offset int64) []byte {
	if s.err != nil {
		return nil
	}
	return s.buf[offset-s.base : s.pos]
}

func (s *scanner) rewind(offset int64) {
	if s.err == nil {
		s.pos = int(offset - s.base)
	}
}

// peek moves to the next token and returns its first byte, or 0 at the end.
// Naming the result keeps it just small enough to be inlined.
func (s *scanner) peek() (c byte) {
	if s.pos < len(s.buf) {
		c = s.buf[s.pos]
		if c > ' ' {
			return c
		}
	}
	return s.skipSpace()
}

func (s *scanner) skipSpace() byte {
	for s.pos < len(s.buf) || s.fill() {
		c := s.buf[s.pos]
		if c != ' ' && c != '\n' && c != '\r' && c != '\t' {
			return c
		}
		s.pos++
		s.spaces++
	}
	return 0
}

// at reports whether c is the very next byte. It spares compact JSON a call of peek.
func (s *scanner) at(c byte) bool { return s.pos < len(s.buf) && s.buf[s.pos] == c }

// consume passes text if the input goes on with exactly that.
func (s *scanner) consume(text string) bool {
	if !s.ensure(len(text)) || string(s.buf[s.pos:s.pos+len(text)]) != text {
		return false
	}
	s.pos += len(text)
	return true
}

// enter passes the bracket that peek has found, and reports whether an item follows:
//
//	for more := s.enter(']'); more; more = s.next(']') { ... }
func (s *scanner) enter(closer byte) bool {
	if s.depth >= maxDepth {
		s.fail(unpack.OverLimit(maxDepth, "levels of nesting"))
		return false
	}
	s.pos++
	if s.peek() == closer {
		s.pos++
		return false
	}
	s.depth++
	return true
}

// next passes the comma or the closing bracket after an item, and reports whether another follows.
func (s *scanner) next(closer byte) bool {
	if s.pos < len(s.buf) && s.buf[s.pos] == ',' {
		s.pos++
		return true
	}
	return s.nextAfterSpace(closer)
}

func (s *scanner) nextAfterSpace(closer byte) bool {
	switch s.peek() {
	case ',':
		s.pos++
		return true
	case closer:
		s.pos++
	default:
		s.unexpected(0, "a comma or "+string(closer))
	}
	s.depth--
	return false
}

// key reads a member's name and its colon.
func (s *scanner) key() []byte {
	if !s.at('"') && s.peek() != '"' {
		s.unexpected(0, "a key")
		return nil
	}
	name := s.unquoted()
	if !s.at(':') {
		s.scratch = append(s.scratch[:0], name...) // peek may move the buffer
		name = s.scratch
		if s.peek() != ':' {
			s.unexpected(0, "a colon")
			return nil
		}
	}
	s.pos++
	return name
}

// unquoted reads the string that peek has found.
func (s *scanner) unquoted() []byte {
	text, escaped := s.quoted()
	if escaped {
		// The only error left is a lone surrogate or bad UTF-8, which becomes U+FFFD.
		s.scratch, _ = jsontext.AppendUnquote(s.scratch[:0], text)
		return s.scratch
	}
	if text == nil {
		return nil
	}
	return text[1 : len(text)-1]
}

// quoted passes the string that peek has found and returns it as written.
func (s *scanner) quoted() (text []byte, escaped bool) {
	for n := 1; s.err == nil; {
		text = s.buf[s.pos:]
		switch n = jsonword.EndOfPlainText(text, n); {
		case n < len(text) && text[n] == '"':
			s.pos += n + 1
			return text[:n+1], escaped
		case n < len(text) && text[n] == '\\':
			n = s.endOfEscape(n)
			escaped = true
		case n < len(text) || !s.fill():
			s.unexpected(n, "the rest of a string")
		}
	}
	return nil, false
}

// endOfEscape checks the escape whose backslash lies n bytes ahead.
func (s *scanner) endOfEscape(n int) int {
	if !s.oneOf(n+1, `"\/bfnrtu`, "an escape") || s.ahead(n+1) != 'u' {
		return n + 2
	}
	for digit := range 4 {
		s.oneOf(n+2+digit, "0123456789abcdefABCDEF", "a hex digit")
	}
	return n + 6
}

func (s *scanner) oneOf(ahead int, allowed, want string) bool {
	if strings.IndexByte(allowed, s.ahead(ahead)) >= 0 {
		return true
	}
	s.unexpected(ahead, want)
	return false
}

func (s *scanner) literal(word string) {
	if s.consume(word) {
		return
	}
	for n := range len(word) {
		s.oneOf(n, word[n:n+1], word)
	}
}

// skip passes one value of any kind.
func (s *scanner) skip() {
	switch s.peek() {
	case '"':
		s.quoted()
	case '{':
		for more := s.enter('}'); more; more = s.next('}') {
			s.key()
			s.skip()
		}
	case '[':
		for more := s.enter(']'); more; more = s.next(']') {
			s.skip()
		}
	case 't':
		s.literal("true")
	case 'f':
		s.literal("false")
	case 'n':
		s.literal("null")
	default:
		s.skipNumber()
	}
}

// finish checks that only white space is left, and that the source ended well.
func (s *scanner) finish() {
	s.peek()
	if s.pos < len(s.buf) || s.readErr != nil {
		s.unexpected(0, "the end of the file")
	}
}
