// Package namecache keeps what large symbol files said of addresses, so that a later process need not
// read them again.
//
// It stands between the search and a file's reader. The search thus always runs, and chooses the file and
// the addresses as it would without the cache, whatever files or fixes have come since. An entry is used
// only by the program that wrote it, for the same slice of the same unchanged file, and only while the
// files that this one refers to are the same too.
package namecache

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"slices"

	"tokay/model"
	"tokay/symbolicate/internal/filestamp"
	"tokay/symbolicate/internal/object"
)

// Cache keeps one entry for each symbol file, as Dir/names-v1/ID-HASH. An entry appears by a rename and has
// a checksum, so running programs share the cache without locks. The zero value keeps nothing.
type Cache struct {
	Dir string
	// Limit is the most bytes that the entries may fill.
	Limit int64
	// SmallestFile is the size from which a symbol file is worth an entry.
	SmallestFile int
	// Program stands for the code that reads symbol files, since any other may answer differently.
	Program string
}

// ThisProgram is taken at the start, because an upgrade may replace the program's file while it runs.
var ThisProgram = programStamp()

func programStamp() string {
	path, _ := os.Executable() // No file has the empty path.
	return filestamp.At(path)
}

// maxAddresses keeps an entry quick to read. Past it, the entry starts again with the latest addresses.
const maxAddresses = 200_000

// A Reader looks up addresses, which ascend and differ, in the file itself.
type Reader func(file object.Source, addresses []uint64) (object.Answer, error)

// An entry is what one file has said so far.
type entry struct {
	object.Answer // without Problems
	references    map[reference]bool
}

// Lookup returns what read would, and calls it only for the addresses that the cache lacks.
// A cache that cannot be read or written costs nothing but time.
func (c Cache) Lookup(file object.Source, info object.Info, addresses []uint64, read Reader) (object.Answer, error) {
	if !c.covers(file, info) || len(addresses) == 0 {
		return read(file, addresses)
	}
	path := c.pathOf(file, info)
	key := c.keyOf(file, info)
	known := load(path, key)
	missing := known.lacks(addresses)
	if !allHold(known.references, file.Finder) {
		known = entry{}
		missing = addresses
	}
	if len(missing) == 0 {
		return pick(known.Answer, addresses), nil
	}

	finder := newRecorder(file.Finder, known.references)
	file.Finder = finder
	fresh, err := read(file, missing)
	if err != nil {
		return fresh, err
	}
	all := merge(known.Answer, fresh)
	answer := pick(all, addresses)
	if len(all.Locations) > maxAddresses {
		all = answer
	}
	// What caused a problem, such as a lack of memory or of a .dwo file, may be gone the next time.
	if len(fresh.Problems) == 0 && !finder.sawNewFile {
		c.store(path, key, entry{all, finder.references})
	}
	return answer, nil
}

// covers leaves out symbol tables, which are quick to read at any size, and the libraries of a shared
// cache, which draw on its other files.
func (c Cache) covers(file object.Source, info object.Info) bool {
	isSlow := info.Detail == object.DebugInfo && len(file.Data) >= c.SmallestFile
	isKnown := c.Program != "" && file.Stamp != "" && file.Member == ""
	return c.Dir != "" && isSlow && isKnown
}

// A key is a digest of all that an entry depends on, but for its references.
type key [sha256.Size]byte

func (c Cache) keyOf(file object.Source, info object.Info) key {
	text := fmt.Appendf(nil, "%q %q %q %d %q", c.Program, file.Path, file.Stamp, info.Slice, info.ID)
	return sha256.Sum256(append(text, file.Origin...))
}

func compareAddress(location model.Location, address uint64) int {
	return cmp.Compare(location.Address, address)
}

func (e entry) lacks(addresses []uint64) []uint64 {
	var missing []uint64
	for _, address := range addresses {
		_, found := slices.BinarySearchFunc(e.Locations, address, compareAddress)
		if !found {
			missing = append(missing, address)
		}
	}
	return missing
}

// merge joins the answers for two sets of addresses that have none in common.
func merge(known, fresh object.Answer) object.Answer {
	if len(known.Locations) == 0 {
		return fresh
	}
	all := fresh
	all.Locations = slices.Concat(known.Locations, fresh.Locations)
	slices.SortFunc(all.Locations, func(a, b model.Location) int { return cmp.Compare(a.Address, b.Address) })
	all.Notes = map[uint64]object.Note{}
	maps.Copy(all.Notes, known.Notes)
	maps.Copy(all.Notes, fresh.Notes)
	return all
}

// pick returns the part of an answer that is about some of its addresses.
func pick(all object.Answer, addresses []uint64) object.Answer {
	if len(addresses) == len(all.Locations) {
		return all
	}
	part := object.Answer{Locations: make([]model.Location, len(addresses)), Symbols: all.Symbols, Problems: all.Problems}
	for i, address := range addresses {
		at, _ := slices.BinarySearchFunc(all.Locations, address, compareAddress)
		part.Locations[i] = all.Locations[at]
		if note, found := all.Notes[address]; found {
			part.SetNote(i, note)
		}
	}
	return part
}
