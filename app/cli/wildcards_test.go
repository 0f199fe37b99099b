package cli

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestWildcardsMatchAsOnWindows(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"runs [1]/a.json", "runs [1]/Ö.JSON", "runs [1]/a.txt", "runs 1/b.json"} {
		err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, nil, 0o600))
		if err != nil {
			t.Fatal(err)
		}
	}
	for pattern, want := range map[string]string{
		"runs [1]/*.json":    "runs [1]/a.json,runs [1]/Ö.JSON",
		"runs [1]/ö.js?n":    "runs [1]/Ö.JSON",
		"./R*/B.json":        "runs 1/b.json",
		"runs [1]/none.json": "runs [1]/none.json",
		"-":                  "-",
	} {
		got, err := matchingPaths([]string{filepath.FromSlash(pattern)})
		if err != nil || !slices.Equal(got, strings.Split(filepath.FromSlash(want), ",")) {
			t.Errorf("%s gives %q (%v), want %s", pattern, got, err, want)
		}
	}
	_, err := matchingPaths([]string{"*.gz"})
	if err == nil || err.Error() != "*.gz: no file matches" {
		t.Errorf("got %v", err)
	}
}
