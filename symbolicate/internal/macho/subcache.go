package macho

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	"tokay/symbolicate/internal/le"
	"tokay/symbolicate/internal/object"
)

var errNotMapped = errors.New("the dyld shared cache lacks a part of the library")

// cache is the address space that a main file and its subcaches make up. It opens a subcache
// when an address in it is first needed.
type cache struct {
	source    object.Source
	main      cacheFile
	subcaches []subcache
}

type subcache struct {
	start uint64 // counted from the main file's base
	open  func() (cacheFile, error)
}

func openCache(source object.Source) (*cache, error) {
	main, err := readCacheFile(source.Data)
	if err != nil {
		return nil, err
	}
	c := &cache{source: source, main: main}
	count := main.header.U32(cacheSubcachesAt + 4)
	if count > maxSubcaches {
		return nil, errCacheLimit
	}
	// Since macOS 13 each row ends with the suffix of its file. Before, the suffix was the row's number.
	const suffixAt, suffixSize = 24, 32
	rowSize := uint64(suffixAt)
	if len(main.header) > cacheSubtypeAt {
		rowSize += suffixSize
	}
	for row := range main.data.Slice(main.header.U32(cacheSubcachesAt), count*rowSize).Rows(int(rowSize)) {
		suffix := row.Text(suffixAt)
		if suffix == "" {
			suffix = fmt.Sprint(".", len(c.subcaches)+1)
		}
		open := sync.OnceValues(func() (cacheFile, error) { return c.openPart(suffix, row[:uuidSize]) })
		c.subcaches = append(c.subcaches, subcache{start: row.U64(uuidSize), open: open})
	}
	return c, nil
}

// openPart opens a file beside the main one, and checks that the two were made together.
func (c *cache) openPart(suffix string, uuid []byte) (cacheFile, error) {
	if strings.ContainsAny(suffix, `/\:`) {
		return cacheFile{}, errCacheHeader
	}
	// The development variant of a cache shares most of its parts with the ordinary one.
	name := strings.TrimSuffix(filepath.Base(c.source.Path), ".development") + suffix
	failure := func(what string) error { return fmt.Errorf("%s, a part of the dyld shared cache, %s", name, what) }
	data, err := c.source.Beside(name)
	if err != nil {
		return cacheFile{}, failure(fmt.Sprintf("cannot be opened (%v)", err))
	}
	part, err := readCacheFile(data)
	switch {
	case err != nil:
		return cacheFile{}, failure("is damaged")
	case !bytes.Equal(part.header.Slice(cacheUUIDAt, uuidSize), uuid):
		return cacheFile{}, failure("belongs to another build of the system")
	}
	return part, nil
}

// find returns the file that maps an address, and the address's offset in it.
func (c *cache) find(address uint64) (data le.Bytes, offset uint64, err error) {
	holder := c.main
	offset, found := holder.offsetOf(address)
	for i := len(c.subcaches) - 1; i >= 0 && !found; i-- {
		if c.subcaches[i].start > address-c.main.base() {
			continue
		}
		holder, err = c.subcaches[i].open()
		if err != nil {
			return nil, 0, err
		}
		offset, found = holder.offsetOf(address)
	}
	switch {
	case !found:
		return nil, 0, errNotMapped
	case holder.isCutOff():
		return nil, 0, errors.New("a file of the dyld shared cache is cut off")
	}
	return holder.data, offset, nil
}

// bytesAt returns up to size bytes from an address, or nothing if their file cannot be read.
func (c *cache) bytesAt(address, size uint64) le.Bytes {
	data, offset, _ := c.find(address)
	return data.Slice(offset, size)
}
