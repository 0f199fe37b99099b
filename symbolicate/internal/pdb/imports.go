package pdb

import (
	"strings"
	"sync"

	"tokay/symbolicate/internal/le"
)

// With MSVC's link-time code generation, a module can inline another's function. It then
// refers to a row of its own imports, which gives the ID in that other module's numbering,
// and the other module's exports give the ID in the PDB's.
const importedID = 0x80000000

// imports are the IDs that a module takes from one other.
type imports struct {
	moduleName uint64 // an offset into the table of names
	ids        le.Bytes
}

func readImports(table le.Bytes) (list []imports) {
	for ; len(table) > 0; table = table.From(8 + 4*table.U32(4)) {
		list = append(list, imports{table.U32(0), table.Slice(8, 4*table.U32(4))})
	}
	return list
}

// exports gives, by a module's name in lower case, its map from local IDs to the PDB's.
type exports map[string]func() map[uint64]uint64

func (f *file) readExports() exports {
	all := make(exports, len(f.modules))
	for _, entry := range f.modules {
		all[strings.ToLower(entry.name)] = sync.OnceValue(func() map[uint64]uint64 {
			ids := map[uint64]uint64{}
			for kind, data := range subsections(f.subsectionsOf(entry)) {
				if kind != exportsSection {
					continue
				}
				for row := range data.Rows(8) {
					ids[row.U32(0)] = row.U32(4)
				}
			}
			return ids
		})
	}
	return all
}

// globalID returns an inlinee's ID in the PDB's numbering, or 0 if it has none.
func (m *module) globalID(id uint64) uint64 {
	if id&importedID == 0 {
		return id
	}
	from, row := id>>20&0x7ff, id&0xfffff
	if from >= uint64(len(m.imports)) {
		return 0
	}
	exported := m.file.exports()[strings.ToLower(m.file.name(m.imports[from].moduleName))]
	if exported == nil {
		return 0
	}
	return exported()[m.imports[from].ids.U32(4*row)]
}
