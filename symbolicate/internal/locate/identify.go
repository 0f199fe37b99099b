package locate

import (
	"bytes"
	"context"
	"errors"
	"io"

	"tokay/symbolicate/internal/formats"
	"tokay/symbolicate/internal/object"
)

// errPackedBinary is for a file whose headers can be reached only by unpacking all of it.
var errPackedBinary = errors.New("a packed binary")

// textHeadSize covers what the Breakpad reader looks at to identify a file.
const textHeadSize = 16 << 10

// glance identifies a file if that takes only a little reading.
func (s *stored) glance(head []byte) ([]object.Info, error) {
	if !s.packed(head) {
		return formats.Identify(formats.Sniff(head), headCached{head, s.raw()}, s.size)
	}
	content, err := s.unpack()
	if err != nil {
		return nil, err
	}
	var start bytes.Buffer
	if _, err := io.CopyN(&start, content, 64); err != nil && err != io.EOF {
		return nil, err
	}
	switch formats.Sniff(start.Bytes()) {
	case "":
		return nil, formats.ErrUnknown
	case object.Breakpad:
		if _, err := io.CopyN(&start, content, textHeadSize); err != nil && err != io.EOF {
			return nil, err
		}
		return identifyBytes(start.Bytes())
	default:
		return nil, errPackedBinary
	}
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

func identifyBytes(data []byte) (infos []object.Info, err error) {
	err = object.Guard(func() error {
		infos, err = formats.Identify(formats.Sniff(data), bytes.NewReader(data), int64(len(data)))
		return err
	})
	return infos, err
}

// Identify describes each slice of a file. A packed binary stays loaded, ready for Load.
func (l *Loader) Identify(ctx context.Context, path string) ([]object.Info, error) {
	s, err := openStored(path)
	if err != nil {
		return nil, err
	}
	defer s.file.Close()
	head, err := s.head(make([]byte, headSize))
	if err != nil {
		return nil, err
	}
	infos, err := s.glance(head)
	if !errors.Is(err, errPackedBinary) {
		return infos, err
	}
	data, err := l.Load(ctx, path)
	if err != nil {
		return nil, err
	}
	return identifyBytes(data)
}

// Identify describes each slice of a file, and keeps nothing loaded.
func Identify(ctx context.Context, path string) ([]object.Info, error) {
	var loader Loader
	defer loader.Close()
	return loader.Identify(ctx, path)
}
