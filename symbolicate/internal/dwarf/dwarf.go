// Package dwarf finds the functions, inlined calls and source lines of addresses in DWARF 2
// to 5, whatever file holds it, and lists the code that call frame information covers.
//
// It is built for one batch of addresses against a very large file. One goroutine walks the
// units, inflating them as it goes, and deals out those that hold an address. Workers skip
// through them and decode only the entries that have code.
//
// The format is defined by the DWARF Debugging Information Format, version 5 (dwarfstd.org).
package dwarf

import (
	"cmp"
	"context"
	"iter"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"tokay/model"
	"tokay/symbolicate/internal/names"
	"tokay/symbolicate/internal/object"
)

// File is the DWARF of one binary or object. Its functions are called from several
// goroutines, under object.Guard, and only when their results are needed.
type File struct {
	// Section returns a section by the part of its name after "debug_", such as "info"
	// or "str_offsets".
	Section   func(name string) Section
	BigEndian bool
	// CodeStart is the lowest link-time address of any code. Linkers leave the entries of
	// functions that they dropped, with addresses from zero up, and those must not match.
	CodeStart uint64

	// Supplement, if set, returns the file that dwz moved shared entries to, or nil.
	Supplement func() *File
	// Packages, if set, yields the .dwp files that may hold the split units.
	Packages iter.Seq[*File]
	// Split, if set, yields the files that may be the .dwo recorded with a path.
	Split func(path string) iter.Seq[*File]
}

// Lookup returns a Location for each link-time address, and sentences on what could not be
// read. The addresses must ascend. FuncStart is a link-time address too: the start of that
// part of the function which holds the address. Where there are only lines, as in assembly,
// the one call has no name; object.Table.Locate completes it. No result points into the file.
func (f *File) Lookup(ctx context.Context, addresses []uint64) ([]model.Location, []string, error) {
	l := &lookup{ctx: ctx, addresses: addresses, locations: make([]model.Location, len(addresses))}
	err := l.run(f)
	l.close()
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return nil, nil, err
	}
	return l.locations, l.problems.sentences(), nil
}

// A lookup is the state of one call of Lookup.
type lookup struct {
	ctx       context.Context
	addresses []uint64
	locations []model.Location
	names     names.Cache
	problems  problems
	streams   streams
}

// A job is a unit with the addresses that fell to it, as ascending indexes.
type job struct {
	unit    *unit
	indexes []int
}

func (l *lookup) run(f *File) error {
	// Every job has an address of its own, so dealing never waits for a worker.
	jobs := make(chan job, len(l.addresses))
	work := func() error {
		for j := range jobs {
			if err := l.ctx.Err(); err != nil {
				return err
			}
			l.answer(j)
		}
		return nil
	}
	// Inflating the units cannot be shared out, so that gets a processor to itself.
	var workers errgroup.Group
	for range runtime.GOMAXPROCS(0) - 1 {
		workers.Go(func() error { return object.Guard(work) })
	}
	err := object.Guard(func() error {
		defer close(jobs)
		return l.dealFrom(l.open(f), jobs)
	})
	return cmp.Or(err, object.Guard(work), workers.Wait())
}

// dealFrom reads no more units than a few addresses need. Many are spread over the file, so it reads ahead for them.
func (l *lookup) dealFrom(r *reader, jobs chan<- job) (err error) {
	if len(l.addresses) < manyAddresses {
		l.deal(r.unitsInOrder(), jobs)
		return nil
	}
	units := newUnitQueue(r)
	defer func() { err = units.close() }()
	l.deal(units.next, jobs)
	return nil
}

// deal gives each address to the first unit that covers it. Later ones may do so too, since
// linkers point every copy of an inline function at the one that they kept.
func (l *lookup) deal(nextUnit func() *unit, jobs chan<- job) {
	free := newFreeList(len(l.addresses))
	for left := len(l.addresses); left > 0 && l.ctx.Err() == nil; {
		u := nextUnit()
		if u == nil {
			return
		}
		var indexes []int
		for _, code := range u.code() {
			from, to := code.within(l.addresses)
			for index := free.next(from); index < to; index = free.next(index) {
				indexes = append(indexes, index)
				free.remove(index)
			}
		}
		if len(indexes) > 0 {
			slices.Sort(indexes)
			left -= len(indexes)
			jobs <- job{u, indexes}
		}
	}
}

// A freeList finds the next index that has not been removed, in nearly constant time.
type freeList []int

func newFreeList(count int) freeList {
	list := make(freeList, count+1)
	for i := range list {
		list[i] = i
	}
	return list
}

func (f freeList) remove(index int) { f[index] = index + 1 }

func (f freeList) next(index int) int {
	for f[index] != index {
		f[index] = f[f[index]]
		index = f[index]
	}
	return index
}

// answer fills in the locations of one job.
func (l *lookup) answer(j job) {
	addresses := make([]uint64, len(j.indexes))
	for i, index := range j.indexes {
		addresses[i] = l.addresses[index]
	}
	lines := j.unit.lineTable()
	positions := lines.find(addresses)
	entries := j.unit.withEntries()
	namer := newNamer(entries, lines)
	for i, innermost := range entries.findScopes(addresses) {
		location := &l.locations[j.indexes[i]]
		location.Address = addresses[i]
		at := positions[i]
		if innermost.scope == nil {
			if at.line != 0 {
				location.Calls = []model.Call{{File: lines.path(at.file), Line: at.line}}
			}
			continue
		}
		location.HasFunc = true
		location.FuncStart = innermost.part.start
		location.FuncSize = innermost.part.end - innermost.part.start
		location.Calls = make([]model.Call, 0, innermost.scope.depth+1)
		for s := innermost.scope; s != nil; s = s.caller {
			if !s.named {
				s.call = namer.call(entryRef{entries, s.offset}, 0)
				s.named = true
			}
			// An inlined call with no name still tells where its caller is.
			if call := s.call; call.Name != "" || s.caller == nil {
				call.File = lines.path(at.file)
				call.Line = at.line
				location.Calls = append(location.Calls, call)
			}
			at = s.calledAt
		}
		slices.Reverse(location.Calls)
	}
}
