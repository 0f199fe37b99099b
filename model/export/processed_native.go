package export

import (
	"slices"

	"tokay/model"
	"tokay/model/internal/unwindnote"
)

// calledFunc is the row that a function of the dictionary last got, in some library.
type calledFunc struct {
	seen bool
	lib  model.LibID
	row  int32
}

// useDictionary takes the one in the options if it has the profile's names, and otherwise makes one.
func (t *sharedTables) useDictionary() {
	libs := make([]*model.LibNames, len(t.profile.Libs))
	for id := range libs {
		libs[id] = t.symbols.Of(t.profile, model.LibID(id))
	}
	d := t.Dictionary
	entries, ok := d.find(libs)
	if !ok {
		d = NewDictionary(libs)
		entries, _ = d.find(libs)
	}
	t.dictionary = d
	t.entries = entries
	t.calledFuncs = make([]calledFunc, len(d.funcs.rows))
	t.strings = stringTable{known: &d.texts, knownRows: make([]int32, len(d.texts.rows))}
	t.fileSource = once(func(text int32) int32 { return t.source("", d.texts.rows[text]) })
}

func (t *sharedTables) addNativeFrames(frame *model.Frame) {
	location := t.symbols.Locate(t.profile, frame.Lib, frame.Address)
	row := frameRow{recorded: frame, address: location.Address, symbol: model.None}
	setSymbol := func(name int32) {
		row.symbol = t.natives.add(symbolRow{t.lib(frame.Lib), name, location.FuncStart, location.FuncSize})
	}
	if len(location.Calls) == 0 {
		name := t.strings.add(location.Placeholder())
		row.fn = t.funcs.add(funcRow{name: name, resource: t.libResource(frame.Lib), source: model.None})
		if location.HasFunc {
			setSymbol(name)
		}
		t.frames = append(t.frames, row)
		return
	}
	t.hasNames = true
	entry := t.entries[frame.Lib][frame.Address]
	for depth, call := range entry.calls {
		row.fn = t.calledFunc(frame.Lib, call.fn)
		row.line = call.line
		row.depth = int32(depth)
		if depth == 0 && location.HasFunc {
			setSymbol(t.funcName(entry.symbol))
		}
		t.frames = append(t.frames, row)
	}
}

func (t *sharedTables) calledFunc(lib model.LibID, id int32) int32 {
	last := &t.calledFuncs[id]
	if !last.seen || last.lib != lib {
		fn := t.dictionary.funcs.rows[id]
		row := funcRow{
			name: t.funcName(fn.name), resource: t.libResource(lib), source: t.fileSource(fn.file),
			line: fn.line, column: fn.column, definitionStart: fn.start,
		}
		// A line says by itself that the function is defined in the row's own source.
		if fn.line == 0 || fn.definedIn != fn.file {
			row.definitionSource = t.fileSource(fn.definedIn) + 1
		}
		*last = calledFunc{true, lib, t.funcs.add(row)}
	}
	return last.row
}

// stopColumns returns Tokay's own column of the frameTable, if it unwound the profile's stacks.
func (t *sharedTables) stopColumns() []column {
	if t.profile.Meta.StackBytes == 0 {
		return nil
	}
	cells := each(t.frames, func(b []byte, r *frameRow) []byte {
		stop := model.NoStop
		if r.recorded.Func == model.None {
			stop = t.profile.Libs[r.recorded.Lib].Addresses[r.recorded.Address].Stop
		}
		return appendInt(b, int32(stop))
	})
	return []column{{unwindnote.Column, cells}}
}

// definitionColumns returns those of Tokay's own columns of the funcTable that some row needs. The format
// gives a function one source, that of its frames' lines, which need not be the one that defines it.
func definitionColumns(funcs []funcRow) []column {
	var columns []column
	if slices.ContainsFunc(funcs, func(r funcRow) bool { return r.definitionSource != 0 }) {
		cells := each(funcs, func(b []byte, r *funcRow) []byte { return appendIndex(b, r.definitionSource-1) })
		columns = append(columns, column{"definitionSource", cells})
	}
	if slices.ContainsFunc(funcs, func(r funcRow) bool { return r.definitionStart != 0 }) {
		cells := each(funcs, func(b []byte, r *funcRow) []byte { return appendKnown(b, r.definitionStart) })
		columns = append(columns, column{"definitionStart", cells})
	}
	return columns
}

// funcName returns the row of one of the dictionary's texts.
func (t *sharedTables) funcName(text int32) int32 {
	if t.redact.ChangesText() {
		return t.strings.add(t.redact.FuncName(t.dictionary.texts.rows[text]))
	}
	return t.strings.addKnown(text)
}
