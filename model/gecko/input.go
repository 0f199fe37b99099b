package gecko

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	gzipMagic = "\x1f\x8b"
	zipMagic  = "PK\x03\x04"

	inputBufferSize = 64 << 10
)

// unpack takes off every wrapping and returns a profile's text in UTF-8: JSON, or the
// lines of a Cleopatra profile. It refuses what starts as neither.
func unpack(ctx context.Context, r io.Reader) (*bufio.Reader, error) {
	file := &meter{ctx: ctx, r: r}
	layer := bufio.NewReaderSize(file, inputBufferSize)
	for range maxWrappings + 1 {
		head, _ := layer.Peek(len(jslbMagic)) // meters repeat their errors on the next read
		var open func(io.Reader) (io.Reader, error)
		switch {
		case bytes.HasPrefix(head, []byte(gzipMagic)):
			open = openGzip
		case bytes.HasPrefix(head, []byte(zipMagic)):
			open = openZip
		case string(head) == jslbMagic:
			open = openJSLB
		default:
			return profileText(layer)
		}
		inner, err := open(layer)
		if err != nil {
			return nil, err
		}
		layer = bufio.NewReaderSize(&meter{ctx: ctx, r: inner, file: file}, inputBufferSize)
	}
	return nil, overLimit(maxWrappings, "layers of compression")
}

func profileText(r io.Reader) (*bufio.Reader, error) {
	text := bufio.NewReaderSize(decodeText(r), SniffSize)
	head, err := text.Peek(SniffSize)
	if len(head) == 0 && !errors.Is(err, io.EOF) {
		return nil, &offsetError{cause: err}
	}
	return text, refuseForeign(head)
}

func decodeText(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

func openGzip(r io.Reader) (io.Reader, error) {
	inner, err := gzip.NewReader(r)
	if err != nil {
		return nil, &offsetError{cause: nameCutOff(err)}
	}
	return inner, nil
}

func nameCutOff(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return ErrCutOff
	}
	return err
}

// openZip opens the only profile in a zip.
func openZip(r io.Reader) (io.Reader, error) {
	data, err := readWhole(r)
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if archive == nil { // with an archive, the error is only about its members' paths
		return nil, fmt.Errorf("the zip is damaged or incomplete: %w", err)
	}
	var names []string
	var profile *zip.File
	for _, member := range archive.File {
		if HoldsProfile(member) {
			names, profile = append(names, member.Name), member
		}
	}
	switch len(names) {
	case 0:
		return nil, fmt.Errorf("%w: no file in the zip is one", ErrNotProfile)
	case 1:
		return profile.Open()
	}
	return nil, &ArchiveError{Names: names}
}

// HoldsProfile reports whether a zip's member looks like a profile. Unlike Sniff, it passes
// over other JSON, of which archives are full.
func HoldsProfile(member *zip.File) bool {
	content, err := member.Open()
	if err != nil {
		return false
	}
	defer content.Close()
	head := innermostHead(content)
	return startsProfile(head) && (!startsObject(head) || profileKey.Match(head))
}

func readWhole(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxHeld+1))
	size := int64(len(data))
	if size > maxHeld {
		err = overLimit(maxHeld, "bytes for this kind of file")
	}
	if err != nil {
		return nil, &offsetError{offset: size, cause: err}
	}
	return data, nil
}

// meter passes on one layer of the input until it is cancelled or grows past a limit.
type meter struct {
	ctx   context.Context
	r     io.Reader
	file  *meter // the outermost layer, or nil if this is it
	count int64
	err   error
}

func (m *meter) Read(p []byte) (n int, err error) {
	switch {
	case m.err != nil:
	case m.ctx.Err() != nil:
		m.err = m.ctx.Err()
	case m.count > maxText:
		m.err = overLimit(maxText, "bytes")
	case m.file != nil && m.count > max(freeText, m.file.count*maxExpansion):
		m.err = overLimit(maxExpansion, "bytes unpacked for each byte of the file")
	default:
		n, err = m.r.Read(p)
		m.count += int64(n)
		m.err = nameCutOff(err)
	}
	return n, m.err
}
