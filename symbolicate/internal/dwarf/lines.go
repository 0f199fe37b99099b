package dwarf

import (
	"slices"
	"strings"
)

// A position is a place in the source. Its file is a number in the unit's line table.
type position struct {
	file uint64
	line int32
}

// A lineTable is a unit's list of source files, and the program that maps code to lines.
type lineTable struct {
	unit *unit
	encoding
	offset  uint64
	header  []byte
	program cursor

	instructionSize uint64
	lineBase        int8
	lineRange       uint8
	operandCounts   []byte // of the standard opcodes, from 1 on

	folders, files []pathEntry
}

type pathEntry struct {
	name   value
	folder uint64
	joined string // the whole path, once it has been asked for
	// checksumAt is where the file's MD5 lies in the header, or 0. source is its embedded text.
	checksumAt int
	source     value
}

// lineTable returns the unit's table, which is empty if it is absent or damaged.
func (u *unit) lineTable() *lineTable {
	t := &lineTable{unit: u, offset: u.root[fieldLines].number}
	if u.root[fieldLines].present() && !t.readHeader() {
		u.problems.addAt(damagedLines, t.offset)
		return &lineTable{unit: u}
	}
	return t
}

func (t *lineTable) readHeader() bool {
	section := t.unit.line
	c := section.at(t.offset, 12)
	length, offsetSize := c.length()
	c = section.at(uint64(c.at), length)
	c = c.sub(length)
	version := c.uint(2)
	if version < 2 || version > 5 || !section.spend(len(c.data)) {
		return false
	}
	t.encoding = encoding{uint8(version), t.unit.addressSize, offsetSize}
	if version >= 5 {
		c.take(2) // the sizes of addresses and segment selectors
	}
	header := c.sub(c.uint(offsetSize))
	t.header, t.program = header.data, c

	t.instructionSize = uint64(header.byte())
	if version >= 4 {
		header.byte() // operations in each instruction, for VLIW machines
	}
	header.byte() // whether rows start as statements
	t.lineBase, t.lineRange = int8(header.byte()), header.byte()
	t.operandCounts = header.take(uint64(header.byte()) - 1)
	if version >= 5 {
		t.folders = t.readPaths(&header)
		t.files = t.readPaths(&header)
	} else {
		t.folders = t.readOldPaths(&header, false)
		t.files = t.readOldPaths(&header, true)
	}
	return !header.failed && t.lineRange != 0
}

// readPaths reads a list of DWARF 5, which describes its own columns.
func (t *lineTable) readPaths(c *cursor) []pathEntry {
	const (
		columnName       = 1
		columnFolder     = 2
		columnMD5        = 5
		columnLLVMSource = 0x2001
	)
	type column struct {
		meaning uint64
		form    form
	}
	columns := make([]column, c.byte())
	for i := range columns {
		columns[i] = column{c.uleb(), form(c.uleb())}
	}
	count := c.uleb()
	if count > min(uint64(len(c.data)-c.at), maxPaths) {
		c.fail()
		return nil
	}
	paths := make([]pathEntry, count)
	for i := 0; i < len(paths) && !c.failed; i++ {
		for _, column := range columns {
			start := c.at
			v := t.read(c, column.form)
			switch column.meaning {
			case columnName:
				paths[i].name = v
			case columnFolder:
				paths[i].folder = v.number
			case columnMD5:
				if v.form == formData16 {
					paths[i].checksumAt = start
				}
			case columnLLVMSource:
				paths[i].source = v
			}
		}
	}
	return paths
}

// readOldPaths reads a list of DWARF 2 to 4, which is numbered from 1.
func (t *lineTable) readOldPaths(c *cursor, areFiles bool) []pathEntry {
	paths := make([]pathEntry, 1)
	for {
		path := pathEntry{name: value{formString, uint64(c.at)}}
		if len(paths) == maxPaths {
			c.fail()
		}
		if c.text() == "" {
			return paths
		}
		if areFiles {
			path.folder = c.uleb()
			c.uleb() // time
			c.uleb() // size
		}
		paths = append(paths, path)
	}
}

// path returns the whole path of a file, or "" if there is no such file.
func (t *lineTable) path(number uint64) string {
	if number >= uint64(len(t.files)) {
		return ""
	}
	file := &t.files[number]
	if file.joined != "" {
		return file.joined
	}
	path := t.unit.text(file.name, t.header)
	if path == "" {
		return ""
	}
	if file.folder < uint64(len(t.folders)) {
		path = joinPath(t.unit.text(t.folders[file.folder].name, t.header), path)
	}
	if t.version < 5 || file.folder != 0 { // from DWARF 5 on, folder 0 is the compiler's own
		path = joinPath(t.unit.rootText(fieldCompDir), path)
	}
	file.joined = strings.Clone(path)
	return file.joined
}

// joinPath follows the rules of the system that the paths come from, which need not be ours.
func joinPath(folder, path string) string {
	hasDrive := len(path) > 2 && path[1] == ':' && (path[2] == '/' || path[2] == '\\')
	if folder == "" || hasDrive || strings.HasPrefix(path, "/") || strings.HasPrefix(path, `\`) {
		return path
	}
	separator := "/"
	if strings.Contains(folder, `\`) && !strings.Contains(folder, "/") {
		separator = `\`
	}
	return strings.TrimSuffix(folder, separator) + separator + path
}

// The opcodes of a line program that affect addresses, files or lines.
const (
	opExtended       = 0
	opCopy           = 1
	opAdvancePC      = 2
	opAdvanceLine    = 3
	opSetFile        = 4
	opConstAddPC     = 8
	opFixedAdvancePC = 9

	opEndSequence = 1
	opSetAddress  = 2
)

type row struct {
	address uint64
	position
}

// find runs the program and returns the position of each of some ascending addresses.
func (t *lineTable) find(addresses []uint64) []position {
	search := newLineSearch(t.unit, addresses)
	firstSpecial := len(t.operandCounts) + 1
	var advances [256]struct {
		address uint32
		line    int32
	}
	for op := firstSpecial; op < len(advances) && t.lineRange != 0; op++ {
		special := uint8(op - firstSpecial)
		advances[op].address = uint32(special/t.lineRange) * uint32(t.instructionSize)
		advances[op].line = int32(t.lineBase) + int32(special%t.lineRange)
	}

	initial := row{position: position{file: 1, line: 1}}
	c, current := t.program, initial
	for c.more() && search.left > 0 {
		switch op := c.byte(); {
		case int(op) >= firstSpecial:
			current.address += uint64(advances[op].address)
			current.line += advances[op].line
			search.add(current)
		case op == opCopy:
			search.add(current)
		case op == opAdvancePC:
			current.address += c.uleb() * t.instructionSize
		case op == opAdvanceLine:
			current.line += int32(c.sleb())
		case op == opSetFile:
			current.file = c.uleb()
		case op == opConstAddPC:
			current.address += uint64(advances[255].address)
		case op == opFixedAdvancePC:
			current.address += c.uint(2)
		case op == opExtended:
			switch operands := c.sub(c.uleb()); operands.byte() {
			case opEndSequence:
				search.endSequence(current)
				current = initial
			case opSetAddress:
				current.address = operands.uint(uint8(len(operands.data) - 1))
			}
		default:
			for range t.operandCounts[op-1] {
				c.uleb()
			}
		}
	}
	if c.failed {
		t.unit.problems.addAt(damagedLines, t.offset)
	}
	return search.positions
}

// A lineSearch gives each address the last row at or below it, in the first sequence of rows
// that covers it.
type lineSearch struct {
	unit      *unit
	addresses []uint64
	positions []position
	free      freeList
	left      int

	inSequence bool
	previous   position
	next       int    // the index of the address that the sequence reaches next
	goal       uint64 // that address; all ones if there is none, and zero between sequences
}

func newLineSearch(u *unit, addresses []uint64) *lineSearch {
	count := len(addresses)
	return &lineSearch{unit: u, addresses: addresses, positions: make([]position, count), free: newFreeList(count), left: count}
}

func (s *lineSearch) add(r row) {
	if r.address >= s.goal {
		s.reach(r.address)
	}
	s.previous = r.position
}

func (s *lineSearch) reach(address uint64) {
	if !s.inSequence {
		s.inSequence, s.next = true, len(s.addresses)
		if s.unit.isLive(address) {
			s.next, _ = slices.BinarySearch(s.addresses, address)
		}
	}
	s.goal = allOnes(8)
	for s.next = s.free.next(s.next); s.next < len(s.addresses); s.next = s.free.next(s.next) {
		if s.addresses[s.next] >= address {
			s.goal = s.addresses[s.next]
			return
		}
		s.positions[s.next] = s.previous
		s.free.remove(s.next)
		s.left--
	}
}

func (s *lineSearch) endSequence(r row) {
	s.add(r)
	s.inSequence, s.goal = false, 0
}
