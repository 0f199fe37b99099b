package elf

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"
)

func TestUnwindCoverage(t *testing.T) {
	var expected struct{ UnwindCoverage map[string]map[string]uint64 }
	err := json.Unmarshal(must(os.ReadFile(cases+"unwind-tables/expected.json")), &expected)
	if err != nil || len(expected.UnwindCoverage) == 0 {
		t.Fatal(err)
	}
	for name, want := range expected.UnwindCoverage {
		got := image(source(cases + "unwind-tables/symbols/" + name)).Unwind()
		if got.EHFrame != want["eh_frame"] || got.DebugFrame != want["debug_frame"] || got.ExIdx != want["exidx"] ||
			got.Text < max(got.EHFrame, got.DebugFrame, got.ExIdx) {
			t.Errorf("%s: got %+v, want %v", name, got, want)
		}
	}
}

func TestOnlyTheEntryFunctionStartsAThread(t *testing.T) {
	for _, name := range []string{"firefox", "plugin-container"} {
		path := cases + "unwind-tables/symbols/" + name
		f, start := image(source(path)), symbolNamed(t, path, "_start")
		from := start.Value&^1 - f.Base()
		for _, address := range everyAddress(f) {
			if got := f.StartsThread(address); got != (address-from < start.Size) {
				t.Fatalf("%s: %#x gives %v", name, address, got)
			}
		}
	}
	library := image(source("testdata/dwarf2.so"))
	for _, address := range everyAddress(library) {
		if library.StartsThread(address) {
			t.Fatalf("%#x of a library starts a thread", address)
		}
	}
}

func TestCode(t *testing.T) {
	const path = cases + "nonpie/symbols/firefox"
	f, text := image(source(path)), oracle(t, path).Section(".text")
	if f.Base() != 0x400000 {
		t.Errorf("the base is %#x", f.Base())
	}
	if got := f.Code(text.Addr-f.Base()+3, 1<<40); !bytes.Equal(got, must(text.Data())[3:]) {
		t.Errorf("got %d bytes that are not the rest of .text", len(got))
	}
	debug := image(source(cases + "debuglink/symbols/libxul.so.debug"))
	for _, address := range everyAddress(debug) {
		if debug.Code(address, 1) != nil {
			t.Fatalf("a debug file has code at %#x", address)
		}
	}
}
