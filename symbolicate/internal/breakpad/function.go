package breakpad

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"sort"
	"strings"

	"tokay/internal/placeholder"
	"tokay/model"
	"tokay/symbolicate/internal/names"
)

// maxInlineDepth is far beyond what compilers produce.
const maxInlineDepth = 1024

// position is a line record, or one range of an INLINE record, which has an origin too.
type position struct {
	span
	line         int32
	file, origin uint64
}

// body holds those records of one FUNC that cover an asked address.
type body struct {
	asked   []*model.Location
	lines   []position
	inlines [][]position // by depth
	damaged int

	// The function's first line record, and the first call that is inlined into it.
	entryLine, entryCall position
}

// describe fills in a group's locations, and returns how many damaged records it met.
func (x *index) describe(g group) (damaged int) {
	r := recordAt(x.text, g.offset)
	r.symbol()
	name := r.text()
	if placeholder.IsSection(name) {
		return 0
	}
	for _, location := range g.locations {
		location.HasFunc = true
		location.FuncStart = g.start
		location.FuncSize = g.end - g.start
	}
	if placeholder.Is(name, g.start) {
		return 0
	}
	b := body{asked: g.locations}
	var records []byte
	if g.end > g.start {
		_, records, _ = bytes.Cut(x.text[g.offset:], []byte{'\n'})
		b.read(records)
		b.sort()
	}
	outer := call(name)
	outer.Defined = x.definition(outer, g.start, &b, records)
	for _, location := range g.locations {
		location.Calls = x.chain(outer, &b, location.Address)
	}
	return b.damaged
}

// copySuffix is what the dumpers' demanglers leave of a clone suffix or of Rust's hash.
var copySuffix = regexp.MustCompile(`( \[clone \.[\w.]+\]| \(\.[\w.]+\)|::h[0-9a-f]{16})+$`)

func call(raw string) model.Call {
	const hashLength = len("::h") + 16
	name := raw
	if strings.Contains(raw, ".") || strings.HasPrefix(raw[max(len(raw)-hashLength, 0):], "::h") {
		name = copySuffix.ReplaceAllString(raw, "")
	}
	return model.Call{Name: names.Display(name), RawName: raw}
}

// read goes up to the next FUNC, since other kinds of record may come between a function's own.
func (b *body) read(records []byte) {
	for line := range bytes.Lines(records) {
		r := record{rest: line}
		switch first := line[0]; {
		case first == 'F' && r.eat("FUNC"):
			return
		case first == 'F' && r.eat("FILE"):
		case digits[first] < 16:
			b.readLine(&r)
		case r.eat("INLINE"):
			b.readInline(&r)
		}
		if r.bad {
			b.damaged++
		}
	}
}

func (b *body) readLine(r *record) {
	p := position{span: r.span()}
	isWanted := !r.bad && b.wanted(p.span)
	isEntry := !r.bad && b.entryLine.line == 0
	if !isWanted && !isEntry {
		return
	}
	p.line = r.lineNumber()
	p.file = r.decimal()
	if isEntry && !r.bad {
		b.entryLine = p
	}
	if isWanted && !r.bad {
		b.lines = append(b.lines, p)
	}
}

func (b *body) readInline(r *record) {
	depth := r.decimal()
	p := position{line: r.lineNumber(), file: r.decimal(), origin: r.decimal()}
	r.bad = r.bad || depth >= maxInlineDepth
	for len(r.rest) > 0 && !r.bad {
		p.span = r.span()
		if depth == 0 && !r.bad && p.line != 0 && (b.entryCall.line == 0 || p.start < b.entryCall.start) {
			b.entryCall = p
		}
		if r.bad || !b.wanted(p.span) {
			continue
		}
		for uint64(len(b.inlines)) <= depth {
			b.inlines = append(b.inlines, nil)
		}
		b.inlines[depth] = append(b.inlines[depth], p)
	}
}

func (b *body) wanted(s span) bool {
	if s.end <= b.asked[0].Address || s.start > b.asked[len(b.asked)-1].Address {
		return false
	}
	i := sort.Search(len(b.asked), func(i int) bool { return b.asked[i].Address >= s.start })
	return s.holds(b.asked[i].Address)
}

func (b *body) sort() {
	byStart := func(a, b position) int { return cmp.Compare(a.start, b.start) }
	slices.SortStableFunc(b.lines, byStart)
	for _, level := range b.inlines {
		slices.SortStableFunc(level, byStart)
	}
}

func find(list []position, address uint64) (position, bool) {
	i := sort.Search(len(list), func(i int) bool { return list[i].start > address })
	if i == 0 {
		return position{}, false
	}
	return list[i-1], list[i-1].holds(address)
}

// chain returns the function and the calls inlined at an address.
func (x *index) chain(outer model.Call, b *body, address uint64) []model.Call {
	calls := []model.Call{outer}
	setPosition := func(p position) {
		last := &calls[len(calls)-1]
		last.File = x.lookUp(x.files, p.file)
		last.Line = p.line
		// An INLINE_ORIGIN has no file, but an inlined function's code lies in the file that defines it.
		if len(calls) > 1 && p.line != 0 && canDefine(last.File) {
			last.Defined.File = last.File
		}
	}
	// A position belongs to the level above it. An inlined call with no name, or whose
	// record is lost, is left out together with the position inside it.
	shown := 0 // the depth whose records lie in the last call
	for depth, level := range b.inlines {
		site, found := find(level, address)
		if !found {
			continue
		}
		if depth == shown {
			setPosition(site)
		}
		shown = -1
		if name := x.lookUp(x.origins, site.origin); !placeholder.Is(name, site.start) {
			calls = append(calls, call(name))
			shown = depth + 1
		}
	}
	if line, found := find(b.lines, address); found && shown >= 0 {
		setPosition(line)
	}
	return calls
}
