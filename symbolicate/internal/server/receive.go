package server

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"tokay/symbolicate/internal/formats"
	"tokay/symbolicate/internal/locate"
	"tokay/symbolicate/internal/object"
	"tokay/symbolicate/internal/packing"
)

// headSize is enough of a file to tell its format.
const headSize = 4096

// download is an unpacked file that has not entered the cache yet. Closing it deletes it.
type download struct {
	*os.File
	size int64
	// checked is set if it came in a compressed form, which would show if its end were missing.
	checked bool
}

// receive keeps a reply in the cache if it is one of the module's files, and whole.
func (f *fetcher) receive(answer reply, name string, t terms) error {
	file, err := f.unpack(answer, name, t)
	if err != nil {
		return err
	}
	defer file.Close()
	endIsKnown := file.checked || !answer.endsWithConnection
	info, err := f.check(file, endIsKnown)
	if err != nil {
		return err
	}
	// A binary states its own size. A Breakpad file that was cut off between two lines looks whole.
	if endIsKnown || info.Format != object.Breakpad {
		err = f.cache.keep(f.need.Module, name, file)
	} else {
		err = f.cache.keepUnconfirmed(f.need.Module, name, file)
	}
	if err != nil {
		return err
	}
	f.fetched[name] = true
	f.need.Has = max(f.need.Has, info.Detail)
	f.need.HasBinary = f.need.HasBinary || info.HasCode
	return nil
}

// unpack writes the content of a reply to a temporary file.
func (f *fetcher) unpack(answer reply, name string, t terms) (*download, error) {
	if t.maxSize > 0 && answer.size > t.maxSize {
		return nil, t.tooLarge()
	}
	body := bufio.NewReader(answer)
	start, err := body.Peek(packing.MagicSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	isPacked := packing.IsPacked(start)
	content, err := packing.Unpack(body, nil)
	if err != nil {
		return nil, fmt.Errorf("the reply could not be unpacked (%w)", err)
	}
	file, err := f.write(content, t)
	if err != nil {
		return nil, err
	}
	file.checked = isPacked
	if !locate.IsArchive(headOf(file)) {
		return file, nil
	}
	defer file.Close()
	return f.unzip(file, name, t)
}

// unzip takes the file out of a store's zipped entry.
func (f *fetcher) unzip(archive *download, name string, t terms) (*download, error) {
	content, err := locate.UnzipEntry(archive.File, archive.size, name)
	if err != nil {
		return nil, fmt.Errorf("the reply could not be unpacked (%w)", err)
	}
	file, err := f.write(content, t)
	if err != nil {
		return nil, err
	}
	file.checked = true
	return file, nil
}

// write copies content to a temporary file, unless it is larger than the terms or the cache allow.
func (f *fetcher) write(content io.Reader, t terms) (*download, error) {
	limit := f.cache.Limit
	var tooLarge error = OverLimit{fmt.Sprintf("it is larger than the cache's limit of %d bytes", limit)}
	if t.maxSize > 0 && t.maxSize < limit {
		limit = t.maxSize
		tooLarge = t.tooLarge()
	}
	file, err := f.cache.createTemporary()
	if err != nil {
		return nil, err
	}
	size, err := io.Copy(file, io.LimitReader(content, limit+1))
	if size > limit {
		err = tooLarge
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	return &download{File: file, size: size}, nil
}

// check returns the slice of a download that describes the module.
func (f *fetcher) check(file *download, endIsKnown bool) (object.Info, error) {
	format := formats.Sniff(headOf(file))
	// A Breakpad file may simply lack its last line feed. The cache does not rely on such a file.
	mayEndWithinLine := format == object.Breakpad && endIsKnown
	if format != "" && !mayEndWithinLine && !formats.IsWhole(format, file, file.size) {
		return object.Info{}, fmt.Errorf("the reply is unusable: %w", errCutOff)
	}
	infos, err := formats.Identify(format, file, file.size)
	if err != nil {
		return object.Info{}, fmt.Errorf("the reply is unusable: %w", err)
	}
	if len(infos) == 0 {
		return object.Info{}, errors.New("the reply is empty")
	}
	fitting := slices.IndexFunc(infos, f.need.Module.Fits)
	if fitting < 0 {
		return object.Info{}, WrongFile{infos[0]}
	}
	return infos[fitting], nil
}

// headOf returns as many of a file's first bytes as can be read.
func headOf(file io.ReaderAt) []byte {
	head := make([]byte, headSize)
	count, _ := file.ReadAt(head, 0)
	return head[:count]
}
