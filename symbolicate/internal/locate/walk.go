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
	trees    []string // the real paths of the root and of each linked folder entered
}

func (w *walker) walk(ctx context.Context, root string) {
	stat, err := os.Stat(root)
	switch {
	case err != nil:
		w.problem(root, err)
	case stat.IsDir():
		w.enterTree(ctx, root)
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

// enterTree skips a folder that lies inside one already entered, or around one: the first
// is listed anyway, and the second is a loop.
func (w *walker) enterTree(ctx context.Context, dir string) {
	target, err := filepath.EvalSymlinks(dir)
	if err != nil {
		w.problem(dir, err)
		return
	}
	if !slices.ContainsFunc(w.trees, func(tree string) bool { return within(target, tree) || within(tree, target) }) {
		w.trees = append(w.trees, target)
		w.list(ctx, dir)
	}
}

func within(path, dir string) bool {
	rest, ok := strings.CutPrefix(path, strings.TrimSuffix(dir, string(filepath.Separator)))
	return ok && (rest == "" || rest[0] == filepath.Separator)
}

func (w *walker) list(ctx context.Context, dir string) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		w.problem(dir, err)
	}
	prefix := strings.TrimSuffix(filepath.Join(dir, "x"), "x") // cleaned once for all entries
	for _, entry := range entries {
		if w.full() || ctx.Err() != nil {
			return
		}
		path := prefix + entry.Name()
		kind, enter := entry.Type(), w.list
		if kind&(fs.ModeSymlink|fs.ModeIrregular) != 0 { // a Windows junction is irregular
			stat, err := os.Stat(path)
			if err != nil {
				continue
			}
			kind, enter = stat.Mode(), w.enterTree
		}
		switch {
		case kind.IsRegular():
			w.files = append(w.files, path)
		case kind.IsDir() && !w.shallow:
			enter(ctx, path)
		}
	}
}

func (w *walker) problem(path string, err error) {
	w.problems = append(w.problems, unsearchable(path, err))
}

func unsearchable(path string, err error) string {
	return fmt.Sprintf("%s could not be searched: %v.", path, Cause(err))
}
