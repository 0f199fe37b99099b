package elf

import (
	"bytes"
	"testing"

	"tokay/symbolicate/internal/object"
)

// Nothing here runs under a guard but Lookup's workers, and so an error from those is a fault too.
func FuzzELF(f *testing.F) {
	for _, path := range append(samples(f), cases+"minidebuginfo/symbols/libxul.so", cases+"exports-only/symbols/libxul.so") {
		f.Add(source(path).Data)
	}
	f.Add(source("../../../internal/app/codeview/testdata/embedded.so").Data)
	f.Add(source("../../testdata/kernel/disk.ko").Data)
	headless := source("testdata/dwarf2.so").Data[:2048]
	clear(headless[40:48])
	f.Add(headless)
	f.Fuzz(func(t *testing.T, data []byte) {
		infos, identifyErr := Identify(bytes.NewReader(data), int64(len(data)))
		opened, err := Open(object.Source{Data: data})
		if err != nil {
			return
		}
		if identifyErr != nil || infos[0] != opened.Info() {
			t.Fatalf("identified as %+v (%v), opened as %+v", infos, identifyErr, opened.Info())
		}
		file := opened.(object.Image)
		var addresses []uint64
		for i, address := range everyAddress(file) {
			if i%16 == 0 {
				addresses = append(addresses, address)
				file.StartsThread(address)
				file.Code(address, 16)
			}
		}
		file.Unwind()
		slots := make([]uint64, 0x1000)
		for i := range slots {
			slots[i] = 8 * uint64(i)
		}
		opened.(object.SlotReader).Slots(slots)
		opened.(object.SourceRecorder).SourceRecord(t.Context(), 0x12f4, "/no-such-folder/total.cpp")
		answer, err := file.Lookup(t.Context(), addresses)
		if err != nil || len(answer.Locations) != len(addresses) {
			t.Fatalf("%d locations for %d addresses: %v", len(answer.Locations), len(addresses), err)
		}
	})
}
