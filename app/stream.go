package app

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"

	"github.com/klauspost/compress/zip"

	"tokay/assets"
	"tokay/model/gecko"
)

// stream is an open source.
type stream struct {
	io.Reader
	size  int64 // 0 if unknown
	close func() error
}

func closeNothing() error { return nil }

func (in Input) open() (stream, error) {
	switch {
	case in.Demo:
		return stream{bytes.NewReader(assets.DemoProfile), int64(len(assets.DemoProfile)), closeNothing}, nil
	case in.stdin != nil:
		return stream{in.stdin, 0, closeNothing}, nil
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
