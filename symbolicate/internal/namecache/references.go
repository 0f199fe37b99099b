package namecache

import (
	"fmt"
	"iter"
	"maps"
	"sync"

	"tokay/symbolicate/internal/object"
)

// A reference is a reader's search for another file, such as a .dwo, with what it was offered. If the same
// search offers anything else, the reader might answer differently.
type reference struct {
	path, buildID string
	offered       string // the path and the stamp of each file
	settledAfter  int    // how many files the reader looked at before it stopped, or 0 if it never did
}

func (r *reference) add(file object.Source) {
	r.offered += fmt.Sprintf("%q %q\n", file.Path, file.Stamp)
}

// holds searches again, as far as the reader did.
func (r reference) holds(finder object.Finder) bool {
	now := reference{path: r.path, buildID: r.buildID}
	count := 0
	for file := range finder.Find(r.path, r.buildID) {
		now.add(file)
		count++
		if count == r.settledAfter {
			now.settledAfter = count
			break
		}
	}
	return now == r
}

func allHold(references map[reference]bool, finder object.Finder) bool {
	for r := range references {
		if !r.holds(finder) {
			return false
		}
	}
	return true
}

// A recorder is a Finder that adds each search to its references.
type recorder struct {
	finder object.Finder

	lock       sync.Mutex
	references map[reference]bool
	sawNewFile bool // one without a stamp
}

func newRecorder(finder object.Finder, earlier map[reference]bool) *recorder {
	r := &recorder{finder: finder, references: map[reference]bool{}}
	maps.Copy(r.references, earlier)
	return r
}

func (r *recorder) Find(path, buildID string) iter.Seq[object.Source] {
	return func(yield func(object.Source) bool) {
		search := reference{path: path, buildID: buildID}
		sawNewFile := false
		count := 0
		for file := range r.finder.Find(path, buildID) {
			search.add(file)
			sawNewFile = sawNewFile || file.Stamp == ""
			count++
			if !yield(file) {
				search.settledAfter = count
				break
			}
		}
		r.lock.Lock()
		defer r.lock.Unlock()
		r.references[search] = true
		r.sawNewFile = r.sawNewFile || sawNewFile
	}
}
