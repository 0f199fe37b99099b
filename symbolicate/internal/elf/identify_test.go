package elf

import (
	"bytes"
	"debug/elf"
	"encoding/hex"
	"encoding/json"
	"hash/crc32"
	"io"
	"os"
	"strings"
	"testing"

	"tokay/symbolicate/internal/object"
)

func identify(data []byte) object.Info {
	return must(Identify(bytes.NewReader(data), int64(len(data))))[0]
}

func TestIDsAreThoseThatGeckoRecorded(t *testing.T) {
	for name, detail := range map[string]object.Detail{
		"dwarf5": object.DebugInfo, "no-build-id": object.DebugInfo,
		"exports-only": object.Exports, "minidebuginfo": object.SymbolTable,
	} {
		var profile struct {
			Libs []struct{ Name, BreakpadID string }
		}
		if err := json.Unmarshal(must(os.ReadFile(cases+name+"/profile.json")), &profile); err != nil || len(profile.Libs) == 0 {
			t.Fatal(name, err)
		}
		for _, lib := range profile.Libs {
			s := source(cases + name + "/symbols/" + lib.Name)
			got := identify(s.Data)
			if got.ID != lib.BreakpadID || got.Detail != detail || !got.HasCode || got != image(s).Info() {
				t.Errorf("%s: got %+v, want ID %s and detail %d", name, got, lib.BreakpadID, detail)
			}
		}
	}
}

func TestShortBigEndianIDIsPaddedAndNotSwapped(t *testing.T) {
	const path = "testdata/mips-be.so"
	id := hex.EncodeToString(must(oracle(t, path).Section(".note.gnu.build-id").Data())[16:])
	got := identify(source(path).Data)
	if len(id) != 16 || got.CodeID != id || got.ID != strings.ToUpper(id)+strings.Repeat("0", 17) {
		t.Errorf("got %+v for build ID %s", got, id)
	}
}

func TestArchitectures(t *testing.T) {
	for name, want := range map[string]string{
		"dwarf2": "x86_64", "x86": "x86", "thumb": "arm", "arm64": "arm64",
		"riscv": "riscv64", "mips-be": "mips", "ppc64-be": "ppc64",
	} {
		if got := identify(source("testdata/" + name + ".so").Data).Arch; got != want {
			t.Errorf("%s is %s, want %s", name, got, want)
		}
	}
}

func TestOSABIIsIgnored(t *testing.T) {
	data := source("testdata/thumb.so").Data
	want := identify(data)
	data[elf.EI_OSABI], data[elf.EI_ABIVERSION] = 0xfe, 0xfe
	if got := image(object.Source{Data: data}).Info(); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestDebugLink(t *testing.T) {
	const symbols = cases + "debuglink/symbols/"
	binary, debug := identify(source(symbols+"libxul.so").Data), source(symbols+"libxul.so.debug").Data
	if binary.DebugFile != "libxul.so.debug" || binary.DebugCRC != crc32.ChecksumIEEE(debug) {
		t.Errorf("got %+v", binary)
	}
	if got := identify(debug); got.HasCode || got.ID != binary.ID || got.Detail != object.DebugInfo {
		t.Errorf("got %+v", got)
	}
}

type countingReader struct {
	io.ReaderAt
	reads, bytes int
}

func (c *countingReader) ReadAt(into []byte, offset int64) (int, error) {
	c.reads, c.bytes = c.reads+1, c.bytes+len(into)
	return c.ReaderAt.ReadAt(into, offset)
}

func TestIdentifyReadsLittle(t *testing.T) {
	for _, path := range samples(t) {
		data := source(path).Data
		r := &countingReader{ReaderAt: bytes.NewReader(data)}
		if must(Identify(r, int64(len(data)))); r.reads > 2 || r.bytes > 6<<10 {
			t.Errorf("%s: %d reads of %d bytes", path, r.reads, r.bytes)
		}
	}
}

func TestRefusals(t *testing.T) {
	whole := source("testdata/x86.so").Data
	for want, data := range map[string][]byte{
		"not an ELF file": []byte("#!/bin/sh\necho hello\n"),
		"cut short":       whole[:len(whole)-1],
		"damaged":         append([]byte("\x7fELF\x07"), whole[5:]...),
		"not a linked":    source("testdata/type-units.so-back.dwo").Data,
	} {
		if _, err := Open(object.Source{Data: data}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
