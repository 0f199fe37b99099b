package pe

import (
	"bytes"
	"testing"

	"tokay/symbolicate/internal/object"
	"tokay/symbolicate/internal/sample"
)

var format = sample.Format{Identify: Identify, Open: Open}

func load(t *testing.T, data []byte) object.Image {
	t.Helper()
	return format.Load(t, object.Source{Data: data}).(object.Image)
}

// The figures in this file are those of llvm-readobj.
func TestIdentify(t *testing.T) {
	want := object.Info{
		Format: object.PE, Arch: "x86_64", ID: "8F8294797EE259904C4C44205044422E1", CodeID: "12345678a000",
		Detail: object.DebugInfo, HasCode: true, DebugFile: `C:\src\windows-x86_64.pdb`,
	}
	if got := load(t, sample.Read(t, "windows-x86_64.exe")).Info(); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got := load(t, sample.Read(t, "windows-arm64.dll")).Info(); got.ID != "" || got.Detail != object.Exports || got.Arch != "arm64" {
		t.Errorf("got %+v", got)
	}
	if _, err := Open(object.Source{Data: sample.Read(t, "windows-x86.dll")[:400]}); err == nil {
		t.Error("opened a file that ends in its headers")
	}
}

func TestDWARF(t *testing.T) {
	for _, build := range []string{"windows-x86", "windows-x86_64", "windows-arm64"} {
		t.Run(build, func(t *testing.T) { sample.AgreesWithLLVM(t, load(t, sample.Read(t, build+".exe")), build) })
	}
}

func TestCOFFSymbols(t *testing.T) {
	data := bytes.ReplaceAll(sample.Read(t, "windows-x86.exe"), []byte(".debug_info"), []byte(".other_info"))
	sample.Expect(t, load(t, data), map[uint64]string{
		0x1000: "geometry::Path::length(void) const", 0x1160: "plain", 0x1180: "unexported", 0x11a0: "standard", 0x11c0: "fast",
	})
}

func TestExportsEndWithTheirFunctions(t *testing.T) {
	sample.Expect(t, load(t, sample.Read(t, "windows-x86_64.dll")), map[uint64]string{
		0x10a5: "geometry::Path::length(void) const", 0x10a6: "0x10a6", 0x10b0: "0x10b0",
		0x11a0: "plain", 0x11a1: "0x11a1", 0x11b8: "leaf", 0x11c8: "fun_11c0", 0x2000: "0x2000",
	})
	sample.Expect(t, load(t, sample.Read(t, "windows-arm64.dll")), map[uint64]string{
		0x109b: "geometry::Path::length(void) const", 0x109c: "0x109c", 0x1134: "leaf", 0x113c: "fun_1138",
	})
	x86 := load(t, sample.Read(t, "windows-x86.dll"))
	sample.Expect(t, x86, map[uint64]string{0x1160: "plain", 0x11a0: "standard", 0x11c0: "fast", 0x11ee: "0x11ee"})
	if len(sample.Lookup(t, x86, 0x1180).Problems) != 1 {
		t.Error("no warning that 32-bit exports have no known end")
	}
}

func TestChainedEntriesBelongToTheirFunction(t *testing.T) {
	plain := sample.Fields(0x1190, 0x11a1, 0x2108)
	data := sample.Read(t, "windows-x86_64.dll")
	f := load(t, data).(*file)
	// The unwind data of the unexported function now continues that of plain.
	copy(f.at(0x2110, 16), sample.Fields(4<<3|1, plain))
	sample.Expect(t, f, map[uint64]string{0x11a1: "0x11a1", 0x11c8: "plain"})
}

func TestImage(t *testing.T) {
	for name, want := range map[string]object.Unwind{
		"windows-x86_64.dll": {Text: 0x244, PData: 0xa6 + 0x44 + 0x11 + 0x1f + 0x14 + 0x11 + 0x24},
		"windows-arm64.dll":  {Text: 0x1cc, PData: 156 + 72 + 20 + 44 + 32 + 20 + 52},
		"windows-x86.dll":    {Text: 0x1ef},
	} {
		if got := load(t, sample.Read(t, name)).Unwind(); got != want {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
	program, library := load(t, sample.Read(t, "windows-x86_64.exe")), load(t, sample.Read(t, "windows-x86_64.dll"))
	if !program.StartsThread(0x1230) || program.StartsThread(0x1200) || library.StartsThread(0x1230) {
		t.Error("only a program's entry function starts a thread")
	}
	if code := program.Code(0x1243, 16); !bytes.Equal(code, []byte{0xc3}) || program.Code(0x2000, 1) != nil {
		t.Errorf("the code ends in % x, want a return", code)
	}
	if program.Base() != 0x400000 {
		t.Errorf("the base is %#x", program.Base())
	}
}

func TestUndecorate(t *testing.T) {
	for _, c := range []struct{ name, arch, want string }{
		{"_f", "x86", "f"}, {"_f@8", "x86", "f"}, {"@f@8", "x86", "f"}, {"f@@16", "x86_64", "f"},
		{"__f", "x86", "_f"}, {"_f", "x86_64", "_f"}, {"__ZN1a1bEv@4", "x86", "_ZN1a1bEv"}, {"_ZN1a1bEv@4", "x86", "_ZN1a1bEv"},
		{"_f2", "x86", "f2"}, {"_", "x86", "_"}, {"@8", "x86", "@8"}, {"?f@@9", "x86", "?f@@9"},
	} {
		if got := Undecorate(c.name, c.arch); got != c.want {
			t.Errorf("%s on %s is %q, want %q", c.name, c.arch, got, c.want)
		}
	}
}

func FuzzPE(f *testing.F) {
	format.Fuzz(f, nil, sample.Read(f, "windows-x86_64.dll"), sample.Read(f, "windows-arm64.dll"), sample.Read(f, "windows-x86.exe"))
}
