// Package gunzip reads gzip files (RFC 1952) as people really have them: in several members, and
// padded with the zero bytes that block copies and tapes leave.
//
// The package imports nothing of Tokay's, and every layer may use it.
package gunzip

import (
	"bufio"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
)

// Magic is how a gzip file begins.
const Magic = "\x1f\x8b"

var errTrailingData = errors.New("other data follows the end of the gzip stream")

// NewReader returns the content of all the members of a gzip stream. It fails if the stream does
// not begin with a gzip header. A stream that ends too early gives io.ErrUnexpectedEOF.
func NewReader(packed io.Reader) (io.Reader, error) {
	// With a buffered source, gzip reads no further than the end of its member.
	source := bufio.NewReader(packed)
	member, err := gzip.NewReader(source)
	if err != nil {
		return nil, err
	}
	member.Multistream(false)
	return &reader{source: source, member: member}, nil
}

type reader struct {
	source *bufio.Reader
	member *gzip.Reader
	err    error
}

func (r *reader) Read(p []byte) (int, error) {
	n := 0
	for n == 0 && len(p) > 0 && r.err == nil {
		n, r.err = r.member.Read(p)
		if errors.Is(r.err, io.EOF) {
			r.err = r.nextMember()
		}
	}
	return n, r.err
}

// nextMember passes any padding and opens the member after it. It returns io.EOF if there is none.
func (r *reader) nextMember() error {
	for {
		next, err := r.source.Peek(1)
		if err != nil {
			return err
		}
		if next[0] == Magic[0] {
			break
		}
		if next[0] != 0 {
			return errTrailingData
		}
		_, _ = r.source.Discard(1) // Peek has shown that the byte is there.
	}
	err := r.member.Reset(r.source)
	r.member.Multistream(false)
	return err
}
