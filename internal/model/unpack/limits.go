package unpack

import (
	"context"
	"errors"
	"io"
	"sync/atomic"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zip"
)

// The limits lie far above real use. docs/formats.md states them.
const (
	// MaxHeld is the size of the largest file that is held in memory whole.
	MaxHeld = 4 << 30
	// MaxValue is the size of the longest string, line or marker payload.
	MaxValue = 256 << 20

	maxContent = 64 << 30 // bytes of a profile after unpacking
	maxLayers  = 4

	// Real profiles inflate 5 to 40 times. Past freeContent bytes, maxExpansion stops a
	// decompression bomb long before maxContent would.
	maxExpansion = 300
	freeContent  = 64 << 20
)

// file is what all the layers of one input share.
type file struct {
	ctx     context.Context
	stopped atomic.Bool
	budget  Budget
}

// meter passes on one layer of the input until it is cancelled or grows past a limit.
type meter struct {
	source    io.Reader
	file      *file
	outermost bool
	count     int64
	err       error
}

func (m *meter) Read(p []byte) (int, error) {
	if m.err == nil {
		m.err = m.check()
	}
	if m.err != nil {
		return 0, m.err
	}
	n, err := m.source.Read(p)
	m.count += int64(n)
	m.err = nameDamage(err)
	budget := &m.file.budget
	if m.outermost {
		budget.fileSize.Store(m.count)
	}
	budget.contentSize.Store(max(m.count, budget.contentSize.Load()))
	return n, m.err
}

func (m *meter) check() error {
	switch {
	case m.file.stopped.Load():
		return context.Canceled
	case m.count > maxContent:
		return OverLimit(maxContent, "bytes")
	case m.count > max(freeContent, m.file.budget.fileSize.Load()*maxExpansion):
		return OverLimit(maxExpansion, "bytes unpacked for each byte of the file")
	}
	return m.file.ctx.Err()
}

// nameDamage words the errors of decompression without the format's name, because a member of a zip
// may be read as a gzip stream.
func nameDamage(err error) error {
	_, isCorrupt := errors.AsType[flate.CorruptInputError](err)
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return ErrCutOff
	case errors.Is(err, gzip.ErrChecksum), errors.Is(err, zip.ErrChecksum):
		return errors.New("the file is damaged: it has an invalid checksum")
	case isCorrupt:
		return errors.New("the file is damaged: it cannot be decompressed")
	}
	return err
}
