package app

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"sync"

	"tokay/internal/model/load"
	"tokay/internal/model/unwind"
	"tokay/model"
	"tokay/model/gecko"
	"tokay/symbolicate"
)

// source yields a profile's bytes: once to read it, and again to unwind its stacks or for an export in its own format.
type source struct {
	input Input
	file  fs.FileInfo // as it was when read; nil for a pipe and for the demo
	copy  *pipeCopy
	zips  *zipCache // nil unless other sources share it
	// close lets go of the copy. It may be called more than once.
	close func()

	// session searches for symbols, and for the binaries that unwind stack bytes.
	session *symbolicate.Session
	// binaries are those with which the profile was read. They are nil if no unwinding was wanted.
	binaries *symbolicate.Binaries
}

func newSource(input Input, zips *zipCache, session *symbolicate.Session) *source {
	copied := &pipeCopy{}
	return &source{input: input, zips: zips, session: session, copy: copied, close: sync.OnceFunc(copied.release)}
}

// share returns another source of the same bytes, which is closed on its own.
func (s *source) share() *source {
	s.copy.addUser()
	other := *s
	other.close = sync.OnceFunc(s.copy.release)
	return &other
}

func (s *source) read(ctx context.Context, options Options) (profile *model.Profile, err error) {
	if options.NoSymbols || options.UnwindLater {
		profile, err = s.decode(ctx, options, nil)
	} else {
		search := searchOfOptions(s.session, s.input, options)
		profile, err = s.decodeAndUnwind(ctx, options, search, symbolicate.NewBinaries(search.within(ctx, nil)))
	}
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

// decode reads the profile once. The binaries may be nil.
func (s *source) decode(ctx context.Context, options Options, binaries unwind.Binaries) (*model.Profile, error) {
	open := s.open
	wasRead := s.file != nil || s.copy.reader() != nil
	if wasRead {
		open = s.reopen
	}
	in, err := open()
	if err != nil {
		return nil, err
	}
	defer in.Close()

	reading := load.Options{Size: in.size, Salvage: options.Salvage, Event: options.Event, Binaries: binaries}
	reading.OnFirstProcess = partialReceiver(s.input, options)
	reading.Reopen = func() (io.ReadCloser, error) { return s.reopen() }
	info := statPath(s.input.Path)
	switch {
	case info != nil && info.Mode().IsRegular():
		s.file = info
		// Windows learns which file this is only at its first comparison, by when the path may lead to another.
		os.SameFile(info, info)
		reading.Sidecar = s.openSidecar
	case wasRead || s.input.Demo:
	case options.KeepStream || options.UnwindLater:
		copied, err := s.copy.create()
		if err != nil {
			return nil, err
		}
		in.Reader = io.TeeReader(in.Reader, copied)
	default:
		// Only a format that has to be read twice asks for a copy.
		reading.Reopen = nil
		reading.Scratch = s.copy.create
	}
	if options.Progress != nil {
		in.Reader = &progressReader{source: in.Reader, total: in.size, report: options.Progress}
	}
	return load.Read(ctx, in.Reader, reading)
}

// reopen yields the bytes that were read before.
func (s *source) reopen() (stream, error) {
	copied := s.copy.reader()
	switch {
	case copied != nil:
		return stream{copied, 0, closeNothing}, nil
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
