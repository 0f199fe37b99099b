package locate

import (
	"context"
	"errors"
	"io"
	"os"

	"tokay/symbolicate/internal/formats"
	"tokay/symbolicate/internal/macho"
	"tokay/symbolicate/internal/object"
)

var errNoSymbolsInArchive = errors.New("it is an archive without binaries or symbol files")

// Probe returns the format of the first binary or symbol file in a file, an archive or a folder.
// If there is none, the error says why. It stops at that file, and unpacks only the start of each.
func Probe(ctx context.Context, path string) (object.Format, error) {
	stat, err := os.Stat(path)
	if err != nil {
		return "", Cause(err)
	}
	if !stat.IsDir() {
		return probeFile(ctx, path)
	}
	var w walker
	w.walk(ctx, path)
	for _, file := range followPointers(w.files) {
		if ctx.Err() != nil {
			break
		}
		format, err := probeFile(ctx, file)
		if err == nil {
			return format, nil
		}
	}
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	return "", errFolder
}

func probeFile(ctx context.Context, path string) (object.Format, error) {
	if path == runningKernel { // Its size reads as 0.
		return object.Kallsyms, nil
	}
	s, err := openStored(path)
	if err != nil {
		return "", Cause(err)
	}
	defer s.file.Close()
	head, err := s.head(make([]byte, headSize))
	if err != nil {
		return "", Cause(err)
	}
	if IsArchive(head) {
		return s.probeMembers(ctx)
	}
	if macho.IsCache(head) {
		_, err = s.listCache()
		if err != nil {
			return "", err
		}
		return object.DyldCache, nil
	}
	return s.probe()
}

func (s *stored) probeMembers(ctx context.Context) (object.Format, error) {
	members, err := s.members()
	if err != nil {
		return "", err
	}
	for _, member := range members {
		if ctx.Err() != nil {
			return "", ctx.Err()
		}
		inner, err := s.member(s.rangeOf(member))
		if err != nil {
			continue
		}
		format, err := inner.probe()
		if err == nil {
			return format, nil
		}
	}
	return "", errNoSymbolsInArchive
}

// probe checks the headers of a plain file, and trusts the first bytes of a packed one.
func (s *stored) probe() (object.Format, error) {
	head, err := s.head(make([]byte, headSize))
	if err != nil {
		return "", Cause(err)
	}
	if s.packed(head) {
		format := s.sniffPacked()
		if format != "" {
			return format, nil
		}
	}
	_, err = s.identifyPlain(head)
	if err != nil {
		return "", err
	}
	return formats.Sniff(head), nil
}

func (s *stored) sniffPacked() object.Format {
	content, err := s.unpack()
	if err != nil {
		return ""
	}
	head, _ := io.ReadAll(io.LimitReader(content, headSize)) // A damaged file is judged by what it has.
	return formats.Sniff(head)
}
