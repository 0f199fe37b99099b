package pdb

import (
	"cmp"
	"iter"
	"slices"

	"tokay/model"
	"tokay/symbolicate/internal/le"
	"tokay/symbolicate/internal/names"
	"tokay/symbolicate/internal/pe"
)

// The kinds of symbol record.
const (
	symThunk        = 0x1102
	symLocalProc    = 0x110f
	symGlobalProc   = 0x1110
	symCompile2     = 0x1116
	symSplitCode    = 0x1132
	symCompile3     = 0x113c
	symLocalProcID  = 0x1146
	symGlobalProcID = 0x1147
	symInlineSite   = 0x114d
	symInlineEnd    = 0x114e
	symInlineSite2  = 0x115d
)

const languageCPP = 1

// module is what the linker kept of one object file.
type module struct {
	file     *file
	symbols  le.Bytes
	sections le.Bytes // of lines, files and inlinees
	isCPP    bool     // only C++ needs parameters to tell functions apart

	files        le.Bytes
	imports      []imports
	inlinees     map[uint64]position
	fileNames    map[uint64]string
	inlineeCalls map[uint64]model.Call
	parameters   map[uint64]string // by signature
}

// record is a symbol or a type.
type record struct {
	kind uint64
	body le.Bytes
}

// eachRecord yields records, each with the offset of the one behind it.
func eachRecord(data le.Bytes) iter.Seq2[record, uint64] {
	return func(yield func(record, uint64) bool) {
		for at := uint64(0); data.U16(at) >= 2; {
			r := recordAt(data, at)
			at += 2 + data.U16(at)
			if !yield(r, at) {
				return
			}
		}
	}
}

// recordAt reads a record whose length is at least that of its kind.
func recordAt(data le.Bytes, at uint64) record {
	return record{data.U16(at + 2), data.Slice(at+4, data.U16(at)-2)}
}

// symbolsAt is the size of the signature with which a module's stream starts.
const symbolsAt = 4

func (f *file) readModule(number int) *module {
	m := &module{file: f, fileNames: map[uint64]string{}, inlineeCalls: map[uint64]model.Call{}}
	m.parameters = map[uint64]string{}
	if number >= 0 && number < len(f.modules) {
		entry := f.modules[number]
		m.symbols = f.stream(entry.stream).read(symbolsAt, max(entry.symbolBytes, symbolsAt)-symbolsAt)
		m.sections = f.subsectionsOf(entry)
	}
	return m
}

func (f *file) subsectionsOf(entry moduleEntry) le.Bytes {
	return f.stream(entry.stream).read(entry.symbolBytes+entry.oldLineBytes, entry.lineBytes)
}

// function is a procedure, a thunk, or a part of a procedure that was moved away from it.
type function struct {
	extent
	named  record   // the procedure or thunk
	nested le.Bytes // the records inside it
	call   model.Call
	isPart bool
}

// isLocal reports whether only the function's own module can see it, so that its name may repeat.
func (f *function) isLocal() bool {
	return f.named.kind == symLocalProc || f.named.kind == symLocalProcID
}

// functions lists the module's functions by their start. Of those folded into one, the first is kept.
func (m *module) functions() (list []*function) {
	procedures := map[sectionOffset]record{}
	var last *function
	var lastAt uint64
	for r, next := range eachRecord(m.symbols) {
		f := function{named: r}
		switch b := r.body; r.kind {
		case symCompile2, symCompile3:
			m.isCPP = b.U8(0) == languageCPP
			continue
		case symLocalProc, symGlobalProc, symLocalProcID, symGlobalProcID:
			f.extent = extentOf(b.U16(32), b.U32(28), b.U32(12))
			if _, folded := procedures[f.start]; !folded {
				procedures[f.start] = r
			}
		case symThunk:
			f.extent = extentOf(b.U16(16), b.U32(12), b.U16(18))
		case symSplitCode:
			f.extent = extentOf(b.U16(24), b.U32(16), b.U32(8))
			f.isPart = true
			f.named = procedures[newSectionOffset(b.U16(26), b.U32(20))]
		default:
			continue
		}
		// A function's records end with the next function, whatever it claims.
		if last != nil {
			last.nested = last.nested.Slice(0, next-lastAt)
		}
		f.nested = m.symbols.From(next)
		last = new(f)
		lastAt = next
		if f.named.body != nil && f.end > f.start {
			list = append(list, last)
		}
	}
	slices.SortStableFunc(list, func(a, b *function) int { return cmp.Compare(a.start, b.start) })
	return slices.CompactFunc(list, func(a, b *function) bool { return a.start == b.start })
}

// resolve finds the function, the line and the inlined calls of each query.
func (m *module) resolve(list queries) {
	var open []*function // innermost last: assemblers nest procedures
	rest := m.functions()
	var ended sectionOffset
	byFunction := map[*function]queries{}
	for _, q := range list {
		for ; len(rest) > 0 && rest[0].start <= q.at; rest = rest[1:] {
			open = append(open, rest[0])
		}
		for ; len(open) > 0 && !open[len(open)-1].holds(q.at); open = open[:len(open)-1] {
			ended = max(ended, open[len(open)-1].end)
		}
		q.limits.start = max(q.limits.start, ended)
		if len(open) > 0 {
			q.function = open[len(open)-1]
			byFunction[q.function] = append(byFunction[q.function], q)
		}
	}
	m.readSections(list)
	for f, inside := range byFunction {
		f.call = m.functionCall(f.named)
		m.findInlinedCalls(f, inside)
	}
}

func (m *module) functionCall(r record) model.Call {
	const thunkNameAt, procedureNameAt, procedureTypeAt = 21, 35, 24
	if r.kind == symThunk {
		return m.file.linkerCall(r.body.Text(thunkNameAt))
	}
	signature := r.body.U32(procedureTypeAt)
	if r.kind == symLocalProcID || r.kind == symGlobalProcID {
		_, signature = m.file.types.function(signature)
	}
	return m.call(r.body.Text(procedureNameAt), signature)
}

// calls spells out a query that has a function.
func (m *module) calls(q *query) []model.Call {
	calls := make([]model.Call, 0, 1+len(q.inlined))
	add := func(call model.Call, at, first position) {
		// The line is left out, because the first line of a procedure's code need not be the
		// one that the table of inlinees gives for the same function.
		if first.line != 0 {
			call.Defined.File = m.fileName(first.file)
		}
		if at.line != 0 {
			call.File = m.fileName(at.file)
			call.Line = at.line
		}
		calls = append(calls, call)
	}
	outer := q.function.call
	if q.function.isPart {
		q.firstLine = position{} // a part may begin with code from another file
	} else if q.firstLine.line == 0 && q.function.isLocal() {
		outer.Defined.Start, _, _ = m.file.layout.function(q.function.extent)
	}
	add(outer, q.line, q.firstLine)
	for _, inlined := range q.inlined {
		if call := m.inlineeCall(inlined.site.inlinee); call.Name != "" {
			add(call, inlined.position, m.inlinees[inlined.site.inlinee])
		}
	}
	return calls
}

func (m *module) inlineeCall(id uint64) model.Call {
	call, known := m.inlineeCalls[id]
	if !known {
		call = m.call(m.file.types.function(m.globalID(id)))
		m.inlineeCalls[id] = call
	}
	return call
}

// call names a function in the same way whether it was inlined or not.
func (m *module) call(raw string, signature uint64) model.Call {
	name := names.Display(raw)
	if m.isCPP && raw != "" && !names.Mangled(raw) {
		name += m.parametersOf(signature)
	}
	return model.Call{Name: name, RawName: raw}
}

func (m *module) parametersOf(signature uint64) string {
	text, known := m.parameters[signature]
	if !known {
		text = m.file.types.parameters(signature)
		m.parameters[signature] = text
	}
	return text
}

// linkerCall names a public symbol or a thunk, which is spelled as the linker saw it.
func (f *file) linkerCall(raw string) model.Call {
	return model.Call{Name: names.Display(pe.Undecorate(raw, f.info.Arch)), RawName: raw}
}
