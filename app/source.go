package app

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"

	"github.com/klauspost/compress/zip"

	"tokay/assets"
	"tokay/model"
	"tokay/model/gecko"
)

// source yields a profile's bytes: once to read it, and again for an export in its own format.
type source struct {
	input Input
	file  fs.FileInfo // as it was when read; nil for a pipe and for the demo
	copy  string      // a temporary file with what came through a pipe
}

// stream is an open source.
type stream struct {
	io.Reader
	size  int64 // 0 if unknown
	close func() error
}

func closeNothing() error { return nil }

func (s *source) read(ctx context.Context, options Options) (*model.Profile, error) {
	profile, err := s.decode(ctx, options)
	if err != nil {
		return nil, &FileError{s.input.String(), err}
	}
	return profile, nil
}

func (s *source) decode(ctx context.Context, options Options) (*model.Profile, error) {
	in, err := s.input.open()
	if err != nil {
		return nil, err
	}
	defer in.Close()

	reading := gecko.Options{Salvage: options.Salvage}
	if info, err := os.Stat(s.input.Path); err == nil && info.Mode().IsRegular() {
		s.file = info
		reading.Sidecar = s.input.openSidecar
	} else if options.KeepStream && !s.input.Demo {
		kept, err := os.CreateTemp("", "tokay-input-")
		if err != nil {
			return nil, err
		}
		defer kept.Close()
		s.copy, in.Reader = kept.Name(), io.TeeReader(in.Reader, kept)
	}
	if options.Progress != nil {
		in.Reader = &progressReader{source: in.Reader, total: in.size, report: options.Progress}
	}
	return gecko.Read(ctx, in.Reader, reading)
}

// reopen yields the bytes that were read before.
func (s *source) reopen() (stream, error) {
	switch {
	case s.copy != "":
		return openFile(s.copy)
	case s.input.Demo:
		return s.input.open()
	case s.file == nil:
		return stream{}, errors.New("a pipe cannot be read a second time")
	}
	if err := s.checkUnchanged(); err != nil {
		return stream{}, err
	}
	return s.input.open()
}

// readAgain reads a file's profile a second time.
func (s *source) readAgain(ctx context.Context, options Options) (*model.Profile, error) {
	if err := s.checkUnchanged(); err != nil {
		return nil, &FileError{s.input.String(), err}
	}
	return s.read(ctx, options)
}

func (s *source) checkUnchanged() error {
	now, err := os.Stat(s.input.Path)
	if err == nil && (now.Size() != s.file.Size() || !now.ModTime().Equal(s.file.ModTime())) {
		return errors.New("the file has changed since it was opened")
	}
	return err
}

func (s *source) close() {
	if s.copy != "" {
		_ = os.Remove(s.copy) // what cannot be removed is left to the system's clean-up
	}
}

func (in Input) open() (stream, error) {
	switch {
	case in.Demo:
		return stream{bytes.NewReader(assets.DemoProfile), int64(len(assets.DemoProfile)), closeNothing}, nil
	case in.Stream != nil:
		return stream{in.Stream, 0, closeNothing}, nil
	case in.Member != "":
		return openMember(in.Path, in.Member)
	}
	return openFile(in.Path)
}

func (in Input) openSidecar() (io.ReadCloser, error) {
	sidecar := in
	if in.Member != "" {
		sidecar.Member = gecko.SidecarPath(in.Member)
	} else {
		sidecar.Path = gecko.SidecarPath(in.Path)
	}
	if !isRegular(sidecar.Path) {
		return nil, fs.ErrNotExist
	}
	return sidecar.open()
}

// Close releases the file behind the stream.
func (s stream) Close() error { return s.close() }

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

func openMember(path, name string) (stream, error) {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return stream{}, err
	}
	// The zip's own Open refuses names such as "./a.json", which real archives have.
	for _, member := range archive.File {
		if member.Name != name {
			continue
		}
		content, err := member.Open()
		if err != nil {
			return stream{}, errors.Join(err, archive.Close())
		}
		return stream{content, int64(member.UncompressedSize64), archive.Close}, nil
	}
	return stream{}, errors.Join(fs.ErrNotExist, archive.Close())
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
