package symbolicate

import (
	"bytes"
	"debug/elf"
	"encoding/hex"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"tokay/internal/needtest"
	"tokay/model"
)

// buildIDAfterOwner finds a build ID of the usual 20 bytes without parsing the notes around it.
func buildIDAfterOwner(t *testing.T, notes []byte) string {
	t.Helper()
	_, rest, found := bytes.Cut(notes, []byte("\x14\x00\x00\x00\x03\x00\x00\x00GNU\x00"))
	if !found {
		needtest.Missing(t, "the running kernel shows no build ID")
	}
	return hex.EncodeToString(rest[:20])
}

func wantPassedOver(t *testing.T, r *Result, reason string) {
	t.Helper()
	wantStatus(t, r, Missing, "")
	if !slices.ContainsFunc(r.Candidates, func(c Candidate) bool { return strings.Contains(c.Reason, reason) }) {
		t.Errorf("no reason says %q: %+v", reason, r.Candidates)
	}
}

func TestOwnVDSOIsUsedOnlyForItsBuildID(t *testing.T) {
	needtest.VDSO(t)
	t.Setenv("HOME", t.TempDir())
	var start, end int64
	for line := range strings.Lines(string(must(os.ReadFile("/proc/self/maps")))) {
		if strings.Contains(line, "[vdso]") {
			must(fmt.Sscanf(line, "%x-%x", &start, &end))
		}
	}
	memory := must(os.Open("/proc/self/mem"))
	defer memory.Close()
	image := make([]byte, end-start)
	must(memory.ReadAt(image, start))
	lib := &model.Lib{Name: "linux-vdso.so.1", Path: "linux-vdso.so.1", CodeID: buildIDAfterOwner(t, image)}
	for _, symbol := range must(must(elf.NewFile(bytes.NewReader(image))).DynamicSymbols()) {
		if strings.HasSuffix(symbol.Name, "clock_getres") {
			lib.Addresses = []model.Address{{Value: symbol.Value}}
		}
	}
	r := find(t, lib)
	wantStatus(t, r, Matched, "")
	if !strings.HasSuffix(outerNames(r)[0], "clock_getres") {
		t.Errorf("got %q", outerNames(r))
	}

	lib.CodeID = kernelBuildID
	wantPassedOver(t, find(t, lib), "this machine runs another build")
	wantPassedOver(t, find(t, withoutID(lib)), "records no build ID")
}

func TestRunningKernelIsUsedOnlyForItsBuildID(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	notes, _ := os.ReadFile("/sys/kernel/notes")
	buildID := buildIDAfterOwner(t, notes)
	wantPassedOver(t, find(t, recordedKernel()), "this machine runs another build")
	wantPassedOver(t, find(t, withoutID(recordedKernel())), "records no build ID")

	list := string(must(os.ReadFile("/proc/kallsyms")))
	addressOf := func(name string) (address uint64) {
		before, _, _ := strings.Cut(list, " T "+name+"\n")
		must(fmt.Sscanf(before[strings.LastIndex(before, "\n")+1:], "%x", &address))
		return address
	}
	lib := recordedKernel()
	lib.CodeID = buildID
	lib.Addresses = []model.Address{{Value: addressOf("vfs_read") - addressOf("_text") + 1}}
	r := find(t, lib)
	if addressOf("_text") == 0 && r.File == "" {
		wantStatus(t, r, Mismatch, "addresses are all zero")
		return
	}
	wantStatus(t, r, Matched, "")
	wantEqual(t, outerNames(r), []string{"vfs_read"})
}
