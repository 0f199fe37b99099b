package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

func writing(text string, result error) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return errors.Join(err, result)
	}
}

func expectOnly(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); string(got) != want {
		t.Errorf("the file holds %q (%v), want %q", got, err, want)
	}
	if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
}

func oldFile(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "out")
	if err := Write(path, writing("old", nil)); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestFailureLeavesTheOldFile(t *testing.T) {
	path := oldFile(t)
	if err := Write(path, writing("new", io.ErrShortWrite)); !errors.Is(err, io.ErrShortWrite) {
		t.Errorf("got %v", err)
	}
	expectOnly(t, path, "old")
}

func TestReadOnlyFileIsNotReplaced(t *testing.T) {
	path := oldFile(t)
	if err := errors.Join(os.Chmod(path, 0o444), Write(path, writing("new", nil))); !errors.Is(err, os.ErrPermission) {
		t.Errorf("got %v", err)
	}
	expectOnly(t, path, "old")
}

// What is on disk in mid-write is what a killed process leaves.
func TestOldFileIsWholeUntilTheEnd(t *testing.T) {
	path := oldFile(t)
	err := Write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, "new")
		if got, _ := os.ReadFile(path); string(got) != "old" {
			t.Errorf("in mid-write the file holds %q", got)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	expectOnly(t, path, "new")
}

func TestSymlinkAndPermissionsStay(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs Unix permissions")
	}
	path, link := oldFile(t), filepath.Join(t.TempDir(), "link")
	if err := errors.Join(os.Chmod(path, 0o640), os.Symlink(path, link), Write(link, writing("new", nil))); err != nil {
		t.Fatal(err)
	}
	expectOnly(t, path, "new")
	if info, _ := os.Stat(path); info.Mode().Perm() != 0o640 {
		t.Errorf("the mode is %v", info.Mode())
	}
}
