package locate

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"tokay/symbolicate/internal/object"
)

// Index lists the files under one path by name and by ID. It gives paths only: a file may
// have changed since, so callers identify it again.
type Index struct {
	// Files are the binaries and symbol files among them.
	Files []string
	// Problems are sentences on the parts that could not be searched.
	Problems []string

	byName map[string][]string
	byID   map[string][]string // both Breakpad and code IDs, in lower case

	// Packed binaries must be unpacked whole to be identified, so that waits until needed.
	packed     []string
	packedByID shared[map[string][]string]
}

// sighting is what a glance at one file showed.
type sighting struct {
	path  string
	infos []object.Info
	err   error
}

func newIndex(ctx context.Context, root string, shallow bool) (*Index, error) {
	w := walker{shallow: shallow}
	w.walk(ctx, root)
	sightings := make([][]sighting, len(w.files))
	inParallel(ctx, len(w.files), func(i int, buffer []byte) { sightings[i] = survey(ctx, w.files[i], buffer) })
	index := &Index{Problems: w.problems, byName: make(map[string][]string, len(w.files)), byID: map[string][]string{}}
	for _, ofFile := range sightings {
		for _, s := range ofFile {
			index.add(s)
		}
	}
	return index, ctx.Err()
}

// inParallel calls work for 0 to n-1, lending it a buffer of headSize.
func inParallel(ctx context.Context, n int, work func(i int, buffer []byte)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	// More workers than cores keep a cold or remote disk busy.
	for range min(n, 2*runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			buffer := make([]byte, headSize)
			for i := int(next.Add(1)) - 1; i < n && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				work(i, buffer)
			}
		})
	}
	workers.Wait()
}

// unlisted is the error of an archive whose members could not be listed.
type unlisted struct{ error }

// survey glances at a file, or at each member of an archive.
func survey(ctx context.Context, path string, buffer []byte) []sighting {
	s, err := openRegular(path)
	if err != nil {
		return []sighting{{path: path, err: err}}
	}
	defer s.file.Close()
	head, err := s.head(buffer)
	if err != nil {
		return []sighting{{path: path, err: err}}
	}
	if !isArchive(head) {
		infos, err := s.glance(head)
		return []sighting{{path, infos, err}}
	}
	members, err := s.members()
	if err != nil {
		return []sighting{{path: path, err: unlisted{err}}}
	}
	var sightings []sighting
	for _, member := range members {
		if member.UncompressedSize64 == 0 || ctx.Err() != nil {
			continue
		}
		seen := sighting{path: path + memberMark + memberName(member)}
		inner, err := s.member(member)
		if err == nil {
			head, err = inner.head(buffer)
		}
		if seen.err = err; err == nil {
			seen.infos, seen.err = inner.glance(head)
		}
		sightings = append(sightings, seen)
	}
	return sightings
}

func (x *Index) add(s sighting) {
	appendOnce(x.byName, nameKey(s.path), s.path)
	for _, info := range s.infos {
		appendOnce(x.byName, nameKey(info.Name), s.path)
	}
	addIDs(x.byID, s)
	switch {
	case s.err == nil:
		x.Files = append(x.Files, s.path)
	case errors.Is(s.err, errPackedBinary):
		x.Files = append(x.Files, s.path)
		if id := idInStorePath(s.path); id != "" {
			appendOnce(x.byID, id, s.path)
		} else {
			x.packed = append(x.packed, s.path)
		}
	default:
		if archive, ok := errors.AsType[unlisted](s.err); ok {
			x.Problems = append(x.Problems, unsearchable(s.path, archive.error))
		}
	}
}

func addIDs(byID map[string][]string, s sighting) {
	for _, info := range s.infos {
		appendOnce(byID, strings.ToLower(info.ID), s.path)
		appendOnce(byID, info.CodeID, s.path)
	}
}

// appendOnce relies on all of a path's keys being added together.
func appendOnce(table map[string][]string, key, path string) {
	if paths := table[key]; key != "" && (len(paths) == 0 || paths[len(paths)-1] != path) {
		table[key] = append(paths, path)
	}
}

// Find returns the files that have one of a module's IDs, and then those with one of its names.
func (x *Index) Find(m Module) []string {
	paths := withIDs(x.byID, m)
	for _, name := range m.nameKeys() {
		paths = append(paths, x.byName[name]...)
	}
	return paths
}

// FindPacked returns the packed binaries that have one of a module's IDs, whatever their
// names. The first call unpacks them all.
func (x *Index) FindPacked(ctx context.Context, m Module) []string {
	byID, _ := x.packedByID.get(ctx, func() (map[string][]string, error) { // fails only if ctx ends
		sightings := make([]sighting, len(x.packed))
		inParallel(ctx, len(x.packed), func(i int, _ []byte) {
			infos, err := Identify(ctx, x.packed[i])
			sightings[i] = sighting{x.packed[i], infos, err}
		})
		byID := map[string][]string{}
		for _, s := range sightings {
			addIDs(byID, s)
		}
		return byID, ctx.Err()
	})
	return withIDs(byID, m)
}

func withIDs(byID map[string][]string, m Module) []string {
	return slices.Concat(byID[strings.ToLower(m.ID)], byID[m.CodeID])
}
