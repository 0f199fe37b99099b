package chrome

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"tokay/internal/model/unpack"
)

const blockSize = 256 << 10

// lenient accepts what scan.go accepts.
var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// stream reads the outer objects and arrays of a JSON file, and holds only one of their values at a time.
type stream struct {
	source  io.Reader
	budget  *unpack.Budget
	readErr error // why the source ended, which may be io.EOF
	buffer  []byte
	pos     int
	base    int64 // the offset of buffer[0] in the file
}

func newStream(source io.Reader, budget *unpack.Budget) *stream {
	return &stream{source: source, budget: budget, buffer: make([]byte, 0, blockSize)}
}

func (s *stream) offset() int64 { return s.base + int64(s.pos) }

// errorHere adds the current offset to an error.
func (s *stream) errorHere(cause error) error { return unpack.At(s.offset(), cause) }

// fill drops what has been read, and reads on. If the file has no more, it returns unpack.ErrCutOff.
func (s *stream) fill() error {
	unread := s.buffer[s.pos:]
	s.base += int64(s.pos)
	s.pos = 0
	if len(unread) >= unpack.MaxValue {
		return s.errorHere(unpack.OverLimit(unpack.MaxValue, "bytes in one value"))
	}
	// Doubling keeps the repeated scans of a long value in proportion to its length.
	if 2*len(unread) > cap(s.buffer) {
		size := min(2*cap(s.buffer), unpack.MaxValue)
		err := s.budget.Spend(2 * size)
		if err != nil {
			return s.errorHere(err)
		}
		s.buffer = make([]byte, 0, size)
	}
	s.buffer = append(s.buffer[:0], unread...)
	for s.readErr == nil && len(s.buffer) < cap(s.buffer) {
		var n int
		n, s.readErr = s.source.Read(s.buffer[len(s.buffer):cap(s.buffer)])
		s.buffer = s.buffer[:len(s.buffer)+n]
	}
	end := s.base + int64(len(s.buffer))
	switch {
	case len(s.buffer) > len(unread):
		return nil
	case errors.Is(s.readErr, io.EOF):
		return unpack.At(end, unpack.ErrCutOff)
	}
	return unpack.At(end, s.readErr)
}

// peek moves to the next token and returns its first byte.
func (s *stream) peek() (byte, error) {
	for {
		s.pos = skipSpace(s.buffer, s.pos)
		if s.pos < len(s.buffer) {
			return s.buffer[s.pos], nil
		}
		err := s.fill()
		if err != nil {
			return 0, err
		}
	}
}

// atEnd reports whether only white space is left of a file that has been read without an error.
func (s *stream) atEnd() bool {
	return errors.Is(s.readErr, io.EOF) && skipSpace(s.buffer, s.pos) == len(s.buffer)
}

// finish checks that nothing follows the file's value.
func (s *stream) finish() error {
	_, err := s.peek()
	switch {
	case s.atEnd():
		return nil
	case err != nil:
		return err
	}
	return s.unexpected("the end of the file")
}

// unexpected returns the error for the byte at the position.
func (s *stream) unexpected(want string) error {
	found := s.buffer[s.pos]
	if found == 0 {
		return s.errorHere(errZeroBytes)
	}
	return s.errorHere(fmt.Errorf("invalid JSON: found %q, expected %s", []byte{found}, want))
}

// errZeroBytes describes what a file system leaves after a crash.
var errZeroBytes = fmt.Errorf("%w: zero bytes follow", unpack.ErrCutOff)

// expect passes one bracket, comma or colon.
func (s *stream) expect(mark byte) error {
	found, err := s.peek()
	if err != nil {
		return err
	}
	if found != mark {
		return s.unexpected(string(mark))
	}
	s.pos++
	return nil
}

// scan passes one value by means of skip, which works like the functions in scan.go and may be called
// several times. The value's text is valid until the next call of any method.
func (s *stream) scan(skip func(text []byte, at int) int) ([]byte, error) {
	_, err := s.peek()
	for err == nil {
		end := skip(s.buffer, s.pos)
		// A number at the end of the buffer may go on.
		isWhole := end < len(s.buffer) || end == len(s.buffer) && !isDigit(s.buffer[end-1])
		if isWhole {
			value := s.buffer[s.pos:end]
			s.pos = end
			return value, nil
		}
		if end == invalid {
			err = s.syntaxError()
		}
		if err == nil {
			err = s.fill()
		}
	}
	return nil, err
}

// value passes one value of any kind, and returns its text as scan does.
func (s *stream) value() ([]byte, error) {
	return s.scan(func(text []byte, at int) int { return skipValue(text, at, 0) })
}

// syntaxError says what is wrong with the value at the position. It returns nil if the value is only incomplete.
func (s *stream) syntaxError() error {
	_, err := jsontext.NewDecoder(bytes.NewBuffer(s.buffer[s.pos:]), lenient).ReadValue()
	syntax, hasOffset := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return nil
	case !hasOffset:
		return s.errorHere(unpack.OverLimit(maxDepth, "levels of nesting"))
	}
	s.pos += int(syntax.ByteOffset)
	if s.buffer[len(s.buffer)-1] == 0 && bytes.IndexByte(s.buffer[s.pos:], 0) < len(`\u0000`) {
		return s.errorHere(errZeroBytes)
	}
	return s.errorHere(fmt.Errorf("invalid JSON: %w", syntax.Err))
}

// items calls read at each item between two brackets. It allows a comma after the last one.
func (s *stream) items(opener, closer byte, read func() error) error {
	err := s.expect(opener)
	isSeparated := true
	for err == nil {
		var next byte
		next, err = s.peek()
		switch {
		case err != nil:
		case next == closer:
			s.pos++
			return nil
		case isSeparated:
			err = read()
			isSeparated = false
		case next == ',':
			s.pos++
			isSeparated = true
		default:
			err = s.unexpected("a comma or " + string(closer))
		}
	}
	return err
}

// elements calls read at each element of an array.
func (s *stream) elements(read func() error) error { return s.items('[', ']', read) }

// members calls read at the value of each member of an object.
func (s *stream) members(read func(key string) error) error {
	return s.items('{', '}', func() error {
		if s.buffer[s.pos] != '"' {
			return s.unexpected("a key")
		}
		quoted, err := s.value()
		if err != nil {
			return err
		}
		key := string(unquote(quoted))
		err = s.expect(':')
		if err != nil {
			return err
		}
		return read(key)
	})
}

// unquote returns the text of a string, and any other valid value as it is spelled.
func unquote(value []byte) []byte {
	if len(value) == 0 || value[0] != '"' {
		return value
	}
	if bytes.IndexByte(value, '\\') < 0 {
		return value[1 : len(value)-1]
	}
	// The only faults left are a lone surrogate and bad UTF-8, which become U+FFFD.
	text, _ := jsontext.AppendUnquote(nil, value)
	return text
}
