package macho

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"tokay/symbolicate/internal/le"
	"tokay/symbolicate/internal/object"
)

var errLocalSymbols = errors.New("the local symbols of the dyld shared cache are damaged or cut off")

// OpenCached opens the library that Source.Member names in a dyld shared cache. The result is an object.Image.
func OpenCached(source object.Source) (object.File, error) {
	c, err := openCache(source)
	if err != nil {
		return nil, err
	}
	libraries, err := c.main.libraries()
	if err != nil {
		return nil, err
	}
	wanted := "/" + source.Member
	index := slices.IndexFunc(libraries, func(library cachedLibrary) bool { return library.path == wanted })
	if index < 0 {
		return nil, ErrNotInCache
	}
	address := libraries[index].address
	data, offset, err := c.find(address)
	if err != nil {
		return nil, err
	}
	f, err := openThin(data.From(offset))
	if err != nil {
		return nil, err
	}
	f.cache = c
	f.data, err = c.linkerTables(f.header)
	if err != nil {
		return nil, err
	}
	f.movedLocals, err = c.localSymbols(address, f.pointerSize)
	switch {
	case err != nil:
		f.info.Detail = object.Exports
		f.problems = []string{fmt.Sprintf("Only the exported functions have names, because %v.", err)}
	case len(f.movedLocals.entries) > 0:
		f.info.Detail = object.SymbolTable
	}
	return f, nil
}

// linkerTables returns the bytes from which a library's load commands count the offsets of its symbols,
// exports and function starts. Those tables may lie in another file than the library's code.
func (c *cache) linkerTables(h *header) (le.Bytes, error) {
	data, offset, err := c.find(h.linkEditAddress)
	if err != nil {
		return nil, err
	}
	return data.From(offset - h.linkEditOffset), nil
}

// localSymbols returns the symbols that the cache's builder moved out of the library at an address.
// Only some caches have any, either at the end of the main file or in a file of their own.
func (c *cache) localSymbols(address, pointerSize uint64) (symbolTable, error) {
	table := symbolTable{entrySize: 8 + pointerSize}
	holder, err := c.localSymbolsFile()
	offset := holder.header.U64(cacheLocalSymbolsAt)
	if err != nil || offset == 0 {
		return table, err
	}
	size := holder.header.U64(cacheLocalSymbolsAt + 8)
	chunk := holder.data.Slice(offset, size)
	libraryCount := chunk.U32(20)
	if uint64(len(chunk)) < size || libraryCount > maxCachedLibraries {
		return table, errLocalSymbols
	}
	// A row is the library's distance from the cache's base, its first symbol and its number of symbols.
	distanceSize := uint64(4)
	if len(holder.header) >= cacheSymbolsUUIDAt {
		distanceSize = 8
	}
	rowSize := distanceSize + 8
	entries := chunk.Slice(chunk.U32(0), chunk.U32(4)*table.entrySize)
	for row := range chunk.Slice(chunk.U32(16), libraryCount*rowSize).Rows(int(rowSize)) {
		distance := row.U32(0) | row[:distanceSize].U32(4)<<32
		if distance == address-c.main.base() {
			first := row.U32(distanceSize)
			count := row.U32(distanceSize + 4)
			table.entries = entries.Slice(first*table.entrySize, count*table.entrySize)
			table.names = chunk.Slice(chunk.U32(8), chunk.U32(12))
			break
		}
	}
	return table, nil
}

func (c *cache) localSymbolsFile() (cacheFile, error) {
	uuid := c.main.header.Slice(cacheSymbolsUUIDAt, uuidSize)
	if len(bytes.Trim(uuid, "\x00")) == 0 {
		return c.main, nil
	}
	return c.openPart(".symbols", uuid)
}
