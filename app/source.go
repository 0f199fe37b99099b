package app

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"

	"tokay/internal/model/load"
	"tokay/model"
	"tokay/model/gecko"
)

// source yields a profile's bytes: once to read it, and again for an export in its own format.
type source struct {
	input Input
	file  fs.FileInfo // as it was when read; nil for a pipe and for the demo
	copy  *os.File    // what came through a pipe, in a file that vanishes when it is closed
	zips  *zipCache   // nil unless other sources share it
}

func (s *source) read(ctx context.Context, options Options) (*model.Profile, error) {
	profile, err := s.decode(ctx, options)
	if err != nil {
		return nil, &FileError{s.input.String(), s.withMemberNames(err)}
	}
	return profile, nil
}

// withMemberNames makes the error for a zip of several profiles list a name of its own for each.
func (s *source) withMemberNames(err error) error {
	several, ok := errors.AsType[*gecko.ArchiveError](err)
	if !ok || s.input.Member != "" {
		return err
	}
	members, _ := ZipProfiles(s.input.Path) // A zip in a pipe or under gzip keeps the names that it has.
	if len(members) > 1 {
		several.Names = nil
		for _, member := range members {
			several.Names = append(several.Names, member.Member)
		}
	}
	return err
}

func (s *source) decode(ctx context.Context, options Options) (*model.Profile, error) {
	in, err := s.open()
	if err != nil {
		return nil, err
	}
	defer in.Close()

	reading := load.Options{Salvage: options.Salvage, Event: options.Event, Scratch: createScratch}
	info := statPath(s.input.Path)
	if info != nil && info.Mode().IsRegular() {
		s.file = info
		reading.Sidecar = s.openSidecar
		reading.Reopen = func() (io.ReadCloser, error) { return s.reopen() }
	} else if options.KeepStream && !s.input.Demo {
		s.copy, err = createScratch()
		if err != nil {
			return nil, err
		}
		in.Reader = io.TeeReader(in.Reader, s.copy)
	}
	if options.Progress != nil {
		in.Reader = &progressReader{source: in.Reader, total: in.size, report: options.Progress}
	}
	return load.Read(ctx, in.Reader, reading)
}

// reopen yields the bytes that were read before.
func (s *source) reopen() (stream, error) {
	switch {
	case s.copy != nil:
		return stream{io.NewSectionReader(s.copy, 0, math.MaxInt64), 0, closeNothing}, nil
	case s.input.Demo:
		return s.open()
	case s.file == nil:
		return stream{}, errors.New("a pipe cannot be read a second time")
	}
	if err := s.checkUnchanged(); err != nil {
		return stream{}, err
	}
	return s.open()
}

// readAgain reads a file's profile a second time.
func (s *source) readAgain(ctx context.Context, options Options) (*model.Profile, error) {
	if err := s.checkUnchanged(); err != nil {
		return nil, &FileError{s.input.String(), err}
	}
	return s.read(ctx, options)
}

// HasFile reports whether the profile was read from a file, unlike the demo and what comes through a pipe.
func (d *Document) HasFile() bool { return d.source.file != nil }

// CheckFile fails unless the profile was read from a file that is still there, with the same size and date.
func (d *Document) CheckFile() error {
	if !d.HasFile() {
		return &FileError{d.Input.String(), errors.New("it is no file that could be opened again")}
	}
	if err := d.source.checkUnchanged(); err != nil {
		return &FileError{d.Input.String(), err}
	}
	return nil
}

func (s *source) checkUnchanged() error {
	now, err := os.Stat(s.input.Path)
	if err == nil && (now.Size() != s.file.Size() || !now.ModTime().Equal(s.file.ModTime())) {
		return errors.New("the file has changed since it was opened")
	}
	return err
}

func (s *source) close() {
	if s.copy != nil {
		s.copy.Close()
	}
}
