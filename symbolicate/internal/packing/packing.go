// Package packing undoes the compression that symbol files are stored and served in.
//
// The formats are gzip (RFC 1952), xz ("The .xz File Format") and Microsoft's cabinets ([MS-CAB]).
// The package reads only the stream that it is given.
package packing

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/ulikunitz/xz"

	"tokay/internal/gunzip"
)

// The limits on unpacked bytes. Symbol files shrink less than 30 to 1, so the ratio
// refuses a decompression bomb long before it reaches maxSize.
const (
	maxSize   = 32 << 30
	maxRatio  = 250
	allowance = 64 << 20 // exempt from the ratio
	maxLayers = 3        // such as a gzipped file that a server gzips again
)

var errTooLarge = errors.New("it unpacks to more than 32 GB, or to over 250 times its size")

type method struct {
	magic string
	open  func(*bufio.Reader) (io.Reader, error)
}

var methods = []method{
	{gunzip.Magic, func(r *bufio.Reader) (io.Reader, error) { return gunzip.NewReader(r) }},
	{"\xfd7zXZ\x00", func(r *bufio.Reader) (io.Reader, error) { return xz.NewReader(r) }},
	{"MSCF", openCabinet},
}

func methodOf(head []byte) int {
	return slices.IndexFunc(methods, func(m method) bool { return bytes.HasPrefix(head, []byte(m.magic)) })
}

// MagicSize is how many of a file's first bytes tell whether it is compressed.
const MagicSize = 8

// IsPacked reports whether a file that starts with these bytes is compressed.
func IsPacked(head []byte) bool { return methodOf(head) >= 0 }

// Unpack returns the content of a gzip, xz or cabinet stream. Any other stream passes through.
// The stream may itself come out of an archive: inflate, if not nil, undoes that first.
func Unpack(packed io.Reader, inflate func(io.Reader) io.Reader) (io.Reader, error) {
	input := &counter{Reader: packed}
	r := io.Reader(input)
	if inflate != nil {
		r = inflate(bufio.NewReaderSize(r, bufferSize))
	}
	for range maxLayers {
		buffered := bufio.NewReaderSize(r, bufferSize)
		head, err := buffered.Peek(MagicSize)
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		method := methodOf(head)
		if method < 0 {
			r = buffered
			break
		}
		r, err = methods[method].open(buffered)
		if err != nil {
			return nil, err
		}
	}
	return &limiter{input: input, output: counter{Reader: r}}, nil
}

// UnpackMember is Unpack for content that an archive has inflated from packedSize bytes, by which
// the limits are reckoned.
func UnpackMember(content io.Reader, packedSize int64) (io.Reader, error) {
	unpacked, err := Unpack(content, nil)
	if err != nil {
		return nil, err
	}
	return &limiter{input: &counter{bytes: packedSize}, output: counter{Reader: unpacked}}, nil
}

const bufferSize = 32 << 10

type counter struct {
	io.Reader
	bytes int64
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.bytes += int64(n)
	return n, err
}

type limiter struct {
	input  *counter
	output counter
}

func (l *limiter) Read(p []byte) (int, error) {
	if l.output.bytes > min(maxSize, allowance+maxRatio*l.input.bytes) {
		return 0, errTooLarge
	}
	return l.output.Read(p)
}
