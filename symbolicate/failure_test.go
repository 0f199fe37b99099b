package symbolicate

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"tokay/internal/crash"
	"tokay/symbolicate/internal/object"
)

// searchAfterFailure puts a library's file in the cache, lets fail break it, and searches again.
func searchAfterFailure(t *testing.T, fail func(*search)) (result *Result, cached string) {
	t.Helper()
	lib := library(t, "dwarf5", "libxul.so")
	inCache := filepath.Join("symbols-v1", strings.ToLower(lib.ID), "libxul.so")
	dir := folder(t, map[string][]byte{inCache: content("dwarf5", "libxul.so")})
	j := newJob(t.Context(), new(Session).newRun(Options{CacheDir: dir}, []Request{{Lib: lib}}), []int{0})
	defer j.close()
	fail(must(j.settle(0)))
	return must(j.work(nil))[0].result(), filepath.Join(dir, inCache)
}

func TestBugInAReaderIsNotBlamedOnTheFile(t *testing.T) {
	r, cached := searchAfterFailure(t, func(s *search) {
		s.inspect(s.files[0], func(object.Image, []resolvedAddress) { panic("a bug") })
	})
	wantStatus(t, r, Mismatch, "internal error in Tokay: a bug. The file is not at fault")
	if found := crash.Find(r.InternalError); found == nil || !strings.Contains(found.Stack, "failure_test.go") {
		t.Errorf("got %v, want the panic with its stack", r.InternalError)
	}
	if _, err := os.Stat(cached); err != nil {
		t.Error(err)
	}
}

func TestOnlyADamagedDownloadIsDeleted(t *testing.T) {
	for _, failure := range []error{
		syscall.ENOMEM, syscall.EMFILE, syscall.EACCES, object.ErrChanged, object.Damage{Cause: os.ErrInvalid},
	} {
		r, cached := searchAfterFailure(t, func(s *search) { s.job.markBroken(s.files[0].source, failure) })
		_, err := os.Stat(cached)
		if deleted := err != nil; deleted != object.IsDamage(failure) {
			t.Errorf("%v: the file was deleted: %v", failure, deleted)
		}
		wantEqual(t, verdicts(r, byName), map[string]Verdict{"libxul.so": Unreadable})
		wantEqual(t, r.InternalError, nil)
	}
}

func TestPanicOfAWorkerIsTheErrorOfTheRun(t *testing.T) {
	requests := []Request{{Lib: library(t, "dwarf5", "libxul.so")}}
	err := new(Session).Run(t.Context(), Options{CacheDir: t.TempDir()}, requests, nil, func(int, *Result) { panic("a bug") })
	if crash.Find(err) == nil {
		t.Errorf("got %v", err)
	}
}
