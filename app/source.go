package app

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"

	"tokay/model"
	"tokay/model/gecko"
)

// source yields a profile's bytes: once to read it, and again for an export in its own format.
type source struct {
	input Input
	file  fs.FileInfo // as it was when read; nil for a pipe and for the demo
	copy  string      // a temporary file with what came through a pipe
}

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
