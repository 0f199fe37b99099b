package dwarf

import "strings"

// withEntries returns the unit that holds the functions: this one, unless it is the skeleton
// of a split unit. A skeleton whose other half is missing still has lines, and may have a
// summary of the inlined calls.
func (u *unit) withEntries() *unit {
	if !u.root[fieldSplitName].present() {
		return u
	}
	for _, p := range u.packages() {
		if r := p.contribution(u.splitID); r != nil {
			if split := r.splitUnit(u); split != nil {
				return split
			}
		}
	}
	path := strings.Clone(joinPath(u.rootText(fieldCompDir), u.rootText(fieldSplitName)))
	if u.file.Split != nil {
		for candidate := range u.file.Split(path) {
			if split := u.open(candidate).splitUnit(u); split != nil {
				return split
			}
		}
	}
	u.problems.add(missingSplit, path)
	return u
}

// splitUnit finds the other half of a skeleton.
func (r *reader) splitUnit(skeleton *unit) *unit {
	for i := 0; ; i++ {
		u := r.unitNumber(i)
		if u == nil {
			return nil
		}
		if u.load().splitID == skeleton.splitID {
			u.skeleton = skeleton
			return u
		}
	}
}

// A splitPackage is a .dwp file: the sections of many .dwo files joined, with an index.
type splitPackage struct {
	whole          *reader
	rows           map[uint64]uint64 // by unit ID, counted from 0
	columns        map[*stream]uint64
	columnCount    uint64
	index          *stream
	offsets, sizes uint64 // where those two tables start in the index
}

func (r *reader) openPackages() []*splitPackage {
	if r.file.Packages == nil {
		return nil
	}
	var packages []*splitPackage
	for f := range r.file.Packages {
		p := &splitPackage{whole: r.open(f), index: r.stream(f, "cu_index")}
		if p.readIndex() {
			packages = append(packages, p)
		}
	}
	return packages
}

func (p *splitPackage) readIndex() bool {
	const gnuVersion = 2
	c := p.index.from(0)
	version, columnCount, unitCount, slotCount := c.uint(4), c.uint(4), c.uint(4), c.uint(4)
	ids, rows, columns := c.sub(8*slotCount), c.sub(4*slotCount), c.sub(4*columnCount)
	if c.failed {
		return false
	}
	p.columnCount, p.offsets = columnCount, uint64(c.at)
	p.sizes = p.offsets + 4*columnCount*unitCount

	p.rows = map[uint64]uint64{}
	for ids.more() {
		if id, row := ids.uint(8), rows.uint(4); row != 0 {
			p.rows[id] = row - 1
		}
	}
	sections := map[uint64]*stream{1: p.whole.info, 3: p.whole.abbrev, 6: p.whole.strOffsets}
	if version != gnuVersion {
		sections[8] = p.whole.rngLists
	}
	p.columns = map[*stream]uint64{}
	for column := range columnCount {
		if section := sections[columns.uint(4)]; section != nil {
			p.columns[section] = column
		}
	}
	return true
}

// contribution returns a reader of the .dwo file that a unit came from, or nil.
func (p *splitPackage) contribution(id uint64) *reader {
	row, found := p.rows[id]
	if !found {
		return nil
	}
	part := p.whole.sections
	for _, section := range []**stream{&part.info, &part.abbrev, &part.strOffsets, &part.rngLists} {
		var data []byte
		whole := *section
		if column, present := p.columns[whole]; present {
			offset, _ := p.index.item(p.offsets, row*p.columnCount+column, 4)
			size, _ := p.index.item(p.sizes, row*p.columnCount+column, 4)
			c := whole.at(offset, size)
			data = c.take(size)
		}
		*section = newStream(p.whole.ctx, whole.name, Section{Data: data}, whole.bigEndian)
	}
	return p.whole.newReader(p.whole.file, part)
}
