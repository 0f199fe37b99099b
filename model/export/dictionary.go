package export

import (
	"cmp"
	"unsafe"

	"tokay/model"
)

// A Dictionary numbers the names that symbol files gave. C++ names run to kilobytes, so
// telling them apart is most of the work of a Processed export; the exports of a batch share
// one Dictionary and do that once. It never changes.
type Dictionary struct {
	texts   set[string]
	funcs   set[knownFunc]
	entries map[chainKey]*entry
}

// knownFunc is a function together with the file of some of its code.
type knownFunc struct {
	name, file, definedIn int32 // indexes into Dictionary.texts
	// The rest of its model.Definition.
	line, column int32
	start        uint64
}

// entry is the Calls of a Location, in numbers.
type entry struct {
	symbol int32 // the enclosing function's raw name, in Dictionary.texts
	calls  []knownCall
}

type knownCall struct{ fn, line int32 }

// chainKey knows the Calls of a Location by where they lie, so it holds for a copy of the Location.
type chainKey struct {
	first  *model.Call
	length int
}

func keyOf(calls []model.Call) chainKey { return chainKey{&calls[0], len(calls)} }

// stringIdentity knows a string by where its bytes lie. The copies of an inlined function's name mostly
// share their bytes, and this is quicker to hash than the text.
type stringIdentity struct {
	start  *byte
	length int
}

// NewDictionary numbers the names of some libraries, any of which may be nil.
func NewDictionary(libs []*model.LibNames) *Dictionary {
	d := &Dictionary{entries: map[chainKey]*entry{}}
	addresses := 0
	for _, names := range libs {
		addresses += len(locationsOf(names))
	}
	// A growing map would hash every name again.
	d.texts.reserve(addresses * 3 / 2)
	numberOf := once(func(id stringIdentity) int32 { return d.texts.add(unsafe.String(id.start, id.length)) })
	number := func(text string) int32 { return numberOf(stringIdentity{unsafe.StringData(text), len(text)}) }
	for _, names := range libs {
		for _, location := range locationsOf(names) {
			d.add(location.Calls, number)
		}
	}
	return d
}

func locationsOf(names *model.LibNames) []model.Location {
	if names == nil {
		return nil
	}
	return names.Locations
}

func (d *Dictionary) add(calls []model.Call, number func(string) int32) {
	if len(calls) == 0 || d.entries[keyOf(calls)] != nil {
		return
	}
	e := &entry{symbol: number(cmp.Or(calls[0].RawName, calls[0].Name)), calls: make([]knownCall, len(calls))}
	for depth, call := range calls {
		fn := knownFunc{
			name: number(call.Name), file: number(call.File), definedIn: number(call.Defined.File),
			line: call.Defined.Line, column: call.Defined.Column, start: call.Defined.Start,
		}
		e.calls[depth] = knownCall{d.funcs.add(fn), call.Line}
	}
	d.entries[keyOf(calls)] = e
}

// find returns the entry for each address of each library, which is nil for one that has
// no name. It reports false if the Dictionary was made from other names.
func (d *Dictionary) find(libs []*model.LibNames) ([][]*entry, bool) {
	if d == nil {
		return nil, false
	}
	entries := make([][]*entry, len(libs))
	for id, names := range libs {
		entries[id] = make([]*entry, len(locationsOf(names)))
		for address, location := range locationsOf(names) {
			if len(location.Calls) == 0 {
				continue
			}
			entries[id][address] = d.entries[keyOf(location.Calls)]
			if entries[id][address] == nil {
				return nil, false
			}
		}
	}
	return entries, true
}

// stringTable numbers an export's strings in the order of their first use.
type stringTable struct {
	set[string] // whose index has only the strings that the dictionary lacks
	known       *set[string]
	knownRows   []int32 // 1 more than the row of each known string, or 0 until it is used
}

func (s *stringTable) add(text string) int32 {
	if id, ok := s.known.index[text]; ok {
		return s.addKnown(id)
	}
	return s.set.add(text)
}

func (s *stringTable) addKnown(id int32) int32 {
	if s.knownRows[id] == 0 {
		s.rows = append(s.rows, s.known.rows[id])
		s.knownRows[id] = int32(len(s.rows))
	}
	return s.knownRows[id] - 1
}
