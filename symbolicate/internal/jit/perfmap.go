package jit

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"
	"strconv"

	"tokay/model"
	"tokay/symbolicate/internal/le"
	"tokay/symbolicate/internal/object"
)

// A mapEntry is one line of a perf map: a run-time address and a size in hexadecimal, and a name.
type mapEntry struct {
	address, size uint64
	name          le.Bytes
}

func parseMapEntry(text []byte) (mapEntry, bool) {
	addressText, rest, _ := bytes.Cut(text, []byte(" "))
	sizeText, name, _ := bytes.Cut(rest, []byte(" "))
	address, isAddress := parseHex(addressText)
	size, isSize := parseHex(sizeText)
	name = bytes.TrimRight(name, "\r\n")
	return mapEntry{address, size, name}, isAddress && isSize && len(name) > 0
}

func parseHex(text []byte) (uint64, bool) {
	const mostDigits = 16
	digits := bytes.TrimPrefix(text, []byte("0x"))
	if len(digits) > mostDigits {
		return 0, false
	}
	number, err := strconv.ParseUint(string(digits), 16, 64)
	return number, err == nil
}

func withoutByteOrderMark(text []byte) []byte { return bytes.TrimPrefix(text, []byte("\uFEFF")) }

// SniffMap reports whether a file's first line is an entry of a perf map, which has no header.
func SniffMap(head []byte) bool {
	const lowestAddress = 0x10000 // No system maps code below it, while many a text starts with two numbers.
	first, _, _ := bytes.Cut(withoutByteOrderMark(head), []byte("\n"))
	entry, ok := parseMapEntry(first)
	return ok && entry.address >= lowestAddress
}

var (
	mapInfo    = object.Info{Format: object.PerfMap, Detail: object.SymbolTable}
	errNotAMap = errors.New("not a perf map")
)

// IdentifyMap reads a perf map's first line. Such a file has no ID.
func IdentifyMap(r io.ReaderAt, _ int64) ([]object.Info, error) {
	const headSize = 256
	head, err := le.ReadAt(r, 0, headSize)
	if err != nil {
		return nil, err
	}
	if !SniffMap(head) {
		return nil, errNotAMap
	}
	return []object.Info{mapInfo}, nil
}

type perfMap struct{ text []byte }

// OpenMap opens a perf map. It is read by each Lookup, which keeps nothing but its answer.
func OpenMap(source object.Source) (object.File, error) {
	if !SniffMap(source.Data) {
		return nil, errNotAMap
	}
	return perfMap{withoutByteOrderMark(source.Data)}, nil
}

func (m perfMap) Info() object.Info { return mapInfo }

// Lookup passes over the lines that are no entries, as samply does when it adds up the sizes.
func (m perfMap) Lookup(ctx context.Context, addresses []uint64) (object.Answer, error) {
	answer := object.Answer{Locations: make([]model.Location, len(addresses))}
	for i, address := range addresses {
		answer.Locations[i].Address = address
	}
	var start uint64
	for text := range bytes.Lines(m.text) {
		entry, ok := parseMapEntry(text)
		if !ok {
			continue
		}
		if start+entry.size < start || ctx.Err() != nil {
			break
		}
		i, _ := slices.BinarySearch(addresses, start)
		for ; i < len(addresses) && addresses[i]-start < entry.size; i++ {
			answer.Locations[i] = locationIn(entry.name.Text(0), addresses[i], start, entry.size)
		}
		start += entry.size
		answer.Symbols++
	}
	return answer, ctx.Err()
}
