package gecko

import (
	"cmp"
	"slices"
	"sort"
	"strconv"
	"strings"

	"tokay/internal/model/location"
	"tokay/model"
)

// libEntry is one element of a "libs" list.
type libEntry struct {
	model.Lib
	start, end, offset uint64 // end is 0 if the bounds are unknown
	exported           exportNote
}

// exportNote is what Tokay's own exports record about a library's addresses.
type exportNote struct {
	settled, fileOffsets bool
	forcedFile           string
	bias                 int64
}

func (d *decoder) libs() (entries []libEntry) {
	d.maybeQuoted(func() { entries = list(d.scanner, d.lib) })
	return entries
}

func (s *scanner) lib() (e libEntry) {
	var signature string
	var age uint64
	var hasStart bool
	for key := range s.members() {
		switch key {
		case "start":
			e.start, hasStart = s.unsigned()
		case "end":
			e.end, _ = s.unsigned()
		case "offset":
			e.offset, _ = s.unsigned()
		case "name":
			e.Name = s.text()
		case "path":
			e.Path = s.text()
		case "debugName", "pdbName":
			e.DebugName = cmp.Or(s.text(), e.DebugName)
		case "debugPath":
			e.DebugPath = s.text()
		case "breakpadId":
			e.ID = s.text()
		case "pdbSignature":
			signature = s.text()
		case "pdbAge":
			age, _ = s.unsigned()
		case "codeId":
			e.CodeID = strings.ReplaceAll(s.text(), "-", "")
		case "arch":
			e.Arch = s.text()
		case "tokay":
			e.exported = s.exportNote()
		}
	}
	if !hasStart {
		e.end = 0
	}
	if e.ID == "" && signature != "" {
		e.ID = signature + strconv.FormatUint(age, 16)
	}
	e.ID = normalID(e.ID)
	// The first versions have the path in "name".
	e.Path = cmp.Or(e.Path, e.Name)
	if e.Name == "" || e.Name == e.Path {
		e.Name = location.BaseName(e.Path)
	}
	e.DebugName = cmp.Or(location.BaseName(e.DebugName), e.Name)
	return e
}

func (s *scanner) exportNote() (note exportNote) {
	for key := range s.members() {
		switch key {
		case "settled":
			note.settled = s.flag()
		case "fileOffsets":
			note.fileOffsets = s.flag()
		case "forcedFile":
			note.forcedFile = s.text()
		case "bias":
			note.bias, _ = strconv.ParseInt(s.text(), 10, 64)
		}
	}
	return note
}

var idPunctuation = strings.NewReplacer("{", "", "}", "", "-", "")

// normalID spells a Breakpad ID, or a GUID with or without an age, as model.Lib wants it.
func normalID(id string) string {
	const guidDigits = 32
	id = strings.ToUpper(idPunctuation.Replace(strings.TrimSpace(id)))
	switch {
	case strings.Trim(id, "0") == "":
		return ""
	case len(id) < guidDigits:
		return id
	}
	return id[:guidDigits] + cmp.Or(strings.TrimLeft(id[guidDigits:], "0"), "0")
}

// libList is a "libs" list with each entry's place in the profile.
type libList struct {
	entries []libEntry
	ids     []model.LibID
	byName  map[string]model.LibID
}

func (b *builder) addLibs(entries []libEntry) libList {
	libs := libList{entries: entries, ids: make([]model.LibID, len(entries)), byName: map[string]model.LibID{}}
	for i := range entries {
		libs.ids[i] = b.out.Lib(entries[i].Lib)
	}
	for _, id := range slices.Backward(libs.ids) {
		lib := &b.profile.Libs[id]
		libs.byName[lib.DebugName], libs.byName[lib.Name] = id, id
	}
	return libs
}

// libNamed finds the library of a function that came with a name, or makes one up.
func (b *builder) libNamed(libs libList, name string) model.LibID {
	described := location.Lib(name)
	id, found := libs.byName[described.Name]
	if found {
		return id
	}
	return b.out.Lib(described)
}

// memoryMap turns one process's run-time addresses into addresses in libraries.
type memoryMap struct {
	regions []region // by start
	thumb   bool     // bit 0 of an address only selects the instruction set
}

type region struct {
	entry      int // index into the "libs" list
	start, end uint64
	origin     uint64 // what an address counts from
	offset     uint64
	space      model.Space
	widest     int // the region, up to this one, that ends last
}

func newMemoryMap(entries []libEntry, abi string, era era) *memoryMap {
	var regions []region
	for i, e := range entries {
		if e.start < e.end {
			regions = append(regions, region{entry: i, start: e.start, end: e.end, origin: e.start, offset: e.offset})
		}
	}
	slices.SortStableFunc(regions, func(a, b region) int { return cmp.Compare(a.start, b.start) })
	bases := map[string]uint64{}
	widest := 0
	for i := range regions {
		r := &regions[i]
		path := entries[r.entry].Path
		switch base, hasBase := bases[path]; {
		case r.offset == 0:
			bases[path] = r.start
		case !era.kernelMappings:
			r.space = model.Biased
		case hasBase:
			r.origin, r.offset = base, 0
		default:
			r.space = model.FileOffset
		}
		if r.end > regions[widest].end {
			widest = i
		}
		r.widest = widest
	}
	return &memoryMap{regions: regions, thumb: strings.HasPrefix(abi, "arm")}
}

// locate returns the index of the "libs" entry that holds pc, and the address within it.
func (m *memoryMap) locate(pc uint64) (entry int, address model.Address, found bool) {
	if m.thumb {
		pc &^= 1
	}
	after := sort.Search(len(m.regions), func(i int) bool { return m.regions[i].start > pc })
	if after == 0 {
		return 0, address, false
	}
	r := &m.regions[after-1]
	if pc >= r.end {
		r = &m.regions[r.widest]
	}
	return r.entry, model.Address{Value: pc - r.origin, Offset: r.offset, Space: r.space}, pc < r.end
}
