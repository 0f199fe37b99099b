package locate

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The most files that one search lists. The profile's folder gets fewer, since the user
// did not ask for it to be searched.
const (
	maxFiles        = 2_000_000
	maxFilesShallow = 5_000
)

// walker lists the regular files under a path, in the order of their names.
type walker struct {
	shallow  bool
	files    []string
	problems []string
	// trees holds the real paths of the root and of each linked folder that has been entered.
	trees map[string]bool
	// around counts, for the real path of a folder, how many of the trees that are being listed
	// lie in it. A link to such a folder is a loop.
	around map[string]int
}

func (w *walker) walk(ctx context.Context, root string) {
	w.trees = map[string]bool{}
	w.around = map[string]int{}
	stat, err := os.Stat(root)
	switch {
	case err != nil:
		w.problem(root, err)
	case stat.IsDir():
		w.enterTree(ctx, root, 0)
	case stat.Mode().IsRegular():
		w.files = append(w.files, root)
	default:
		w.problem(root, errNotRegular)
	}
	if !w.shallow && w.full() {
		w.problems = append(w.problems, fmt.Sprintf("Only the first %d files under %s were searched.", maxFiles, root))
	}
}

func (w *walker) full() bool {
	return len(w.files) >= maxFiles || w.shallow && len(w.files) >= maxFilesShallow
}

// maxLinks is the most links that a listed path leads through. Systems refuse a path with a few
// dozen, so further down the real paths are listed.
const maxLinks = 16

// folder is a folder to list.
type folder struct {
	path  string // as the user knows it
	real  string // without links
	links int    // how many links path leads through
}

// enterTree lists the root or a linked folder. It skips a loop, and a folder in a tree that has been
// entered, which is listed with that tree.
func (w *walker) enterTree(ctx context.Context, path string, links int) {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		w.problem(path, err)
		return
	}
	ancestors := withAncestors(target)
	listed := slices.ContainsFunc(ancestors, func(dir string) bool { return w.trees[dir] })
	if listed || w.around[target] > 0 {
		return
	}
	tree := folder{path: path, real: target, links: links}
	if links > maxLinks {
		tree = folder{path: target, real: target}
	}
	w.trees[target] = true
	for _, dir := range ancestors {
		w.around[dir]++
	}
	w.list(ctx, tree)
	for _, dir := range ancestors {
		w.around[dir]--
	}
}

// withAncestors returns a clean path and each folder above it.
func withAncestors(path string) []string {
	paths := []string{path}
	for filepath.Dir(path) != path {
		path = filepath.Dir(path)
		paths = append(paths, path)
	}
	return paths
}

func (w *walker) list(ctx context.Context, dir folder) {
	entries, err := os.ReadDir(dir.path)
	if err != nil {
		w.problem(dir.path, err)
	}
	// The prefix is cleaned once, which filepath.Join would do for each entry.
	prefix := strings.TrimSuffix(filepath.Join(dir.path, "x"), "x")
	for _, entry := range entries {
		if w.full() || ctx.Err() != nil {
			return
		}
		path := prefix + entry.Name()
		switch kind := entry.Type(); {
		case kind.IsRegular():
			w.files = append(w.files, path)
		case kind&(fs.ModeSymlink|fs.ModeIrregular) != 0: // A Windows junction is irregular.
			w.followLink(ctx, path, dir.links+1)
		case kind.IsDir() && !w.shallow:
			child := folder{path: path, real: filepath.Join(dir.real, entry.Name()), links: dir.links}
			if !w.trees[child.real] {
				w.list(ctx, child)
			}
		}
	}
}

func (w *walker) followLink(ctx context.Context, path string, links int) {
	stat, err := os.Stat(path)
	switch {
	case err != nil:
		// A link that leads nowhere holds no symbols.
	case stat.Mode().IsRegular():
		w.files = append(w.files, path)
	case stat.IsDir() && !w.shallow:
		w.enterTree(ctx, path, links)
	}
}

func (w *walker) problem(path string, err error) {
	w.problems = append(w.problems, unsearchable(path, err))
}

func unsearchable(path string, err error) string {
	return fmt.Sprintf("%s could not be searched: %v.", path, Cause(err))
}
