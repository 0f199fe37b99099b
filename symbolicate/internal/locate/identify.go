package locate

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"

	"tokay/symbolicate/internal/formats"
	"tokay/symbolicate/internal/macho"
	"tokay/symbolicate/internal/object"
)

// textHeadSize covers what the Breakpad reader looks at to identify a file.
const textHeadSize = 2 * headSize

// identifyPacked unpacks no more than it must. A binary's headers may lie at its end, so
// for a binary it calls unpackAll.
func (s *stored) identifyPacked(unpackAll func() ([]byte, error)) ([]object.Info, error) {
	content, err := s.unpack()
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(content, textHeadSize))
	if err != nil {
		return nil, fmt.Errorf("it could not be unpacked (%w)", err)
	}
	if format := formats.Sniff(data); format != "" && format != object.Breakpad {
		if data, err = unpackAll(); err != nil {
			return nil, err
		}
	}
	var infos []object.Info
	err = object.Guard(func() error {
		infos, err = formats.Identify(formats.Sniff(data), bytes.NewReader(data), int64(len(data)))
		return err
	})
	return infos, err
}

func (s *stored) identifyPlain(head []byte) ([]object.Info, error) {
	return formats.Identify(formats.Sniff(head), headCached{head, s.raw()}, s.size)
}

// headCached saves the system calls for headers that have been read already.
type headCached struct {
	head []byte
	rest io.ReaderAt
}

func (h headCached) ReadAt(p []byte, offset int64) (int, error) {
	if offset >= 0 && offset <= int64(len(h.head)-len(p)) {
		return copy(p, h.head[offset:]), nil
	}
	return h.rest.ReadAt(p, offset)
}

// Identify describes each slice of a file. A packed binary stays loaded, ready for Load.
func (l *Loader) Identify(ctx context.Context, path string) ([]object.Info, error) {
	infos, err := l.identifyContent(ctx, path)
	if len(infos) == 1 && infos[0].Format == object.Kallsyms {
		infos[0] = withKernelID(infos[0], path)
	}
	return infos, err
}

func (l *Loader) identifyContent(ctx context.Context, path string) ([]object.Info, error) {
	_, member := splitShared(path)
	if member != "" {
		return l.identifyMember(ctx, path)
	}
	if runningFiles[path] != nil {
		data, err := l.Load(ctx, path)
		if err != nil {
			return nil, err
		}
		return formats.Identify(formats.Sniff(data), bytes.NewReader(data), int64(len(data)))
	}
	s, err := openStored(path)
	if err != nil {
		return nil, err
	}
	defer s.file.Close()
	head, err := s.head(make([]byte, headSize))
	if err != nil {
		return nil, err
	}
	if s.packed(head) {
		return s.identifyPacked(func() ([]byte, error) { return l.Load(ctx, path) })
	}
	if macho.IsCache(head) {
		_, err = s.listCache()
		return nil, cmp.Or(err, errWhichLibrary)
	}
	return s.identifyPlain(head)
}

// Identify describes each slice of a file, and keeps nothing loaded.
func Identify(ctx context.Context, path string) ([]object.Info, error) {
	var loader Loader
	defer loader.Close()
	return loader.Identify(ctx, path)
}
