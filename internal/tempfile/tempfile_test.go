//go:build unix

package tempfile

import (
	"os"
	"path/filepath"
	"testing"
)

func TestFileHasNoNameUntilItIsSaved(t *testing.T) {
	for _, create := range []func(string) (*os.File, error){Create, createUnlinked} {
		dir := t.TempDir()
		file, err := create(dir)
		if err != nil {
			t.Fatal(err)
		}
		defer file.Close()
		if _, err := file.WriteString("content"); err != nil {
			t.Fatal(err)
		}
		if entries, _ := os.ReadDir(dir); len(entries) > 0 {
			t.Errorf("the folder holds %v", entries)
		}
		path := filepath.Join(dir, "saved")
		if err := SaveAs(file, path); err != nil {
			t.Fatal(err)
		}
		if saved, err := os.ReadFile(path); string(saved) != "content" {
			t.Errorf("saved %q, %v", saved, err)
		}
	}
}
