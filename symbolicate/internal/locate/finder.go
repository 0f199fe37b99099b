package locate

import (
	"cmp"
	"context"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"tokay/symbolicate/internal/object"
)

// Finder supplies the files that one library's symbol files refer to.
type Finder struct {
	Places *Places
	Loader *Loader
	// Binary is the library's binary, if it was found. Its .dwp package is named after it.
	Binary string
	// Download, if not nil, fetches the debug file that has a build ID, and returns its paths.
	Download func(buildID string) []string
}

// Source loads a file for its format's reader.
func (f *Finder) Source(ctx context.Context, path string) (object.Source, error) {
	source, err := f.Loader.Source(ctx, path)
	source.Finder = referrer{f, ctx, path}
	return source, err
}

// referrer is a Finder as seen from one file.
type referrer struct {
	*Finder
	ctx  context.Context
	path string
}

func (r referrer) Find(recorded, buildID string) iter.Seq[object.Source] {
	stages := []func() []string{
		func() []string { return r.nearby(recorded) },
		func() []string { return r.withBuildID(buildID) },
		func() []string { return r.moved(recorded) },
	}
	if r.Download != nil && buildID != "" {
		stages = append(stages, func() []string { return r.Download(buildID) })
	}
	return func(yield func(object.Source) bool) {
		seen := map[string]bool{"": true}
		for _, stage := range stages {
			for _, path := range stage() {
				if seen[path] {
					continue
				}
				seen[path] = true
				if source, err := r.Source(r.ctx, path); err == nil && !yield(source) {
					return
				}
			}
		}
	}
}

func (r referrer) nearby(recorded string) []string {
	var paths []string
	for _, dir := range foldersOf(r.path) {
		paths = append(paths, resolve(dir, recorded), filepath.Join(dir, Base(recorded)))
	}
	if r.Binary != "" && hasExtension(recorded, ".dwp") {
		paths = append(append(paths, r.Binary+".dwp"), r.Places.named(r.Binary+".dwp")...)
	}
	return paths
}

func (r referrer) withBuildID(buildID string) []string {
	if buildID == "" {
		return nil
	}
	return r.Places.Paths(Module{CodeID: buildID})
}

// moved returns the files of that name, first those whose folders are most like the recorded ones.
func (r referrer) moved(recorded string) []string {
	paths := r.Places.named(recorded)
	recorded = strings.ReplaceAll(recorded, `\`, "/")
	slices.SortStableFunc(paths, func(a, b string) int {
		return cmp.Compare(commonSuffix(filepath.ToSlash(b), recorded), commonSuffix(filepath.ToSlash(a), recorded))
	})
	return paths
}

func commonSuffix(a, b string) int {
	n := 0
	for n < min(len(a), len(b)) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}
