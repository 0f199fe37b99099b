//go:build unix

package symbolicate

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestPipesDevicesAndLoopsCauseNoHang(t *testing.T) {
	elsewhere := folder(t, map[string][]byte{"right": content("vaddr-offset", "libxul.so")})
	dir := folder(t, map[string][]byte{"sub/empty": nil})
	pipe := filepath.Join(dir, "libxul.so")
	must(0, syscall.Mkfifo(pipe, 0o666))
	for link, target := range map[string]string{
		"sub/up": dir, "sub/above": filepath.Dir(dir), "self": "self", "dangling": "nowhere", "sub/libxul.so": os.DevNull,
		"linked": elsewhere, "linked again": elsewhere,
	} {
		must(0, os.Symlink(target, filepath.Join(dir, link)))
	}
	must(0, os.Symlink(dir, filepath.Join(elsewhere, "back")))
	must(0, os.Mkdir(filepath.Join(dir, "locked"), 0))

	lib := library(t, "vaddr-offset", "libxul.so")
	lib.Path, lib.DebugPath = pipe, filepath.Join(dir, "sub/libxul.so")
	r := run1(t, new(Session), Options{Paths: []string{pipe, dir}}, Request{Lib: lib, Fix: Fix{File: pipe}, ProfileDir: pipe})
	wantEqual(t, verdicts(r, byName), map[string]Verdict{"libxul.so": Unreadable, "right": Used})
	wantCaseNames(t, r, "vaddr-offset")
}

func TestPathThatCannotBeFollowedIsMissingNotDamaged(t *testing.T) {
	dir := t.TempDir()
	must(0, os.Symlink("loop", filepath.Join(dir, "loop")))
	must(0, os.Mkdir(filepath.Join(dir, "locked"), 0))
	for _, through := range []string{"loop", "locked", "nul\x00"} {
		lib := library(t, "vaddr-offset", "libxul.so")
		lib.Path = filepath.Join(dir, through, "libxul.so")
		wantStatus(t, find(t, lib), Missing, "No file was found")
	}
}
