package macho

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"sort"
	"strings"

	"tokay/internal/crash"
	"tokay/model"
	"tokay/symbolicate/internal/le"
	"tokay/symbolicate/internal/object"
)

// Apple's linker leaves DWARF in the object files. The debug map, which is made of stabs
// in the symbol table, says which of them each function came from.
const (
	stabFunction = 0x24
	stabObject   = 0x66
)

type mappedFunction struct {
	object.Symbol
	objectPath string // "x.o" or "lib.a(x.o)"
}

// readDebugMap lists the functions by address. Of those folded into one, the first is kept.
func (f *file) readDebugMap() (functions []mappedFunction) {
	table := f.symbolTable()
	var current mappedFunction
	for entry := range table.all() {
		switch entry.U8(4) {
		case stabObject:
			current = mappedFunction{objectPath: table.name(entry)}
		case stabFunction: // comes in pairs: the name and address, then no name and the size
			if name := table.name(entry); name != "" {
				current.Name = sourceName(name)
				current.Address = f.pointer(entry, 8) - f.base
				continue
			}
			current.Size = f.pointer(entry, 8)
			if current.Size > 0 && current.objectPath != "" {
				functions = append(functions, current)
			}
		}
	}
	slices.SortStableFunc(functions, func(a, b mappedFunction) int { return cmp.Compare(a.Address, b.Address) })
	return slices.CompactFunc(functions, func(a, b mappedFunction) bool { return a.Address == b.Address })
}

// objectJob is the asked addresses that came from one object file.
type objectJob struct {
	path     string
	requests []request
	answered bool
	problems []string
}

type request struct {
	function object.Symbol
	location *model.Location
	inObject uint64 // the location's address there
}

func (f *file) lookupInObjects(ctx context.Context, addresses []uint64) ([]model.Location, []string, error) {
	locations := make([]model.Location, len(addresses))
	jobs := f.dealToObjects(addresses, locations)
	err := object.Parallel(ctx, len(jobs), func(i int) error {
		err := object.Guard(func() error { return f.answer(ctx, jobs[i]) })
		if crash.Find(err) != nil {
			return err
		}
		// An object that cannot be read costs its own detail only.
		if err != nil {
			jobs[i].problems = []string{fmt.Sprintf("%s could not be read: %v.", jobs[i].path, err)}
			jobs[i].answered = true
		}
		return nil
	})
	return locations, summarize(jobs), err
}

func (f *file) dealToObjects(addresses []uint64, locations []model.Location) (jobs []*objectJob) {
	functions := f.debugMap()
	byPath := map[string]*objectJob{}
	for i, address := range addresses {
		at := sort.Search(len(functions), func(i int) bool { return functions[i].Address > address }) - 1
		if at < 0 || address-functions[at].Address >= functions[at].Size {
			continue
		}
		path := functions[at].objectPath
		if byPath[path] == nil {
			byPath[path] = &objectJob{path: strings.Clone(path)}
			jobs = append(jobs, byPath[path])
		}
		locations[i].Address = address
		byPath[path].requests = append(byPath[path].requests, request{
			function: functions[at].Symbol,
			location: &locations[i],
		})
	}
	return jobs
}

func summarize(jobs []*objectJob) (problems []string) {
	const maxProblems = 10
	var missing []string
	for _, job := range jobs {
		if !job.answered {
			missing = append(missing, job.path)
		}
		problems = append(problems, job.problems...)
	}
	problems = problems[:min(len(problems), maxProblems)]
	if missing != nil {
		problems = append(problems, fmt.Sprintf(
			"Lines and inlined calls are in object files, and %d of %d are missing or have changed, such as %s.",
			len(missing), len(jobs), missing[0]))
	}
	return problems
}

// answer uses the first object that most of the asked functions fit.
func (f *file) answer(ctx context.Context, job *objectJob) error {
	for candidate := range f.objects(job.path) {
		requests := candidate.translate(job.requests)
		if 2*len(requests) <= len(job.requests) {
			continue
		}
		slices.SortFunc(requests, func(a, b request) int { return cmp.Compare(a.inObject, b.inObject) })
		requests = slices.CompactFunc(requests, func(a, b request) bool { return a.inObject == b.inObject })
		addresses := make([]uint64, len(requests))
		for i, r := range requests {
			addresses[i] = r.inObject
		}
		found, problems, err := candidate.dwarf().Lookup(ctx, addresses)
		for i, location := range found {
			location.FuncStart += requests[i].location.Address - requests[i].inObject
			*requests[i].location = location
		}
		job.answered, job.problems = true, problems
		return err
	}
	return nil
}

// translate returns the requests whose functions an object has, with their addresses there.
// An object has no ID, and copying changes its date, so a function's size is the check
// that it was not compiled again.
func (f *file) translate(all []request) (fitting []request) {
	symbols := f.functionSymbols(f.symbolTable())
	starts := make(map[string]uint64, len(symbols))
	for _, s := range symbols {
		starts[s.Name] = s.Address
	}
	table := object.NewTable(symbols, f.Segments())
	for _, r := range all {
		start, listed := starts[r.function.Name]
		if own, _ := table.At(start); listed && own.Size == r.function.Size {
			r.inObject = f.base + start + r.location.Address - r.function.Address
			fitting = append(fitting, r)
		}
	}
	return fitting
}

// objects yields the object files for this slice's processor that a recorded path may mean.
func (f *file) objects(path string) iter.Seq[*file] {
	var member string
	if open := strings.LastIndexByte(path, '('); open > 0 && strings.HasSuffix(path, ")") {
		path, member = path[:open], path[open+1:len(path)-1]
	}
	return func(yield func(*file) bool) {
		if f.finder == nil {
			return
		}
		for source := range f.finder.Find(path, "") {
			for _, data := range objectsIn(source.Data, member) {
				if candidate, err := openThin(data); err == nil && candidate.cpu == f.cpu && !yield(candidate) {
					return
				}
			}
		}
	}
}

// objectsIn returns each slice of a file or, given a name, those members of each slice.
func objectsIn(data le.Bytes, member string) (objects []le.Bytes) {
	parts, _ := readSlices(bytes.NewReader(data), int64(len(data)))
	for _, s := range parts {
		if part := data.Slice(s.offset, s.size); member == "" {
			objects = append(objects, part)
		} else {
			objects = slices.AppendSeq(objects, members(part, member))
		}
	}
	return objects
}
