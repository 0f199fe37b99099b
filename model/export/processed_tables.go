package export

import (
	"net/url"
	"strconv"

	"tokay/model"
	"tokay/model/internal/rawjson"
)

type (
	resourceRow struct {
		name, lib, host int32
		kind            uint8
	}
	funcRow struct {
		name, resource, source, line, column int32
		isJS, relevantForJS                  bool
		// definitionSource is 1 more than a row of the sources, or 0. See definitionColumns.
		definitionSource int32
		// original is 1 more than a row of the original positions, or 0.
		original        int32
		definitionStart uint64
	}
	symbolRow struct {
		lib, name     int32
		address, size uint64
	}
	frameRow struct {
		recorded                *model.Frame
		address                 uint64
		fn, symbol, line, depth int32
	}
	// frameSpan is the rows that one recorded frame becomes, outermost first.
	frameSpan struct{ first, count int32 }
)

// The kinds of resource.
const (
	resourceLibrary = 1
	resourceAddOn   = 2
	resourceWebHost = 3
	resourceURL     = 5
)

// sharedTables are the tables that all threads of a processed profile share. They hold only
// what is referred to, and each inlined call is a frame and a stack of its own.
type sharedTables struct {
	*job
	strings   stringTable
	sources   set[sourceRow]
	resources set[resourceRow]
	funcs     set[funcRow]
	natives   set[symbolRow]
	frames    []frameRow
	libs      []model.LibID
	originals originalRows
	hasNames  bool
	version   int // of the processed format

	stackFrame, stackPrefix []int32

	// Where the profile's rows went.
	stackRows  []int32
	frameSpans []frameSpan
	libRows    []int32
	funcRows   map[model.FuncID]int32

	knownSources map[model.SourceKey]*model.Source
	dictionary   *Dictionary
	entries      [][]*entry   // by library and address
	calledFuncs  []calledFunc // by the dictionary's function
	fileSource   func(text int32) int32
	libResource  func(model.LibID) int32
}

func newSharedTables(j *job, reached func(model.StackID) bool) *sharedTables {
	p := j.profile
	t := &sharedTables{
		job:       j,
		stackRows: make([]int32, len(p.Stacks.Parent)), frameSpans: make([]frameSpan, len(p.Frames)),
		libRows: make([]int32, len(p.Libs)), funcRows: map[model.FuncID]int32{},
	}
	t.knownSources = indexSources(p)
	t.originals.ofFrame = map[int32]int32{}
	t.libResource = once(t.addLibResource)
	t.useDictionary()
	t.reserve()
	for id := range p.Libs {
		t.libRows[id] = model.None
		if !j.narrowed {
			t.lib(model.LibID(id))
		}
	}
	for id, frame := range p.Stacks.Frame {
		if !reached(model.StackID(id)) {
			continue
		}
		prefix := t.stack(p.Stacks.Parent[id])
		span := t.frame(frame)
		for level := range span.count {
			t.stackFrame = append(t.stackFrame, span.first+level)
			t.stackPrefix = append(t.stackPrefix, prefix)
			prefix = int32(len(t.stackFrame) - 1)
		}
		t.stackRows[id] = prefix
	}
	t.version = t.chooseVersion()
	return t
}

// reserve sizes the tables that hold a row for each address or inlined call.
func (t *sharedTables) reserve() {
	addresses := 0
	frames := len(t.profile.Frames)
	for _, entries := range t.entries {
		for _, entry := range entries {
			if entry != nil {
				addresses++
				frames += len(entry.calls) - 1
			}
		}
	}
	t.frames = make([]frameRow, 0, frames)
	stacks := max(frames, len(t.profile.Stacks.Parent))
	t.stackFrame = make([]int32, 0, stacks)
	t.stackPrefix = make([]int32, 0, stacks)
	t.strings.rows = make([]string, 0, addresses*3/2)
	t.funcs.reserve(addresses)
}

func (t *sharedTables) stack(id model.StackID) int32 {
	if id == model.None {
		return model.None
	}
	return t.stackRows[id]
}

func (t *sharedTables) lib(id model.LibID) int32 {
	if t.libRows[id] == model.None {
		t.libRows[id] = int32(len(t.libs))
		t.libs = append(t.libs, id)
	}
	return t.libRows[id]
}

func (t *sharedTables) frame(id model.FrameID) frameSpan {
	span := &t.frameSpans[id]
	if span.count > 0 {
		return *span
	}
	span.first = int32(len(t.frames))
	if frame := &t.profile.Frames[id]; frame.Lib == model.None {
		t.frames = append(t.frames, frameRow{
			recorded: frame,
			fn:       t.recordedFunc(frame.Func),
			symbol:   model.None,
			line:     frame.Line,
		})
		t.noteOriginalOfFrame(id, span.first)
	} else {
		t.addNativeFrames(frame)
	}
	span.count = int32(len(t.frames)) - span.first
	return *span
}

func (t *sharedTables) recordedFunc(id model.FuncID) int32 {
	if row, ok := t.funcRows[id]; ok {
		return row
	}
	fn := &t.profile.Funcs[id]
	row := funcRow{
		name:          t.strings.add(t.redact.Func(fn.Kind, fn.Name)),
		resource:      model.None,
		source:        t.source(fn.SourceID, fn.File),
		line:          fn.Line,
		column:        fn.Column,
		isJS:          fn.Kind == model.Script,
		relevantForJS: fn.RelevantForJS,
		original:      t.originalOfFunc(id),
	}
	switch {
	case fn.Lib != model.None:
		row.resource = t.libResource(fn.Lib)
		t.hasNames = true
	case row.isJS && fn.File != "":
		row.resource = t.scriptResource(t.redact.File(fn.File))
	}
	t.funcRows[id] = t.funcs.add(row)
	return t.funcRows[id]
}

func (t *sharedTables) addLibResource(id model.LibID) int32 {
	name := t.redact.Lib(t.profile.Libs[id]).Name
	return t.resources.add(resourceRow{
		name: t.strings.add(name),
		kind: resourceLibrary,
		lib:  t.lib(id),
		host: model.None,
	})
}

// scriptResource groups the scripts of a site or an add-on, which the Firefox Profiler collapses as one.
func (t *sharedTables) scriptResource(file string) int32 {
	name := file
	host := ""
	kind := uint8(resourceURL)
	parsed, err := url.Parse(file)
	if err == nil && (parsed.Scheme == "http" || parsed.Scheme == "https" || parsed.Scheme == "moz-extension") {
		name = parsed.Scheme + "://" + parsed.Host
		host = parsed.Host
		kind = resourceWebHost
		for _, extension := range t.profile.Meta.Extensions {
			if extension.BaseURL == name+"/" {
				name = `Extension "` + extension.Name + `" (ID: ` + extension.ID + ")"
				host = extension.ID
				kind = resourceAddOn
			}
		}
	}
	row := resourceRow{name: t.strings.add(name), kind: kind, lib: model.None, host: model.None}
	if host != "" {
		row.host = t.strings.add(host)
	}
	return t.resources.add(row)
}

// each makes a cell of a function of one row.
func each[Row any](rows []Row, encode func(dst []byte, row *Row) []byte) cell {
	return func(dst []byte, row int) []byte { return encode(dst, &rows[row]) }
}

func (t *sharedTables) addTo(d *document) {
	d.add(`{"stringArray":`)
	texts := each(t.strings.rows, func(b []byte, s *string) []byte { return rawjson.AppendString(b, *s) })
	d.arrayByPiece(len(t.strings.rows), textsPerPiece, func() cell { return texts })
	t.addSourcesTo(d)
	resources := t.resources.rows
	funcs := t.funcs.rows
	natives := t.natives.rows
	originalOfFuncs, originalOfFrames := t.originalColumns()
	d.table("resourceTable", len(resources), "",
		column{"name", each(resources, func(b []byte, r *resourceRow) []byte { return appendInt(b, r.name) })},
		column{"type", each(resources, func(b []byte, r *resourceRow) []byte { return appendInt(b, r.kind) })},
		column{"lib", each(resources, func(b []byte, r *resourceRow) []byte { return appendIndex(b, r.lib) })},
		column{"host", each(resources, func(b []byte, r *resourceRow) []byte { return appendIndex(b, r.host) })})
	funcColumns := []column{
		{"name", each(funcs, func(b []byte, r *funcRow) []byte { return appendInt(b, r.name) })},
		{"isJS", each(funcs, func(b []byte, r *funcRow) []byte { return strconv.AppendBool(b, r.isJS) })},
		{"relevantForJS", each(funcs, func(b []byte, r *funcRow) []byte {
			return strconv.AppendBool(b, r.relevantForJS)
		})},
		{"resource", each(funcs, func(b []byte, r *funcRow) []byte { return appendInt(b, r.resource) })},
		{"source", each(funcs, func(b []byte, r *funcRow) []byte { return appendIndex(b, r.source) })},
		{"lineNumber", each(funcs, func(b []byte, r *funcRow) []byte { return appendKnown(b, r.line) })},
		{"columnNumber", each(funcs, func(b []byte, r *funcRow) []byte { return appendKnown(b, r.column) })},
		originalOfFuncs,
	}
	d.table("funcTable", len(funcs), "", append(funcColumns, definitionColumns(funcs)...)...)
	d.table("nativeSymbols", len(natives), "",
		column{"libIndex", each(natives, func(b []byte, r *symbolRow) []byte { return appendInt(b, r.lib) })},
		column{"address", each(natives, func(b []byte, r *symbolRow) []byte {
			return strconv.AppendUint(b, r.address, 10)
		})},
		column{"name", each(natives, func(b []byte, r *symbolRow) []byte { return appendInt(b, r.name) })},
		column{"functionSize", each(natives, func(b []byte, r *symbolRow) []byte { return appendKnown(b, r.size) })})
	frameColumns := []column{
		{"func", each(t.frames, func(b []byte, r *frameRow) []byte { return appendInt(b, r.fn) })},
		{"address", each(t.frames, appendFrameAddress)},
		{"inlineDepth", each(t.frames, func(b []byte, r *frameRow) []byte { return appendInt(b, r.depth) })},
		{"nativeSymbol", each(t.frames, func(b []byte, r *frameRow) []byte { return appendIndex(b, r.symbol) })},
		{"category", each(t.frames, func(b []byte, r *frameRow) []byte {
			return appendIndex(b, r.recorded.Category)
		})},
		{"subcategory", each(t.frames, appendSubcategory)},
		{"innerWindowID", each(t.frames, func(b []byte, r *frameRow) []byte {
			return strconv.AppendUint(b, r.recorded.InnerWindowID, 10)
		})},
		{"line", each(t.frames, func(b []byte, r *frameRow) []byte { return appendKnown(b, r.line) })},
		{"column", each(t.frames, func(b []byte, r *frameRow) []byte {
			return appendKnown(b, r.recorded.Column)
		})},
		originalOfFrames,
	}
	d.table("frameTable", len(t.frames), "", append(frameColumns, t.stopColumns()...)...)
	d.table("stackTable", len(t.stackFrame), "",
		column{"frame", func(b []byte, row int) []byte { return appendInt(b, t.stackFrame[row]) }},
		column{"prefix", func(b []byte, row int) []byte { return appendIndex(b, t.stackPrefix[row]) }})
	d.add("}")
}

func appendFrameAddress(dst []byte, row *frameRow) []byte {
	if row.recorded.Lib == model.None {
		return append(dst, "-1"...)
	}
	return strconv.AppendUint(dst, row.address, 10)
}

func appendSubcategory(dst []byte, row *frameRow) []byte {
	if row.recorded.Category == model.None {
		return append(dst, "null"...)
	}
	return appendInt(dst, max(0, row.recorded.Subcategory))
}
