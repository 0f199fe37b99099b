//go:build unix

package locate

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// walkWithLinks makes files and links in a new folder, and returns the names that a walk of its
// folder "symbols" lists.
func walkWithLinks(t *testing.T, files []string, links map[string]string) []string {
	dir := t.TempDir()
	for _, file := range files {
		must(0, os.MkdirAll(filepath.Dir(filepath.Join(dir, file)), 0o777))
		must(0, os.WriteFile(filepath.Join(dir, file), nil, 0o666))
	}
	for link, target := range links {
		must(0, os.MkdirAll(filepath.Dir(filepath.Join(dir, link)), 0o777))
		must(0, os.Symlink(filepath.Join(dir, target), filepath.Join(dir, link)))
	}
	var w walker
	w.walk(t.Context(), filepath.Join(dir, "symbols"))
	var names []string
	for _, file := range w.files {
		names = append(names, filepath.Base(file))
	}
	slices.Sort(names)
	return names
}

func TestLinkedFoldersAreListedOnce(t *testing.T) {
	files := []string{"obj/dist/bin/inner", "obj/toolkit/outer", "symbols/own/file", "beyond"}
	for name, links := range map[string]map[string]string{
		"inner first": {"symbols/a": "obj/dist/bin", "symbols/b": "obj"},
		"outer first": {"symbols/a": "obj", "symbols/b": "obj/dist/bin", "symbols/c": "symbols/own"},
		"loops":       {"symbols/a": "obj", "symbols/up": ".", "obj/dist/bin/top": "obj", "obj/back": "symbols"},
	} {
		if got := walkWithLinks(t, files, links); !slices.Equal(got, []string{"file", "inner", "outer"}) {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestChainOfLinksMayBeLongerThanAPathAllows(t *testing.T) {
	links := map[string]string{"symbols/next": "0"}
	for i := range 100 {
		links[fmt.Sprint(i, "/next")] = fmt.Sprint(i + 1)
	}
	if got := walkWithLinks(t, []string{"100/last"}, links); !slices.Equal(got, []string{"last"}) {
		t.Errorf("got %v", got)
	}
}
