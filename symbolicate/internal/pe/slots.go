package pe

import (
	"cmp"
	"slices"
	"sort"

	"tokay/symbolicate/internal/object"
)

const (
	importDirectory = 1
	// maxImportName is the longest name that Microsoft's compiler writes.
	maxImportName = 4096
)

// importTable is where the slots for one library start, and the list of the functions that they get.
type importTable struct{ slots, names uint64 }

// Slots describes entries of the import address table of a 64-bit binary.
func (f *file) Slots(addresses []uint64) map[uint64]object.Slot {
	const (
		entrySize = 8
		hintSize  = 2
		// A larger entry imports by number, and has no name.
		lastNameAddress = 1<<31 - 1
		slotDirectory   = 12
	)
	tables := f.importTables()
	start, size := f.directory(slotDirectory)
	slots := map[uint64]object.Slot{}
	for _, address := range addresses {
		at := sort.Search(len(tables), func(i int) bool { return tables[i].slots > address }) - 1
		if at < 0 || address-start >= size {
			continue
		}
		entry := f.at(tables[at].names+address-tables[at].slots, entrySize).U64(0)
		if entry != 0 && entry <= lastNameAddress {
			slots[address] = object.Slot{Name: f.at(entry+hintSize, maxImportName).Text(0)}
		}
	}
	return slots
}

// importTables lists the tables by the address of their slots.
func (f *file) importTables() []importTable {
	const descriptorSize = 20
	var tables []importTable
	for descriptor := range f.at(f.directory(importDirectory)).Rows(descriptorSize) {
		slots := descriptor.U32(16)
		if slots == 0 {
			break
		}
		// Without a list of its own, a table's slots name their functions until the loader fills them.
		tables = append(tables, importTable{slots: slots, names: cmp.Or(descriptor.U32(0), slots)})
	}
	slices.SortFunc(tables, func(a, b importTable) int { return cmp.Compare(a.slots, b.slots) })
	return tables
}
