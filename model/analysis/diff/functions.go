package diff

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

// definition is one function of one side. Copies of a script that a page ran twice share a definition.
type definition struct {
	family   family
	file     string
	position position
	// partner is the earlier side's definition, if this one is of the later side and has been paired.
	partner *definition
}

func (d *definition) pairWith(later *definition) { later.partner = d }

// identity returns a value that only this definition and its partner have.
func (d *definition) identity() *definition { return cmp.Or(d.partner, d) }

// definitionOf takes a URL at the end of a name for the function's file, since a URL changes between runs.
func definitionOf(fn *analysis.Function) definition {
	d := definition{
		family:   family{name: fn.Name, library: fn.Library},
		file:     fn.File,
		position: position{int64(fn.Line), int64(fn.Column)},
	}
	if fn.Start != 0 {
		// Without debug information, the order of addresses stands in for that of the source.
		d.position = position{column: int64(fn.Start)}
	}
	lastWord := strings.LastIndexByte(fn.Name, ' ') + 1
	url := fn.Name[lastWord:]
	if fn.Lib != model.None || !strings.Contains(url, "://") {
		return d
	}
	d.family.name = cmp.Or(fn.Name[:lastWord], fileName(url))
	d.family.isLabel = fn.Kind == model.Label
	if d.family.isLabel || d.file == "" {
		d.file = url
	}
	return d
}

// members are the definitions of one family, for each side.
type members [2][]*definition

// matching pairs the functions of two sides. It looks at the functions outside the views too,
// because they show which functions are distinct.
type matching struct {
	// definitions holds each side's definitions by FuncID. It has nil for an unnamed function that is folded.
	definitions [2][]*definition
	families    map[family]*members
	inOrder     []*members // the same families, in an order that is much quicker to walk
	files       *fileMatcher
	labelURLs   *fileMatcher
}

func pairFunctions(sides *[2]side) *matching {
	m := &matching{
		families:  make(map[family]*members, sides[after].view.Functions().Len()),
		files:     newFileMatcher(),
		labelURLs: newFileMatcher(),
	}
	for i := range sides {
		m.addDefinitions(i, sides[i].view.Functions())
	}
	m.matchFiles(sides)
	m.pairFamilies()
	return m
}

func (m *matching) addDefinitions(side int, functions *analysis.Functions) {
	m.definitions[side] = make([]*definition, functions.Len())
	// Most families have one member, so only the further ones are entered here.
	further := map[definition]*definition{}
	for id := range analysis.FuncID(functions.Len()) {
		if functions.Folded(id) != id {
			continue
		}
		d := new(definitionOf(functions.At(id)))
		all := m.families[d.family]
		if all == nil {
			all = &members{}
			m.families[d.family] = all
			m.inOrder = append(m.inOrder, all)
		}
		switch {
		case len(all[side]) == 0:
			all[side] = append(all[side], d)
		case *all[side][0] == *d:
			d = all[side][0]
		case further[*d] != nil:
			d = further[*d]
		default:
			further[*d] = d
			all[side] = append(all[side], d)
		}
		m.definitions[side][id] = d
	}
}

// matchFiles begins with the files in the views, so that two tabs of one recording can be compared
// although the recording holds the scripts of both.
func (m *matching) matchFiles(sides *[2]side) {
	var inViews, all [2][]*definition
	for i := range sides {
		all[i] = m.definitions[i]
		for _, fn := range sides[i].list {
			inViews[i] = append(inViews[i], m.definitions[i][fn.Func])
		}
	}
	files, labelURLs := filesOf(inViews)
	m.files.match(files, pathSpellings)
	m.labelURLs.match(labelURLs, hostSpellings)
	files, _ = filesOf(all)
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
	shifts := map[string]map[position]bool{} // by the earlier side's file
	var crowded []*members
	for _, all := range m.inOrder {
		for _, inFile := range m.splitByFile(all) {
			if !inFile.isOneToOne() {
				crowded = append(crowded, inFile)
				continue
			}
			from := inFile[before][0]
			to := inFile[after][0]
			from.pairWith(to)
			if shifts[from.file] == nil {
				shifts[from.file] = map[position]bool{}
			}
			shifts[from.file][to.position.minus(from.position)] = true
		}
	}
	for _, inFile := range crowded {
		inFile.pairByPosition(shifts[inFile[before][0].file])
	}
}

func (list *members) isOneToOne() bool { return len(list[before]) == 1 && len(list[after]) == 1 }

// splitByFile returns the members of a family that lie in matching files. Each part has some on both sides.
func (m *matching) splitByFile(all *members) []*members {
	if len(all[before]) == 0 || len(all[after]) == 0 {
		return nil
	}
	family := all[before][0].family
	// A library's only function of some name may have moved to any other file.
	if family.library != "" && all.isOneToOne() {
		return []*members{all}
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
	var parts []*members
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

// identityOf returns a value that only a side's function and its partner have. All unnamed functions
// of a library have the same.
func (m *matching) identityOf(side int, functions *analysis.Functions, id analysis.FuncID) *definition {
	return m.definitions[side][functions.Folded(id)].identity()
}
