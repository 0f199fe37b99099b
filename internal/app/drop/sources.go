package drop

import (
	"cmp"
	"context"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"tokay/app"
	"tokay/app/listing"
	"tokay/app/settings"
	"tokay/internal/app/sourcepath"
	"tokay/model"
)

const (
	// maxFiles bounds a walk. Firefox's checkout has about 400,000 files.
	maxFiles = 2_000_000
	// maxPrefixes keeps one drop from flooding the settings.
	maxPrefixes = 32
)

var sourceExtensions = strings.Fields(`.asm .c .c++ .cc .cjs .cpp .cs .cxx .d .f90 .go .h .hh .hpp .htm .html .hxx
	.inl .java .js .jsm .jsx .kt .m .mjs .mm .php .py .rb .rs .s .svelte .swift .ts .tsx .vue .zig`)

func isSourceName(name string) bool {
	return slices.Contains(sourceExtensions, strings.ToLower(filepath.Ext(name)))
}

// filesUnder yields the files in a folder and below it, or the path itself if that is a file.
// It leaves out hidden folders, such as .git, and those that cannot be read.
func filesUnder(ctx context.Context, root string) iter.Seq[string] {
	return func(yield func(string) bool) {
		if !isFolder(root) {
			yield(root)
			return
		}
		// The separator makes the walk enter a root that is a link.
		start := root + string(filepath.Separator)
		count := 0
		// The visitor returns no error but those that steer the walk.
		_ = filepath.WalkDir(start, func(path string, entry fs.DirEntry, err error) error {
			count++
			switch {
			case ctx.Err() != nil || count > maxFiles:
				return fs.SkipAll
			case err != nil || path == start:
			case entry.IsDir() && strings.HasPrefix(entry.Name(), "."):
				return fs.SkipDir
			case entry.IsDir():
			case !yield(path):
				return fs.SkipAll
			}
			return nil
		})
	}
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// SourceMatch says which of a profile's source files lie under a path.
type SourceMatch struct {
	// Prefixes lead from the recorded paths to the files. The one that serves the most files is first.
	Prefixes []settings.Prefix
	// Found of the profile's Recorded source files are there.
	Found, Recorded int
}

// AddTo saves the prefixes so that they are tried before any others, in their order.
func (m SourceMatch) AddTo(saved *settings.Settings) {
	for _, prefix := range slices.Backward(m.Prefixes) {
		saved.AddSourcePrefix(prefix)
	}
}

// MatchSources looks under an absolute path for the sources that a snapshot's functions come from.
// Native functions have files only once they are named, so call it when symbolication has ended.
// It fails only if ctx ends.
func MatchSources(ctx context.Context, snapshot *app.Snapshot, root string) (SourceMatch, error) {
	recorded := recordedSources(snapshot)
	local := indexLocalFiles(ctx, root, recorded)
	served := map[settings.Prefix]int{}
	for _, source := range recorded {
		file := local.find(source)
		if file != "" {
			served[listing.Locate(source, file)]++
		}
	}
	prefixes := slices.SortedFunc(maps.Keys(served), func(a, b settings.Prefix) int {
		return cmp.Or(cmp.Compare(served[b], served[a]), cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To))
	})
	match := SourceMatch{Prefixes: prefixes[:min(len(prefixes), maxPrefixes)], Recorded: len(recorded)}
	for _, prefix := range match.Prefixes {
		match.Found += served[prefix]
	}
	return match, ctx.Err()
}

// recordedSources lists the distinct files of a snapshot's functions, as sourcepath.Plain spells them.
func recordedSources(snapshot *app.Snapshot) []string {
	p := snapshot.Profile
	files := map[string]bool{}
	for id := range model.FuncID(len(p.Funcs)) {
		files[snapshot.Scripts.Func(p, id).File] = true
	}
	for id := range p.Libs {
		names := snapshot.Symbols.Of(p, model.LibID(id))
		if names == nil {
			continue
		}
		for _, location := range names.Locations {
			for _, call := range location.Calls {
				files[call.File] = true
			}
		}
	}
	var sources []string
	for file := range files {
		if file != "" {
			sources = append(sources, sourcepath.Plain(file))
		}
	}
	slices.Sort(sources)
	return slices.Compact(sources)
}

// localFiles finds files by the ends of their paths, such as "dom/a.cpp".
type localFiles struct {
	// top is the dropped folder, or the folder of a dropped file.
	top string
	// byEnding holds "" for an ending that several files share.
	byEnding map[string]string
}

func indexLocalFiles(ctx context.Context, root string, recorded []string) localFiles {
	wanted := map[string]bool{}
	for _, source := range recorded {
		wanted[path.Base(source)] = true
	}
	local := localFiles{top: root, byEnding: map[string]string{}}
	if !isFolder(root) {
		local.top = filepath.Dir(root)
	}
	for file := range filesUnder(ctx, root) {
		if !wanted[filepath.Base(file)] {
			continue
		}
		for ending := range endings(filepath.ToSlash(file)) {
			_, shared := local.byEnding[ending]
			local.byEnding[ending] = file
			if shared {
				local.byEnding[ending] = ""
			}
		}
	}
	return local
}

// find returns the one file whose path ends most like a source's, or "" if that is in doubt.
// The name alone is enough only at the top, because deep in a tree many unrelated files share a name.
func (l localFiles) find(source string) string {
	source = path.Clean(source)
	for ending := range endings(source) {
		file, found := l.byEnding[ending]
		if !found {
			continue
		}
		onlyNameFits := !strings.Contains(ending, "/") && ending != source
		if onlyNameFits && filepath.Dir(file) != l.top {
			return ""
		}
		return file
	}
	return ""
}

// endings yields a path, and then what is left of it after each slash.
func endings(slashed string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for slashed != "" && yield(slashed) {
			_, slashed, _ = strings.Cut(slashed, "/")
		}
	}
}
