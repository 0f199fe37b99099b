package dwarf

import "sync"

// A field is one of the few attributes that are read.
type field uint8

const (
	fieldIgnored field = iota
	fieldName
	fieldLinkageName
	fieldOrigin
	fieldSpecification
	fieldLowPC
	fieldHighPC
	fieldRanges
	fieldCallFile
	fieldCallLine
	fieldDeclFile
	fieldDeclLine
	fieldDeclColumn
	fieldSibling
	fieldObjectPointer
	fieldLines
	fieldCompDir
	fieldLanguage
	fieldStrOffsetsBase
	fieldAddrBase
	fieldRngListsBase
	fieldSplitName
	fieldSplitID
	fieldSplitRangesBase
	fieldCount
)

var fieldOfAttribute = [...]field{
	0x03: fieldName, 0x10: fieldLines, 0x11: fieldLowPC, 0x12: fieldHighPC, 0x13: fieldLanguage,
	0x1b: fieldCompDir, 0x31: fieldOrigin, 0x47: fieldSpecification, 0x55: fieldRanges, 0x58: fieldCallFile,
	0x59: fieldCallLine, 0x6e: fieldLinkageName, 0x72: fieldStrOffsetsBase, 0x73: fieldAddrBase,
	0x74: fieldRngListsBase, 0x76: fieldSplitName,
	0x01: fieldSibling, 0x39: fieldDeclColumn, 0x3a: fieldDeclFile, 0x3b: fieldDeclLine, 0x64: fieldObjectPointer,
	// The extensions that came before DWARF 4 and 5 had these.
	0x2007: fieldLinkageName, 0x2130: fieldSplitName, 0x2131: fieldSplitID,
	0x2132: fieldSplitRangesBase, 0x2133: fieldAddrBase,
}

// An entry holds the fields of one debugging information entry.
type entry [fieldCount]value

// A role is what an entry means to the search for an address.
type role uint8

const (
	roleNone     role = iota
	roleFunction      // a function that has code
	roleInlined       // an inlined call that has code
)

const (
	tagClass             = 0x02
	tagStructure         = 0x13
	tagUnion             = 0x17
	tagInlinedSubroutine = 0x1d
	tagSubprogram        = 0x2e
	tagNamespace         = 0x39
)

// An abbrev is the layout that a group of entries share.
type abbrev struct {
	// An entry is skipped by passing over fixedSize bytes and then taking each step.
	fixedSize   uint16
	tag         uint16
	role        role
	hasChildren bool
	steps       []step
	attributes  []attribute
}

// A step skips one attribute of variable size and the fixed ones after it.
type step struct {
	form      form
	fixedSize uint16
	size      uint8
}

type attribute struct {
	form     form
	field    field
	size     uint8
	constant uint32 // of formImplicitConst
}

type abbrevKey struct {
	offset uint64
	encoding
}

type abbrevTable struct {
	dense   []abbrev // by code, as compilers count them up from 1
	sparse  map[uint64]*abbrev
	hasCode bool
}

func (t *abbrevTable) find(code uint64) *abbrev {
	if code-1 < uint64(len(t.dense)) {
		return &t.dense[code-1]
	}
	return t.sparse[code]
}

// abbrevCache reads each table of a section once.
type abbrevCache struct {
	lock   sync.Mutex
	tables map[abbrevKey]*abbrevTable
	count  int // of the layouts in all of them
	store  abbrevStore
}

// table returns a table up to its end or its first damaged layout.
func (cache *abbrevCache) table(section *stream, key abbrevKey) *abbrevTable {
	cache.lock.Lock()
	defer cache.lock.Unlock()
	if known := cache.tables[key]; known != nil {
		return known
	}
	table := &abbrevTable{}
	cache.tables[key] = table
	c := section.from(key.offset)
	for ; c.more() && cache.count < maxAbbrevs; cache.count++ {
		start := c.at
		code := c.uleb()
		if code == 0 {
			break
		}
		a := cache.store.read(&c, key.encoding)
		if c.failed || !section.spend(c.at-start) {
			break
		}
		table.hasCode = table.hasCode || a.role == roleFunction
		if code == uint64(len(table.dense))+1 {
			table.dense = append(table.dense, a)
			continue
		}
		if table.sparse == nil {
			table.sparse = map[uint64]*abbrev{}
		}
		table.sparse[code] = new(a)
	}
	return table
}

// An abbrevStore lets layouts share a few allocations.
type abbrevStore struct {
	attributes []attribute
	steps      []step
}

// spare returns an empty slice with room for any layout, after a used one if it can.
func spare[T any](used []T) []T {
	if cap(used)-len(used) < maxAttributes {
		return make([]T, 0, 8*maxAttributes)
	}
	return used[len(used):]
}

func (s *abbrevStore) read(c *cursor, e encoding) abbrev {
	tag := c.uleb()
	a := abbrev{tag: uint16(tag), hasChildren: c.byte() != 0}
	attributes := spare(s.attributes)
	steps := spare(s.steps)
	hasCode := false
	for {
		name := c.uleb()
		f := form(c.uleb())
		if name == 0 && f == 0 {
			break
		}
		if len(attributes) == maxAttributes {
			c.fail()
			break
		}
		next := attribute{form: f, size: e.size(f)}
		if name < uint64(len(fieldOfAttribute)) {
			next.field = fieldOfAttribute[name]
		}
		if f == formImplicitConst {
			next.constant = uint32(c.sleb())
		}
		hasCode = hasCode || next.field == fieldHighPC || next.field == fieldRanges
		attributes = append(attributes, next)
		switch {
		case next.size >= sizeLEB:
			steps = append(steps, step{form: f, size: next.size})
		case len(steps) > 0:
			steps[len(steps)-1].fixedSize += uint16(next.size)
		default:
			a.fixedSize += uint16(next.size)
		}
	}
	s.attributes, s.steps = attributes, steps
	a.attributes, a.steps = attributes, steps
	if hasCode && tag == tagSubprogram {
		a.role = roleFunction
	} else if hasCode && tag == tagInlinedSubroutine {
		a.role = roleInlined
	}
	return a
}

// read decodes the entry at a cursor, which is past the entry's code.
func (a *abbrev) read(c *cursor, e encoding, into *entry) {
	*into = entry{}
	for _, attribute := range a.attributes {
		switch {
		case attribute.form == formImplicitConst:
			into[attribute.field] = value{attribute.form, uint64(attribute.constant)}
		case attribute.size <= 8:
			into[attribute.field] = value{attribute.form, c.uint(attribute.size)}
		default:
			into[attribute.field] = e.read(c, attribute.form)
		}
	}
}
