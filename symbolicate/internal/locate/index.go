package locate

import (
	"context"
	"io/fs"
	"slices"
	"strings"

	"tokay/internal/pathname"
	"tokay/symbolicate/internal/object"
)

// Index lists the files under one path by name and by ID. It gives paths only: a file may
// have changed since, so callers identify it again.
type Index struct {
	// Problems are sentences on the parts that could not be searched.
	Problems []string

	// inside is the path if that is a member or a folder in an archive, whose other members are then left out.
	inside string
	plain  table
	// Compressed files cost far more to look into, so that waits until their names and all
	// other files have not sufficed.
	withPacked []string
	packed     shared[table]
}

// table is what a survey of some files found.
type table struct {
	byName      map[string][]string
	byID        map[string][]string // both Breakpad and code IDs, in lower case
	symbolFiles []string            // binaries included
}

func newIndex(ctx context.Context, root string, shallow bool) (*Index, error) {
	onDisk, inside := SplitMember(root)
	w := walker{shallow: shallow}
	w.walk(ctx, onDisk)
	surveys, err := surveyAll(ctx, w.files, false)
	if err != nil {
		return nil, err
	}
	index := &Index{Problems: w.problems}
	if inside != "" {
		index.inside = Member(onDisk, inside)
	}
	index.plain = index.newTable(surveys)
	if inside != "" && len(index.plain.byName) == 0 {
		index.Problems = append(index.Problems, unsearchable(root, fs.ErrNotExist))
	}
	for i, s := range surveys {
		if s.damage != nil {
			index.Problems = append(index.Problems, unsearchable(w.files[i], s.damage))
		}
		if s.hasPacked {
			index.withPacked = append(index.withPacked, w.files[i])
		}
	}
	return index, nil
}

func (x *Index) newTable(surveys []survey) table {
	t := table{byName: make(map[string][]string, len(surveys)), byID: map[string][]string{}}
	for i := range surveys {
		for _, seen := range surveys[i].sightings {
			if seen.path == x.inside || pathname.InFolder(seen.path, x.inside) {
				t.add(seen.path, seen.infos)
			}
		}
	}
	return t
}

func (t *table) add(path string, infos []object.Info) {
	// All of a path's keys are added together, so a repeat is the last in its list.
	add := func(index map[string][]string, key string) {
		if paths := index[key]; key != "" && (len(paths) == 0 || paths[len(paths)-1] != path) {
			index[key] = append(paths, path)
		}
	}
	add(t.byName, nameKey(path))
	for _, info := range infos {
		add(t.byName, nameKey(info.Name))
		add(t.byID, strings.ToLower(info.ID))
		add(t.byID, info.CodeID)
	}
	// The thousands of libraries in a cache are found only by their names and IDs.
	if len(infos) > 0 && infos[0].Format != object.DyldCache {
		t.symbolFiles = append(t.symbolFiles, path)
	}
}

// maxNamesakes bounds the files listed for their name alone. Where there is an ID they only
// explain a mismatch, and a store may hold thousands of builds.
const maxNamesakes = 32

func (t *table) find(m Module) []string {
	paths := slices.Concat(t.byID[strings.ToLower(m.ID)], t.byID[m.CodeID])
	for _, name := range m.nameKeys() {
		named := t.byName[name]
		if m.HasID() {
			named = named[:min(len(named), maxNamesakes)]
		}
		paths = append(paths, named...)
	}
	return paths
}

// Find returns the files that have one of a module's IDs, and then those with one of its
// names. A compressed file is found by its path alone, and a store's pointer is followed.
func (x *Index) Find(m Module) []string { return followPointers(x.plain.find(m)) }

// FindPacked returns the compressed files that are a module's by their content.
func (x *Index) FindPacked(ctx context.Context, m Module) []string {
	packed := x.unpacked(ctx)
	return packed.find(m)
}

// SymbolFiles returns all the binaries and symbol files.
func (x *Index) SymbolFiles(ctx context.Context) []string {
	return followPointers(slices.Concat(x.plain.symbolFiles, x.unpacked(ctx).symbolFiles))
}

// unpacked looks into the compressed files the first time. It is empty if ctx ends.
func (x *Index) unpacked(ctx context.Context) table {
	packed, _ := x.packed.get(ctx, func() (table, error) {
		surveys, err := surveyAll(ctx, x.withPacked, true)
		return x.newTable(surveys), err
	})
	return packed
}
