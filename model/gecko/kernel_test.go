package gecko

import (
	"fmt"
	"strings"
	"testing"
)

func TestFrameBeforeTheKernelIsNoReturnAddress(t *testing.T) {
	// The second frame is interrupted in the first sample, and makes a call in the second.
	const profile = `{"meta":{"preprocessedProfileVersion":49,"categories":[{"name":"User"},{"name":%q}]},
		"libs":[{"name":"app"},{"name":%q}],"threads":[{"pid":1,"tid":1,"stringArray":["0x0"],
		"samples":{"stack":[3,4]},"stackTable":{"prefix":[null,0,1,2,1],"frame":[0,1,2,3,0]},
		"frameTable":{"func":[0,0,1,1],"address":[1,2,3,4],"category":[0,0,1,1]},
		"funcTable":{"name":[0,0],"resource":[0,1]},"resourceTable":{"lib":[0,1],"name":[0,0],"type":[1,1]}}]}`
	for _, test := range []struct{ category, lib, mark string }{
		{"Other", "[kernel.kallsyms]", ""}, {"Other", "ntoskrnl.exe", ""}, {"Other", "ext4.ko.zst", ""},
		{"Kernel", "[xfs]", ""}, {"Other", "kernel32.dll", "^^"}, {"Other", "libsystem_kernel.dylib", "^^"},
	} {
		p := mustRead(t, fmt.Sprintf(profile, test.category, test.lib))
		want := fmt.Sprintf("app+0x1^^;app+0x2%s;%s+0x3^^;%[2]s+0x4 | app+0x1^^;app+0x2^^;app+0x1", test.mark, test.lib)
		equal(t, test.lib, spellStacks(p, p.Threads[0].Samples.Stack), want)
	}
}

func TestSavedPlaceholdersOfOtherToolsAreNoNames(t *testing.T) {
	for _, name := range []string{"<unknown in xul.dll>", "<name omitted>", "sub_180000030"} {
		p := mustRead(t, strings.Replace(fixture(t, "processed-60"), "fun_30", name, 1))
		prints(t, name, leafLocation(p, p.Threads[0].Samples.Stack[1]), "{52 true 48 0 []}")
	}
}
