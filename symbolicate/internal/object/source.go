package object

import (
	"context"

	"tokay/internal/symbolicate/sources"
)

// SourceRecorder is a File that may know more of a source file than its path.
type SourceRecorder interface {
	// SourceRecord describes the file that a Lookup of the address names with that path.
	SourceRecord(ctx context.Context, address uint64, path string) sources.Record
}

// SlotReader is a File that knows what the loader puts in the slots through which code calls other functions.
type SlotReader interface {
	// Slots describes those of some addresses that are such slots.
	Slots(addresses []uint64) map[uint64]Slot
}

// Slot holds the address of a symbol that the loader finds by name, or else of something in the same file.
type Slot struct {
	Name   string // mangled
	Target uint64 // if there is no Name
}
