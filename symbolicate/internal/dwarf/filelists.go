package dwarf

import "sync"

// fileLists reads the lists of source files of the units that entries elsewhere refer to.
// With link-time optimisation or dwz, many jobs need the list of one unit.
type fileLists struct {
	lock   sync.Mutex
	tables map[fileListKey]*lineTable
}

// fileListKey is equal for units that share a list, as the parts that dwz splits off a unit do.
type fileListKey struct {
	offset  value
	compDir string
}

// path returns the whole path of one of a unit's files, or "" if there is no such file.
func (f *fileLists) path(u *unit, number uint64) string {
	key := fileListKey{u.root[fieldLines], u.rootText(fieldCompDir)}
	f.lock.Lock()
	defer f.lock.Unlock()
	if f.tables == nil {
		f.tables = map[fileListKey]*lineTable{}
	}
	if f.tables[key] == nil {
		f.tables[key] = u.lineTable()
	}
	return f.tables[key].path(number)
}
