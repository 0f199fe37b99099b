package dwarf

import (
	"fmt"
	"sort"
	"sync"
	"sync/atomic"
)

// A reader is a File while one lookup reads it.
type reader struct {
	*lookup
	file *File
	sections

	supplement func() *reader // returns nil if there is none
	packages   func() []*splitPackage

	scanning sync.Mutex // held to extend units; readers of it never wait for the inflater
	units    atomic.Pointer[[]*unit]
	scanned  uint64

	abbrevs   abbrevCache
	fileLists fileLists
}

type sections struct {
	info, abbrev, str, strOffsets, lineStr, line, addr, ranges, rngLists *stream
}

// streams remembers every stream of a lookup, so that all can be freed at its end.
type streams struct {
	lock sync.Mutex
	all  []*stream
}

func (l *lookup) stream(f *File, name string) *stream {
	s := newStream(l.ctx, name, f.Section(name), f.BigEndian)
	l.streams.lock.Lock()
	defer l.streams.lock.Unlock()
	l.streams.all = append(l.streams.all, s)
	return s
}

func (l *lookup) close() {
	for _, s := range l.streams.all {
		if err := s.close(); err != nil {
			l.problems.add(damagedSection, fmt.Sprintf("debug_%s, as %v", s.name, err))
		}
	}
}

func (l *lookup) open(f *File) *reader {
	return l.newReader(f, sections{
		info: l.stream(f, "info"), abbrev: l.stream(f, "abbrev"),
		str: l.stream(f, "str"), strOffsets: l.stream(f, "str_offsets"),
		line: l.stream(f, "line"), lineStr: l.stream(f, "line_str"),
		addr: l.stream(f, "addr"), ranges: l.stream(f, "ranges"), rngLists: l.stream(f, "rnglists"),
	})
}

func (l *lookup) newReader(f *File, s sections) *reader {
	r := &reader{lookup: l, file: f, sections: s, abbrevs: abbrevCache{tables: map[abbrevKey]*abbrevTable{}}}
	r.units.Store(new([]*unit))
	r.packages = sync.OnceValue(r.openPackages)
	r.supplement = sync.OnceValue(func() *reader {
		if f.Supplement != nil {
			if found := f.Supplement(); found != nil {
				return l.open(found)
			}
		}
		return nil
	})
	return r
}

// unitNumber returns a unit by its position, or nil past the last.
func (r *reader) unitNumber(index int) *unit {
	for {
		units := *r.units.Load()
		if index < len(units) {
			return units[index]
		}
		if !r.scanAfter(len(units)) {
			return nil
		}
	}
}

// unitsInOrder returns a function that gives one unit after another, and then nil.
func (r *reader) unitsInOrder() func() *unit {
	count := 0
	return func() *unit {
		count++
		return r.unitNumber(count - 1)
	}
}

// unitAround returns the unit that holds an offset of .debug_info, or nil.
func (r *reader) unitAround(offset uint64) *unit {
	for {
		units := *r.units.Load()
		i := sort.Search(len(units), func(i int) bool { return units[i].end() > offset })
		if i < len(units) {
			return units[i]
		}
		if !r.scanAfter(len(units)) {
			return nil
		}
	}
}

// scanAfter makes sure that more than count units are known, if there are that many.
func (r *reader) scanAfter(count int) bool {
	r.scanning.Lock()
	defer r.scanning.Unlock()
	units := *r.units.Load()
	for len(units) <= count && r.scanned < uint64(len(r.info.data)) {
		var u *unit
		u, r.scanned = r.readUnit(r.scanned)
		if u != nil {
			units = append(units, u)
		}
	}
	r.units.Store(&units)
	return len(units) > count
}
