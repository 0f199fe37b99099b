package locate

// This file opens the libraries that share one file: those of a dyld shared cache, and the modules in
// a list of kernel symbols. Their paths are spelled like those of an archive's members.

import (
	"context"
	"errors"
	"path/filepath"

	"tokay/symbolicate/internal/formats"
	"tokay/symbolicate/internal/kallsyms"
	"tokay/symbolicate/internal/macho"
	"tokay/symbolicate/internal/object"
)

var errWhichLibrary = errors.New(
	"it is a dyld shared cache: name one of its libraries, as in CACHE!/usr/lib/libc++.1.dylib")

// Member returns the path of a library inside a file.
func Member(file, member string) string { return file + memberMark + member }

// splitShared parts a path into a file that libraries share and one of those. Any other path,
// that of an archive's member included, comes back whole.
func splitShared(path string) (file, member string) {
	file, member = SplitMember(path)
	if member == "" || file == runningKernel {
		return file, member
	}
	s, err := openStored(file)
	if err != nil {
		return path, ""
	}
	defer s.file.Close()
	head, err := s.head(make([]byte, headSize))
	isPackedList := s.packed(head) && s.sniffPacked() == object.Kallsyms
	if err != nil || !isPackedList && !formats.HasMembers(formats.Sniff(head)) {
		return path, ""
	}
	return file, member
}

// Source loads a file for its format's reader.
func (l *Loader) Source(ctx context.Context, path string) (object.Source, error) {
	file, member := splitShared(path)
	beside := func(name string) ([]byte, error) {
		data, err := l.Load(ctx, filepath.Join(filepath.Dir(file), name))
		return data, Cause(err)
	}
	loaded := l.load(ctx, file)
	return object.Source{Path: file, Data: loaded.data, Stamp: loaded.stamp, Member: member, Beside: beside}, loaded.err
}

func (l *Loader) identifyMember(ctx context.Context, path string) ([]object.Info, error) {
	source, err := l.Source(ctx, path)
	if err != nil {
		return nil, err
	}
	infos, err := formats.IdentifyMember(source)
	if errors.Is(err, macho.ErrNotInCache) || errors.Is(err, kallsyms.ErrNoModule) {
		return nil, absent{err}
	}
	return infos, err
}

// listCache lists the libraries of a dyld shared cache. Of the mapped file, only that list is read.
func (s *stored) listCache() (entries []macho.CacheEntry, err error) {
	var whole loaded
	defer whole.release()
	err = whole.mapRange(s.file, s.offset, s.size)
	if err != nil {
		return nil, err
	}
	err = object.Guard(func() error {
		entries, err = macho.ListCache(whole.data)
		return err
	})
	return entries, err
}

// sharedCache notes each library of a dyld shared cache. A subcache has none of its own.
func (v *survey) sharedCache(path string, s *stored) {
	entries, err := s.listCache()
	if !errors.Is(err, macho.ErrSubcache) {
		v.damage = err
	}
	for _, entry := range entries {
		v.note(Member(path, entry.Member), []object.Info{entry.Info})
	}
}
