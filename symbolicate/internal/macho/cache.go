package macho

// This file reads the headers of a dyld shared cache, into which Apple links all the libraries of a
// system. The format is defined by Apple's mach-o/dyld_cache_format.h. Since macOS 12 a cache is a
// main file, numbered subcaches beside it, and perhaps a ".symbols" file.

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"strings"

	"tokay/symbolicate/internal/le"
	"tokay/symbolicate/internal/object"
)

// CacheMagic starts each file of a dyld shared cache.
const CacheMagic = "dyld_v1 "

// The positions of a cache header's fields. Each table is an offset and then a count or a size.
const (
	cacheMappingsAt     = 16
	cacheOldImagesAt    = 24
	cacheLocalSymbolsAt = 72
	cacheUUIDAt         = 88
	cacheImageTextsAt   = 136
	cacheRegionSizeAt   = 232
	cacheSubcachesAt    = 392
	cacheSymbolsUUIDAt  = 400
	cacheSubtypeAt      = 456
)

// The limits are far above macOS's 4,000 libraries, 8 mappings in a file and 100 subcaches.
const (
	maxCachedLibraries = 1 << 16
	maxCacheMappings   = 256
	maxSubcaches       = 1024
	maxCachedPathSize  = 1024
)

const (
	uuidSize     = 16
	cacheRowSize = 32 // of a mapping and of a library
)

var (
	errCacheHeader = errors.New("the header of the dyld shared cache is damaged or cut off")
	errCacheLimit  = errors.New("the dyld shared cache has more libraries, mappings or subcaches than Tokay reads")
	// ErrSubcache means that a file is not the main one of its cache.
	ErrSubcache = errors.New("it is one part of a dyld shared cache: add the folder that holds all the parts")
	// ErrNotInCache means that a sound cache has no library of some path.
	ErrNotInCache = errors.New("the dyld shared cache has no such library")
)

// IsCache reports whether a file that starts with these bytes belongs to a dyld shared cache.
func IsCache(head []byte) bool { return bytes.HasPrefix(head, []byte(CacheMagic)) }

// cacheFile is one file of a cache.
type cacheFile struct {
	data le.Bytes
	// header has grown over the years. It ends where the mappings start, so later fields read as zero.
	header   le.Bytes
	mappings le.Bytes
}

func readCacheFile(data le.Bytes) (cacheFile, error) {
	headerSize := data.U32(cacheMappingsAt)
	count := data.U32(cacheMappingsAt + 4)
	if count > maxCacheMappings {
		return cacheFile{}, errCacheLimit
	}
	mappings := data.Slice(headerSize, count*cacheRowSize)
	if !IsCache(data) || headerSize < cacheOldImagesAt+8 || headerSize+count*cacheRowSize > uint64(len(data)) {
		return cacheFile{}, errCacheHeader
	}
	return cacheFile{data: data, header: data.Slice(0, headerSize), mappings: mappings}, nil
}

// base is the address at which the file starts in memory.
func (f cacheFile) base() uint64 { return f.mappings.U64(0) }

// offsetOf returns where in the file an address lies, if the file maps it.
func (f cacheFile) offsetOf(address uint64) (offset uint64, found bool) {
	for mapping := range f.mappings.Rows(cacheRowSize) {
		into := address - mapping.U64(0)
		if into < mapping.U64(8) {
			return mapping.U64(16) + into, true
		}
	}
	return 0, false
}

// isCutOff reports whether the file ends before one of its mappings does.
func (f cacheFile) isCutOff() bool {
	for mapping := range f.mappings.Rows(cacheRowSize) {
		size := mapping.U64(8)
		if uint64(len(f.data.From(mapping.U64(16)))) < size {
			return true
		}
	}
	return false
}

// isSubcache tells by the fields that only a main file fills in. A subcache may list the libraries too.
func (f cacheFile) isSubcache() bool {
	canBeSplit := len(f.header) > cacheSubcachesAt
	return canBeSplit && f.header.U32(cacheSubcachesAt+4) == 0 && f.header.U64(cacheRegionSizeAt) == 0
}

// cachedLibrary is a row of a cache's list. It points into the file.
type cachedLibrary struct {
	path    string
	uuid    le.Bytes // empty in the caches of before 2016
	address uint64   // of its Mach-O header
}

func (f cacheFile) libraries() ([]cachedLibrary, error) {
	if f.isSubcache() {
		return nil, ErrSubcache
	}
	offset := f.header.U64(cacheImageTextsAt)
	count := f.header.U64(cacheImageTextsAt + 8)
	hasUUIDs := count > 0
	if !hasUUIDs {
		offset = f.header.U32(cacheOldImagesAt)
		count = f.header.U32(cacheOldImagesAt + 4)
	}
	if count > maxCachedLibraries {
		return nil, errCacheLimit
	}
	table := f.data.Slice(offset, count*cacheRowSize)
	if count == 0 || uint64(len(table)) < count*cacheRowSize {
		return nil, errCacheHeader
	}
	pathAt := func(offset uint64) string { return f.data.Slice(offset, maxCachedPathSize).View(0) }
	libraries := make([]cachedLibrary, 0, count)
	for row := range table.Rows(cacheRowSize) {
		if hasUUIDs {
			libraries = append(libraries, cachedLibrary{pathAt(row.U32(28)), row[:uuidSize], row.U64(16)})
		} else {
			libraries = append(libraries, cachedLibrary{pathAt(row.U32(24)), nil, row.U64(0)})
		}
	}
	return libraries, nil
}

// CacheEntry is what the list of a cache says of one library.
type CacheEntry struct {
	// Member is the library's path without the leading slash. OpenCached takes it as Source.Member.
	Member string
	// Info has only the name and the IDs, and the Format of the cache.
	Info object.Info
}

// ListCache lists the libraries in the main file of a cache. It reads nothing but that list.
func ListCache(data []byte) ([]CacheEntry, error) {
	main, err := readCacheFile(data)
	if err != nil {
		return nil, err
	}
	libraries, err := main.libraries()
	var entries []CacheEntry
	for _, library := range libraries {
		if !path.IsAbs(library.path) {
			continue
		}
		member := strings.Clone(library.path[1:]) // It outlives the file.
		info := object.Info{
			Format: object.DyldCache,
			Name:   path.Base(member),
			ID:     object.DebugID(library.uuid, false, 0),
			CodeID: fmt.Sprintf("%x", []byte(library.uuid)),
		}
		entries = append(entries, CacheEntry{member, info})
	}
	return entries, err
}
