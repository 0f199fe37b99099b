package locate

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"sync"

	"github.com/edsrzf/mmap-go"

	"tokay/internal/tempfile"
	"tokay/symbolicate/internal/filestamp"
	"tokay/symbolicate/internal/object"
)

// Loader maps files into memory, each once, until Close. The zero value is ready, and it
// is safe for concurrent use.
type Loader struct {
	mutex sync.Mutex
	files map[string]*loaded
}

type loaded struct {
	once    sync.Once
	err     error
	data    []byte
	stat    fs.FileInfo // of the file on disk when it was opened
	stamp   string      // likewise
	mapping mmap.MMap

	checksum func() (uint32, error)
}

func (l *Loader) load(ctx context.Context, path string) *loaded {
	l.mutex.Lock()
	file := l.files[path]
	if file == nil {
		if l.files == nil {
			l.files = map[string]*loaded{}
		}
		file = new(loaded)
		file.checksum = sync.OnceValues(file.computeChecksum)
		l.files[path] = file
	}
	l.mutex.Unlock()
	file.once.Do(func() { file.err = file.open(ctx, path) })
	return file
}

// Load returns a file's unpacked content. Reading it can fault: see object.Guard.
func (l *Loader) Load(ctx context.Context, path string) ([]byte, error) {
	file := l.load(ctx, path)
	return file.data, file.err
}

// Checksum returns the CRC-32 by which a .gnu_debuglink knows its target.
func (l *Loader) Checksum(ctx context.Context, path string) (uint32, error) {
	return l.load(ctx, path).checksum()
}

// Verify fails if a file was rewritten in place after it was loaded, since what was read may
// then mix two builds. A file that was replaced or deleted stays whole in memory.
func (l *Loader) Verify(ctx context.Context, path string) error {
	path, _ = splitShared(path)
	file := l.load(ctx, path)
	onDisk, _ := SplitMember(path)
	now, err := os.Stat(onDisk)
	if file.err == nil && err == nil && os.SameFile(file.stat, now) && !sameContent(file.stat, now) {
		return object.ErrChanged
	}
	return file.err
}

// Close releases every file. Nothing may be reading or loading one.
func (l *Loader) Close() {
	for _, file := range l.files {
		file.release()
	}
	l.files = nil
}

func (f *loaded) release() {
	if f.mapping != nil {
		_ = f.mapping.Unmap() // fails only for an address that is not mapped
	}
}

func (f *loaded) open(ctx context.Context, path string) (err error) {
	read := runningFiles[path]
	if read != nil {
		f.data, err = read()
		return err
	}
	s, err := openStored(path)
	if err != nil {
		return err
	}
	defer s.file.Close()
	f.stat = s.stat
	f.stamp = filestamp.Of(s.file)
	head, err := s.head(make([]byte, headSize))
	if err != nil {
		return err
	}
	if s.packed(head) {
		return f.unpack(ctx, s)
	}
	return f.mapRange(s.file, s.offset, s.size)
}

func (f *loaded) mapRange(file *os.File, offset, size int64) (err error) {
	end := offset + size
	if size == 0 {
		return nil
	}
	if int64(int(end)) != end {
		return errors.New("it is too large for a 32-bit program")
	}
	f.mapping, err = mmap.MapRegion(file, int(end), mmap.RDONLY, 0, 0)
	if err != nil {
		return fmt.Errorf("it could not be mapped into memory (%w)", err)
	}
	f.data = f.mapping[offset:end:end]
	return nil
}

// unpack goes through a temporary file, so that gigabytes of debug information cost
// only the pages that are read.
func (f *loaded) unpack(ctx context.Context, s *stored) error {
	content, err := s.unpack()
	if err != nil {
		return err
	}
	spool, err := tempfile.Create(os.TempDir())
	if err != nil {
		return fmt.Errorf("it could not be unpacked into %s (%w)", os.TempDir(), Cause(err))
	}
	defer spool.Close()
	for size := int64(0); ctx.Err() == nil; {
		n, err := io.CopyN(spool, content, 8<<20)
		size += n
		if errors.Is(err, io.EOF) {
			return f.mapRange(spool, 0, size)
		}
		if err != nil {
			return fmt.Errorf("it could not be unpacked (%w)", Cause(err))
		}
	}
	return ctx.Err()
}

func (f *loaded) computeChecksum() (sum uint32, err error) {
	if f.err != nil {
		return 0, f.err
	}
	err = object.Guard(func() error {
		sum = crc32.ChecksumIEEE(f.data)
		return nil
	})
	return sum, err
}
