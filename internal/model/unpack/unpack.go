// Package unpack takes the wrappings off a profile: gzip, a zip with one profile in it, and a
// byte-order mark. It also holds the errors and the limits that the readers of all formats share.
//
// It knows no profile format, and reads only the stream that it is given.
package unpack

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"tokay/internal/crash"
	"tokay/internal/gunzip"
	"tokay/model"
)

// HeadSize is how many of a file's first bytes it takes to tell its format.
const HeadSize = 4096

const bufferSize = 64 << 10

// Options say how to unpack a file.
type Options struct {
	// Wanted picks the profiles among the members of a zip, by what Head returns for each.
	Wanted func(head []byte) bool
	// Size is that of the file as stored, or 0 if it is unknown. It only serves Budget.NextCapacity.
	Size int64
}

// Content is what lies inside all of a file's wrappings. Text is in UTF-8.
type Content struct {
	*bufio.Reader
	file   *file
	layers int
}

// Read unpacks r and calls read on its content. A panic in read is returned as a *crash.Error.
//
// Read returns as soon as ctx is cancelled, even while a read of r is blocked. Only then can r
// still be in use afterwards.
func Read(
	ctx context.Context, r io.Reader, options Options, read func(*Content) (*model.Profile, error),
) (*model.Profile, error) {
	var profile *model.Profile
	done := make(chan error, 1)
	go func() {
		done <- crash.Catch(func() error {
			content, err := Open(ctx, r, options)
			if err == nil {
				profile, err = read(content)
			}
			return err
		})
	}()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case err := <-done:
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return profile, err
	}
}

// Open takes off every wrapping. Reading the content fails once ctx is cancelled or a limit is passed.
// If r is a Content already, Open returns it as it is.
func Open(ctx context.Context, r io.Reader, options Options) (*Content, error) {
	content, isOpen := r.(*Content)
	if isOpen {
		return content, nil
	}
	f := &file{ctx: ctx}
	f.budget.wholeFileSize = options.Size
	content = &Content{Reader: bufio.NewReaderSize(&meter{source: r, file: f, outermost: true}, bufferSize), file: f}
	for {
		var err error
		// If Peek fails, the meter repeats the error on the next read.
		magic, _ := content.Peek(len(zipMagic))
		switch {
		case bytes.HasPrefix(magic, []byte(gunzip.Magic)):
			err = content.Unwrap(openGzip)
		case string(magic) == zipMagic, string(magic) == emptyZipMagic:
			err = content.Unwrap(func(archive *Content) (io.Reader, error) { return openZip(archive, options.Wanted) })
		default:
			return content, content.start()
		}
		if err != nil {
			return nil, err
		}
	}
}

// Unwrap replaces the content with what open finds inside it, under the same limits.
// A format uses it for a container of its own.
func (c *Content) Unwrap(open func(outer *Content) (io.Reader, error)) error {
	if c.layers == maxLayers {
		return OverLimit(maxLayers, "layers of compression")
	}
	outer := *c
	inner, err := open(&outer)
	if err != nil {
		return err
	}
	c.Reader = bufio.NewReaderSize(&meter{source: inner, file: c.file}, bufferSize)
	c.layers++
	return nil
}

// start decodes the innermost layer if it is text with a byte-order mark, and reports an error
// that leaves not even one byte to read.
func (c *Content) start() error {
	if hasByteOrderMark(c.Head()) {
		c.Reader = bufio.NewReaderSize(DecodeText(c.Reader), bufferSize)
	}
	_, err := c.Peek(1)
	if err != nil && !errors.Is(err, io.EOF) {
		return At(0, err)
	}
	return nil
}

// Stop makes further reads of the file fail. It may be called from any goroutine.
func (c *Content) Stop() { c.file.stopped.Store(true) }

// Head returns up to HeadSize of the next bytes, without consuming them. They are valid until the next read.
func (c *Content) Head() []byte {
	head, _ := c.Peek(HeadSize) // The next read repeats any error.
	return head
}

// LookAhead lets look read up to limit of the next bytes, without consuming them.
func (c *Content) LookAhead(limit int64, look func(io.Reader)) {
	seen := &bytes.Buffer{}
	rest := c.Reader
	look(io.TeeReader(io.LimitReader(rest, limit), seen))
	c.Reader = bufio.NewReaderSize(io.MultiReader(seen, rest), bufferSize)
}

// ReadAll returns the rest of the content, for a format that cannot be read as a stream.
// With an error it returns what came before that.
func (c *Content) ReadAll() ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(heldReader{c}, MaxHeld+1))
	size := int64(len(data))
	if size > MaxHeld {
		err = OverLimit(MaxHeld, "bytes for this kind of file")
	}
	if err != nil {
		return data, At(size, err)
	}
	return data, nil
}

// Head returns the first bytes of the content of a file that is plain or gzipped, or as many as can
// be read. It reads no more than HeadSize bytes of r, and does not look into a zip.
func Head(r io.Reader) []byte {
	head := readHead(r)
	for range maxLayers {
		inner, err := gunzip.NewReader(bytes.NewReader(head))
		if err != nil {
			break
		}
		head = readHead(inner)
	}
	return readHead(DecodeText(bytes.NewReader(head)))
}

func readHead(r io.Reader) []byte {
	head, _ := io.ReadAll(io.LimitReader(r, HeadSize)) // The mere head of a gzip stream always ends in an error.
	return head
}

// DecodeText turns text that begins with a byte-order mark into UTF-8 without one.
func DecodeText(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

func hasByteOrderMark(head []byte) bool {
	for _, mark := range []string{"\xef\xbb\xbf", "\xff\xfe", "\xfe\xff"} {
		if bytes.HasPrefix(head, []byte(mark)) {
			return true
		}
	}
	return false
}

func openGzip(packed *Content) (io.Reader, error) {
	inner, err := gunzip.NewReader(packed.Reader)
	if err != nil {
		return nil, At(0, nameDamage(err))
	}
	return inner, nil
}
