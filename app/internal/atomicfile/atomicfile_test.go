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

func TestDanglingLinksLeadToTheNewFile(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs the right to make links")
	}
	t.Chdir(t.TempDir())
	// The second link lies in a linked folder, so its ".." is deep and not the working folder.
	err := errors.Join(
		os.MkdirAll("deep/links", 0o700),
		os.MkdirAll("deep/site", 0o700),
		os.Symlink("deep/links", "short"),
		os.Symlink("../site/flame.svg", "deep/links/second"),
		os.Symlink("short/second", "first"),
		Write("first", writing("new", nil)),
	)
	if err != nil {
		t.Fatal(err)
	}
	expectOnly(t, "deep/site/flame.svg", "new")
	if _, err := os.Readlink("first"); err != nil {
		t.Errorf("the link is gone: %v", err)
	}
}

func TestDraftHasNoNameWhereTheSystemAllows(t *testing.T) {
	path := oldFile(t)
	probe, unsupported := createUnnamed(filepath.Dir(path))
	want := 2
	if unsupported == nil {
		probe.Close()
		want = 1
	}
	err := Write(path, func(io.Writer) error {
		entries, err := os.ReadDir(filepath.Dir(path))
		if len(entries) != want {
			t.Errorf("in mid-write the folder holds %v", entries)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
