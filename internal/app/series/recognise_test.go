package series

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestTheNamesOfTwoFoldersOutrankTheirDates(t *testing.T) {
	// A copy or an unpacked zip has lost its dates, so here the later side always looks older.
	for _, c := range []struct {
		first, second string
		namesTell     bool
	}{
		{"Before", "after", true},
		{"runs-old", "runs-new", true},
		{"old", "fix", true},
		{"main", "new_2", true},
		{"golden", "newsletter", false},
	} {
		root := t.TempDir()
		first := filepath.Join(root, c.first)
		second := filepath.Join(root, c.second)
		for age, folder := range []string{first, second} {
			date := time.Date(2020-age, 1, 1, 0, 0, 0, 0, time.UTC)
			if err := os.Mkdir(folder, 0o700); err != nil {
				t.Fatal(err)
			}
			if err := os.Chtimes(folder, date, date); err != nil {
				t.Fatal(err)
			}
		}
		if comesAfter(second, first) != c.namesTell || comesAfter(first, second) == c.namesTell {
			t.Errorf("%s and %s are in the wrong order", c.first, c.second)
		}
	}
}
