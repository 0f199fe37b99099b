package symbolicate

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"tokay/model"
)

const (
	kernelBuildID = "00112233445566778899aabbccddeeff00112233"
	recordedBoot  = 0xffffffff9a200000
	otherBoot     = 0xffffffffb1600000
	kernelSize    = 0x340
	moduleStart   = 0xffffffffc0a00000
)

var kernelNames = []string{"startup_64", "schedule", ""}

// symbolListAt returns /proc/kallsyms as it reads when the kernel lies at an address, or with 0 as it
// reads for a user from whom the addresses are hidden.
func symbolListAt(start uint64) []byte {
	var text []byte
	for _, symbol := range []struct {
		offset uint64
		rest   string
	}{
		{0, "T _text"}, {0, "T startup_64"}, {0x100, "T schedule"}, {kernelSize, "T _etext"},
		{moduleStart - recordedBoot, "t snd_probe\t[snd_pcm]"},
	} {
		address := start + symbol.offset
		if start == 0 {
			address = 0
		}
		text = fmt.Appendf(text, "%016x %s\n", address, symbol.rest)
	}
	return text
}

func recordedKernel() *model.Lib {
	return &model.Lib{
		Name: "[kernel.kallsyms]", Path: "[kernel.kallsyms]", CodeID: kernelBuildID,
		Mappings:  []model.Mapping{{Start: recordedBoot, End: recordedBoot + kernelSize}},
		Addresses: []model.Address{{Value: 8}, {Value: 0x108}, {Value: 0x400}},
	}
}

func TestCopyOfKallsymsNeedsTheRecordedBoot(t *testing.T) {
	sameBoot := folder(t, map[string][]byte{
		"a.txt": symbolListAt(otherBoot), "b.txt": symbolListAt(recordedBoot), "c.txt": symbolListAt(recordedBoot),
	})
	for _, lib := range []*model.Lib{recordedKernel(), withoutID(recordedKernel())} {
		r := find(t, lib, sameBoot)
		wantStatus(t, r, Unverified, "from the same boot")
		wantEqual(t, outerNames(r), kernelNames)
		wantEqual(t, verdicts(r, byName), map[string]Verdict{"a.txt": Contradicted, "b.txt": Used, "c.txt": Spare})
		wantStatus(t, find(t, lib, filepath.Join(sameBoot, "a.txt")), Mismatch, "another boot or build")
	}

	r := fixed(t, recordedKernel(), Fix{File: filepath.Join(sameBoot, "a.txt")})
	wantStatus(t, r, Forced, "chosen by hand")
	wantEqual(t, outerNames(r), kernelNames)

	unmapped := recordedKernel()
	unmapped.Mappings = nil
	wantStatus(t, find(t, unmapped, sameBoot), Mismatch, "does not say where")
}

func TestRoundKernelAddressesAreNoEvidence(t *testing.T) {
	const usualStart = 0xffffffff81000000
	lib := recordedKernel()
	lib.Mappings = []model.Mapping{{Start: usualStart, End: usualStart + 0x1000}}
	list := strings.Replace(string(symbolListAt(usualStart)), "0340 T _etext", "1000 T _etext", 1)
	wantStatus(t, find(t, lib, folder(t, map[string][]byte{"kallsyms": []byte(list)})), Mismatch, "other builds")
}

func TestHiddenKernelAddressesGetAReason(t *testing.T) {
	dir := folder(t, map[string][]byte{"kallsyms": symbolListAt(0)})
	wantStatus(t, find(t, recordedKernel(), dir), Mismatch, "addresses are all zero")
	wantStatus(t, fixed(t, recordedKernel(), Fix{File: filepath.Join(dir, "kallsyms")}), Mismatch, "that root made")
}

func TestKernelModuleIsNamedFromItsOwnSymbols(t *testing.T) {
	dir := folder(t, map[string][]byte{"kallsyms.gz": gzipped(symbolListAt(recordedBoot))})
	for _, name := range []string{"snd-pcm.ko.xz", "[snd_pcm]"} {
		lib := &model.Lib{Name: name, Addresses: []model.Address{{Value: 8}}}
		lib.Mappings = []model.Mapping{{Start: moduleStart, End: moduleStart + 0x4000}}
		wantEqual(t, outerNames(find(t, lib, dir)), []string{"snd_probe"})

		lib.Mappings[0].Start += 0x1000
		wantStatus(t, find(t, lib, dir), Mismatch, "another boot")
		wantEqual(t, outerNames(fixed(t, lib, Fix{File: filepath.Join(dir, "kallsyms.gz")})), []string{"snd_probe"})
	}
}

// perfCacheWith makes a home folder in which perf has saved one file.
func perfCacheWith(t *testing.T, library, buildID, name string, data []byte) {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("perf's cache is made of symbolic links, which Wine 8 does not create")
	}
	home := folder(t, map[string][]byte{filepath.Join(".debug", library, buildID, name): data})
	link := filepath.Join(home, ".debug", ".build-id", buildID[:2], buildID[2:])
	must(0, os.MkdirAll(filepath.Dir(link), 0o777))
	must(0, os.Symlink(filepath.Join("..", "..", library, buildID), link))
	t.Setenv("HOME", home)
	t.Setenv("PERF_BUILDID_DIR", "")
}

func TestPerfsCacheVouchesForAListOfAnyBoot(t *testing.T) {
	perfCacheWith(t, "[kernel.kallsyms]", kernelBuildID, "kallsyms", symbolListAt(otherBoot))
	r := find(t, recordedKernel())
	wantStatus(t, r, Matched, "vmlinux")
	wantEqual(t, outerNames(r), kernelNames)

	// A copy of the cache may be added like any folder.
	copied := os.Getenv("HOME")
	t.Setenv("HOME", t.TempDir())
	wantStatus(t, find(t, recordedKernel()), Missing, "a copy of /proc/kallsyms")
	wantStatus(t, find(t, recordedKernel(), copied), Matched, "")
	otherBuild := recordedKernel()
	otherBuild.CodeID = strings.Repeat("ab", 20)
	wantStatus(t, find(t, otherBuild, copied), Mismatch, "another build")
}

func TestPerfsCacheHoldsTheVDSO(t *testing.T) {
	lib := withName(library(t, "vaddr-offset", "libxul.so"), "[vdso]")
	perfCacheWith(t, "[vdso]", lib.CodeID, "vdso", content("vaddr-offset", "libxul.so"))
	wantCaseNames(t, find(t, lib), "vaddr-offset")
}

// The addresses and IDs of these files are those that testdata/kernel/make.sh prints.
func TestVmlinuxGivesLinesWhereverTheKernelLay(t *testing.T) {
	lib := recordedKernel()
	lib.Addresses = []model.Address{{Value: 1}, {Value: 0x11}}
	list := folder(t, map[string][]byte{"kallsyms": symbolListAt(recordedBoot)})
	r := find(t, lib, list, "testdata/kernel")
	wantStatus(t, r, Matched, "")
	wantEqual(t, outerNames(r), []string{"write_block", "read_block"})
	wantEqual(t, r.Names.Locations[1].Calls[0].Line, 6)

	lib.CodeID = strings.Repeat("ab", 20)
	wantStatus(t, find(t, lib, "testdata/kernel"), Mismatch, "another build")
	wantStatus(t, find(t, lib, "testdata/kernel", list), Unverified, "the same boot")
}

func TestModuleFileNamesOnlyItsTextSection(t *testing.T) {
	lib := &model.Lib{Name: "disk.ko", CodeID: "ffeeddccbbaa99887766554433221100ffeeddcc"}
	lib.Addresses = []model.Address{{Value: 1}, {Value: 0x11}, {Value: 0x20}}
	r := find(t, lib, "testdata/kernel")
	wantStatus(t, r, Matched, "no symbol at 1 of the 3")
	wantEqual(t, outerNames(r), []string{"write_block", "read_block", ""})
}

func TestPerfsCopyOfAFileAtHandIsNotListed(t *testing.T) {
	lib := library(t, "vaddr-offset", "libxul.so")
	perfCacheWith(t, "libxul.so", lib.CodeID, "elf", content("vaddr-offset", "libxul.so"))
	wantEqual(t, verdicts(find(t, lib), byName), map[string]Verdict{"elf": Used})
	wantEqual(t, verdicts(find(t, lib, symbols("vaddr-offset")), byName), map[string]Verdict{"libxul.so": Used})
}

// On arm64, perf counts from _stext, which lies after the start of vmlinux.
func TestKernelAddressesCountFromTheRecordedSymbol(t *testing.T) {
	lib := withName(recordedKernel(), "[kernel.kallsyms]_stext")
	lib.Addresses = []model.Address{{Value: 1}, {Value: 0x11}}
	r := find(t, lib, "testdata/kernel")
	wantStatus(t, r, Matched, "")
	wantEqual(t, outerNames(r), []string{"read_block", "a_rare_case"})
	wantEqual(t, r.Names.Locations[0].Calls[0].Line, 6)
	wantEqual(t, must(r.Code(0, 4)).Bytes, []byte{0x8d, 0x04, 0x7f, 0xc3}) // lea eax, [rdi+2*rdi]; ret

	list := fmt.Appendf(symbolListAt(recordedBoot), "%x T _stext\n", uint64(recordedBoot+0x100))
	lib.Mappings[0].Start += 0x100
	r = find(t, lib, folder(t, map[string][]byte{"kallsyms": list}))
	wantStatus(t, r, Unverified, "the same boot")
	wantEqual(t, outerNames(r), []string{"schedule", "schedule"})
}

func TestKernelFileWithoutTheRecordedSymbolGivesNoNames(t *testing.T) {
	lib := withName(recordedKernel(), "[kernel.kallsyms]_elsewhere")
	lib.Addresses = []model.Address{{Value: 1}}
	breakpad := "MODULE Linux x86_64 33221100554477668899AABBCCDDEEFF0 vmlinux\n" +
		"INFO CODE_ID " + kernelBuildID + "\nPUBLIC 0 0 write_block\nPUBLIC 10 0 read_block\n"
	for _, place := range []string{
		"testdata/kernel",
		folder(t, map[string][]byte{"kallsyms": symbolListAt(recordedBoot)}),
		folder(t, map[string][]byte{"vmlinux.sym": []byte(breakpad)}),
	} {
		wantStatus(t, find(t, lib, place), Mismatch, "does not say where _elsewhere lies")
	}
}
