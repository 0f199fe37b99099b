package sourcepath

import (
	"path/filepath"
	"slices"
	"testing"
)

func TestNoSpellingOfAShareIsLookedAt(t *testing.T) {
	for _, recorded := range []string{
		`\\host\share\a.c`, "//host/share/a.c", `\??\UNC\host\share\a.c`,
		"file:////host/share/a.c", `file:///\host\share\a.c`, "file:///%5Chost/share/a.c",
		"file:///%3F%3F/UNC/host/share/a.c",
	} {
		if paths := Local(recorded, nil); len(paths) > 0 {
			t.Errorf("%s would be read from %q", recorded, paths)
		}
	}
	own := filepath.Join(t.TempDir(), "a.c")
	if paths := Local(own, nil); !slices.Equal(paths, []string{own}) {
		t.Errorf("%s would be read from %q", own, paths)
	}
}
