// Package match pairs the functions of two builds or recordings. Functions are matched by name and library.
// Those that share a name are told apart by their files and their order there.
//
// It works on lists of functions, and touches no sample and no file.
package match

import (
	"cmp"
	"slices"
	"strings"

	"tokay/model"
	"tokay/model/analysis"
)

// family is what stays the same about a function from one build or recording to the next.
// Several functions can have one family, and are then told apart by their files and positions.
type family struct {
	name, library string
	// isLabel marks a label that ends in a URL, such as "Reflow https://example.org/".
	isLabel bool
}

// Key is what one function has in every recording of one build.
type Key struct {
	family   family
	file     string
	position position
}

// Keys gives functions their keys. It is not safe for concurrent use.
type Keys struct{ files map[string]string }

// Of returns a function's key, which leaves out the port and the query of a URL.
func (k *Keys) Of(fn *analysis.Function) Key {
	key := exactKey(fn)
	file, isKnown := k.files[key.file]
	if !isKnown {
		if k.files == nil {
			k.files = map[string]string{}
		}
		file = hostAndPath(key.file)
		k.files[key.file] = file
	}
	key.file = file
	return key
}

// definition is one function of one side. Copies of a script that a page ran twice share a definition.
type definition struct {
	Key
	// identity is a number that only this definition and its partner have.
	identity int32
}

func (d *definition) pairWith(later *definition) { later.identity = d.identity }

// exactKey takes a URL at the end of a name for the function's file, since a URL changes between runs.
func exactKey(fn *analysis.Function) Key {
	key := Key{
		family:   family{name: fn.Name, library: fn.Library},
		file:     fn.File,
		position: position{int64(fn.Line), int64(fn.Column)},
	}
	if fn.Start != 0 {
		// Without debug information, the order of addresses stands in for that of the source.
		key.position = position{column: int64(fn.Start)}
	}
	lastWord := strings.LastIndexByte(fn.Name, ' ') + 1
	url := fn.Name[lastWord:]
	if fn.Lib != model.None || !strings.Contains(url, "://") {
		return key
	}
	key.family.name = cmp.Or(fn.Name[:lastWord], fileName(url))
	key.family.isLabel = fn.Kind == model.Label
	if key.family.isLabel || key.file == "" {
		key.file = url
	}
	return key
}

// members are the definitions of one family, for each side.
type members [2][]*definition

const before, after = 0, 1

// Side is the functions of one build or recording.
type Side struct {
	// Functions holds those outside the compared samples too, because they show which functions are distinct.
	// A nil entry is passed over.
	Functions []*analysis.Function
	// Sampled holds the indexes of the functions in the compared samples.
	Sampled []int32
}

// Pair numbers the functions of both sides, so that only partners have the same number. Each number is below
// the sum of the sides' lengths.
func Pair(sides [2]Side) (identities [2][]int32) {
	m := &matching{
		families:  make(map[family]*members, len(sides[after].Functions)),
		files:     newFileMatcher(),
		labelURLs: newFileMatcher(),
	}
	m.addDefinitions(before, sides[before].Functions, 0)
	m.addDefinitions(after, sides[after].Functions, int32(len(sides[before].Functions)))
	m.matchFiles(sides)
	m.pairFamilies()
	for side, definitions := range m.definitions {
		identities[side] = make([]int32, len(definitions))
		for i, d := range definitions {
			if d != nil {
				identities[side][i] = d.identity
			}
		}
	}
	return identities
}

// matching is the state of one call of Pair.
type matching struct {
	// definitions has an entry for each entry of a side's Functions.
	definitions [2][]*definition
	families    map[family]*members
	inOrder     []*members // the same families, in an order that is much quicker to walk
	files       *fileMatcher
	labelURLs   *fileMatcher
}

func (m *matching) addDefinitions(side int, functions []*analysis.Function, firstIdentity int32) {
	// One allocation serves all the functions, of which there can be hundreds of thousands.
	stored := make([]definition, len(functions))
	definitions := make([]*definition, len(functions))
	// Most families have one member, so only the further ones are entered here.
	further := map[Key]*definition{}
	for i, fn := range functions {
		if fn == nil {
			continue
		}
		stored[i] = definition{Key: exactKey(fn), identity: firstIdentity + int32(i)}
		d := &stored[i]
		definitions[i] = d
		all := m.membersOf(d.family)
		switch {
		case len(all[side]) == 0:
			all[side] = definitions[i : i+1 : i+1]
		case all[side][0].Key == d.Key:
			definitions[i] = all[side][0]
		case further[d.Key] != nil:
			definitions[i] = further[d.Key]
		default:
			further[d.Key] = d
			all[side] = append(all[side], d)
		}
	}
	m.definitions[side] = definitions
}

func (m *matching) membersOf(family family) *members {
	all := m.families[family]
	if all == nil {
		all = &members{}
		m.families[family] = all
		m.inOrder = append(m.inOrder, all)
	}
	return all
}

// matchFiles begins with the files in the samples, so that two tabs of one recording can be compared
// although the recording holds the scripts of both.
func (m *matching) matchFiles(sides [2]Side) {
	var sampled [2][]*definition
	for side := range sides {
		isSampled := make([]bool, len(m.definitions[side]))
		for _, index := range sides[side].Sampled {
			isSampled[index] = true
		}
		for index, d := range m.definitions[side] {
			if isSampled[index] {
				sampled[side] = append(sampled[side], d)
			}
		}
	}
	files, labelURLs := filesOf(sampled)
	m.files.match(files, pathSpellings)
	m.labelURLs.match(labelURLs, hostSpellings)
	files, _ = filesOf(m.definitions)
	m.files.match(files, allSpellings)
}

func filesOf(definitions [2][]*definition) (files, labelURLs fileSets) {
	files = newFileSets()
	labelURLs = newFileSets()
	for side, list := range definitions {
		for _, d := range list {
			switch {
			case d == nil:
			case d.family.isLabel:
				labelURLs[side][d.file] = true
			default:
				files[side][d.file] = true
			}
		}
	}
	return files, labelURLs
}

// pairFamilies first pairs the functions that are alone in their files. How far those have moved then
// helps to pair the others.
func (m *matching) pairFamilies() {
	var parts []*members
	for _, all := range m.inOrder {
		parts = m.appendByFile(parts, all)
	}
	shifts := map[string]map[position]bool{} // by the earlier side's file, if that has namesakes
	var crowded []*members
	for _, inFile := range parts {
		if !inFile.isOneToOne() {
			crowded = append(crowded, inFile)
			shifts[inFile[before][0].file] = map[position]bool{}
		}
	}
	for _, inFile := range parts {
		if !inFile.isOneToOne() {
			continue
		}
		from := inFile[before][0]
		to := inFile[after][0]
		from.pairWith(to)
		known, isNeeded := shifts[from.file]
		if isNeeded {
			known[to.position.minus(from.position)] = true
		}
	}
	for _, inFile := range crowded {
		inFile.pairByPosition(shifts[inFile[before][0].file])
	}
}

func (list *members) isOneToOne() bool { return len(list[before]) == 1 && len(list[after]) == 1 }

// appendByFile appends the members of a family that lie in matching files. Each part has some on both sides.
func (m *matching) appendByFile(parts []*members, all *members) []*members {
	if len(all[before]) == 0 || len(all[after]) == 0 {
		return parts
	}
	family := all[before][0].family
	// A library's only function of some name may have moved to any other file.
	if family.library != "" && all.isOneToOne() {
		return append(parts, all)
	}
	if all.isOneToOne() && all[before][0].file == all[after][0].file && !family.isLabel {
		return append(parts, all)
	}
	matcher := m.files
	if family.isLabel {
		matcher = m.labelURLs
	}
	byFile := map[fileID]*members{}
	for side, list := range all {
		for _, d := range list {
			id := matcher.ids[side][d.file]
			// A script may have been renamed, but a label with another URL is about another page.
			if id == unmatchedFile && family.isLabel {
				continue
			}
			if byFile[id] == nil {
				byFile[id] = &members{}
			}
			byFile[id][side] = append(byFile[id][side], d)
		}
	}
	for _, part := range byFile {
		if len(part[before]) > 0 && len(part[after]) > 0 {
			parts = append(parts, part)
		}
	}
	return parts
}

func (list *members) pairByPosition(knownShifts map[position]bool) {
	inOneFile := true
	for _, definitions := range list {
		slices.SortFunc(definitions, func(a, b *definition) int { return a.position.compare(b.position) })
		for _, d := range definitions {
			inOneFile = inOneFile && d.file == definitions[0].file
		}
	}
	if inOneFile {
		align(list[before], list[after], knownShifts, alignRounds)
		return
	}
	// Nothing says which file became which, so only a position that one function has on each side counts.
	byPosition := map[position]members{}
	for side, definitions := range list {
		for _, d := range definitions {
			there := byPosition[d.position]
			there[side] = append(there[side], d)
			byPosition[d.position] = there
		}
	}
	for _, there := range byPosition {
		if there.isOneToOne() {
			there[before][0].pairWith(there[after][0])
		}
	}
}
