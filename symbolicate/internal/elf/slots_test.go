package elf

import (
	"maps"
	"testing"

	"tokay/symbolicate/internal/object"
)

// The addresses are those that testdata/slots/make.sh prints.
func TestSlotsNameOnlyPointers(t *testing.T) {
	const path = "testdata/slots/slots.so"
	const ofOwn, ofImported, ofThreadVariable = 0x24c8, 0x24d0, 0x24d8
	got := image(source(path)).(object.SlotReader).Slots([]uint64{ofOwn, ofImported, ofThreadVariable})
	want := map[uint64]object.Slot{
		ofOwn:      {Target: symbolNamed(t, path, "own").Value},
		ofImported: {Name: "imported"},
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %x, want %x", got, want)
	}
}
