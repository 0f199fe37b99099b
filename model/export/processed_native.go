package export

import (
	"tokay/model"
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
	t.dictionary, t.entries, t.calledFuncs = d, entries, make([]calledFunc, len(d.funcs.rows))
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
		row.fn, row.line, row.depth = t.calledFunc(frame.Lib, call.fn), call.line, int32(depth)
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
		row := t.funcs.add(funcRow{name: t.funcName(fn.name), resource: t.libResource(lib), source: t.fileSource(fn.file)})
		*last = calledFunc{true, lib, row}
	}
	return last.row
}

// funcName returns the row of one of the dictionary's texts.
func (t *sharedTables) funcName(text int32) int32 {
	if t.redact.ChangesText() {
		return t.strings.add(t.redact.FuncName(t.dictionary.texts.rows[text]))
	}
	return t.strings.addKnown(text)
}
