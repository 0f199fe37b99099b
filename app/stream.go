package app

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"

	"tokay/assets"
	"tokay/model/gecko"
)

// stream is an open source.
type stream struct {
	io.Reader
	size  int64 // 0 if unknown
	close func() error
}

// Close releases the file behind the stream.
func (s stream) Close() error { return s.close() }

func closeNothing() error { return nil }

// open yields the bytes for the profile reader, which may be compressed.
func (s *source) open() (stream, error) {
	switch {
	case s.input.Demo:
		return stream{bytes.NewReader(assets.DemoProfile), int64(len(assets.DemoProfile)), closeNothing}, nil
	case s.input.stdin != nil:
		return stream{s.input.stdin, 0, closeNothing}, nil
	case s.input.Member != "":
		return s.openInZip((*zipArchive).openProfile)
	}
	return openFile(s.input.Path)
}

// openText yields a file's own bytes, or those that a zip's member had before it was zipped.
func (s *source) openText() (stream, error) {
	if s.input.Member != "" {
		return s.openInZip((*zipArchive).openText)
	}
	return openFile(s.input.Path)
}

func (s *source) openSidecar() (io.ReadCloser, error) {
	if s.input.Member != "" {
		return s.openInZip((*zipArchive).openSidecar)
	}
	path := gecko.SidecarPath(s.input.Path)
	if !isRegular(path) {
		return nil, fs.ErrNotExist
	}
	return openFile(path)
}

// openInZip opens a stream that holds the input's zip open until it is closed.
func (s *source) openInZip(open func(*zipArchive, string) (io.Reader, int64, error)) (stream, error) {
	archive, err := s.zips.open(s.input.Path)
	if err != nil {
		return stream{}, err
	}
	content, size, err := open(archive, s.input.Member)
	if err != nil {
		return stream{}, errors.Join(err, archive.release())
	}
	return stream{content, size, archive.release}, nil
}

func openFile(path string) (stream, error) {
	info, err := os.Stat(path)
	if err != nil {
		return stream{}, err
	}
	if info.IsDir() {
		return stream{}, syscall.EISDIR
	}
	file, err := os.Open(path)
	return stream{file, info.Size(), file.Close}, err
}

type progressReader struct {
	source      io.Reader
	done, total int64
	report      func(done, total int64)
}

func (r *progressReader) Read(p []byte) (int, error) {
	n, err := r.source.Read(p)
	r.done += int64(n)
	r.report(r.done, r.total)
	return n, err
}
