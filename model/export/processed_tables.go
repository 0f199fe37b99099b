package export

import (
	"cmp"
	"net/url"
	"strconv"
	"unsafe"

	"tokay/model"
	"tokay/model/internal/rawjson"
)

type (
	sourceRow struct {
		id       string
		filename int32
	}
	resourceRow struct {
		name, lib, host int32
		kind            uint8
	}
	funcRow struct {
		name, resource, source, line, column int32
		isJS, relevantForJS                  bool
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
	strings   set[string]
	sources   set[sourceRow]
	resources set[resourceRow]
	funcs     set[funcRow]
	natives   set[symbolRow]
	frames    []frameRow
	libs      []model.LibID
	hasNames  bool

	stackFrame, stackPrefix []int32

	// Where the profile's rows went.
	stackRows  []int32
	frameSpans []frameSpan
	libRows    []int32
	funcRows   map[model.FuncID]int32
	callRows   map[callKey]int32
}

// callKey knows a name by where its bytes lie, since hashing a C++ name of kilobytes at each
// inlined call is slow. Equal names that lie apart still meet in the sets.
type callKey struct {
	lib        model.LibID
	name       *byte
	nameLength int
	file       string
}

func newSharedTables(j *job, reached func(model.StackID) bool) *sharedTables {
	p := j.profile
	addresses, calls := j.countCalls()
	t := &sharedTables{
		job:        j,
		frames:     make([]frameRow, 0, len(p.Frames)+calls),
		stackFrame: make([]int32, 0, len(p.Stacks.Parent)), stackPrefix: make([]int32, 0, len(p.Stacks.Parent)),
		stackRows: make([]int32, len(p.Stacks.Parent)), frameSpans: make([]frameSpan, len(p.Frames)),
		libRows: make([]int32, len(p.Libs)), funcRows: map[model.FuncID]int32{}, callRows: make(map[callKey]int32, addresses),
	}
	// A growing map would hash every name again.
	t.strings.reserve(addresses * 3 / 2)
	t.funcs.reserve(addresses)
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
		prefix, span := t.stack(p.Stacks.Parent[id]), t.frame(frame)
		for level := range span.count {
			t.stackFrame, t.stackPrefix = append(t.stackFrame, span.first+level), append(t.stackPrefix, prefix)
			prefix = int32(len(t.stackFrame) - 1)
		}
		t.stackRows[id] = prefix
	}
	return t
}

// countCalls sizes the tables that hold a row for each address or inlined call.
func (j *job) countCalls() (addresses, calls int) {
	for id := range model.LibID(len(j.profile.Libs)) {
		addresses += len(j.profile.Libs[id].Addresses)
		if names := j.symbols.Of(j.profile, id); names != nil {
			for i := range names.Locations {
				calls += len(names.Locations[i].Calls)
			}
		}
	}
	return addresses, calls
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
		t.frames = append(t.frames, frameRow{recorded: frame, fn: t.recordedFunc(frame.Func), symbol: model.None, line: frame.Line})
	} else {
		t.addNativeFrames(frame)
	}
	span.count = int32(len(t.frames)) - span.first
	return *span
}

func (t *sharedTables) addNativeFrames(frame *model.Frame) {
	location := t.symbols.Locate(t.profile, frame.Lib, frame.Address)
	t.hasNames = t.hasNames || len(location.Calls) > 0
	calls := location.Calls
	if len(calls) == 0 {
		calls = []model.Call{{Name: location.Placeholder()}}
	}
	row := frameRow{recorded: frame, address: location.Address, symbol: model.None}
	for depth, call := range calls {
		row.fn, row.line, row.depth = t.calledFunc(frame.Lib, call), call.Line, int32(depth)
		if depth == 0 && location.HasFunc {
			name := t.strings.add(t.redact.FuncName(cmp.Or(call.RawName, call.Name)))
			row.symbol = t.natives.add(symbolRow{t.lib(frame.Lib), name, location.FuncStart, location.FuncSize})
		}
		t.frames = append(t.frames, row)
	}
}

func (t *sharedTables) calledFunc(lib model.LibID, call model.Call) int32 {
	key := callKey{lib, unsafe.StringData(call.Name), len(call.Name), call.File}
	row, ok := t.callRows[key]
	if !ok {
		row = t.funcs.add(funcRow{name: t.strings.add(t.redact.FuncName(call.Name)), resource: t.libResource(lib), source: t.source("", call.File)})
		t.callRows[key] = row
	}
	return row
}

func (t *sharedTables) recordedFunc(id model.FuncID) int32 {
	if row, ok := t.funcRows[id]; ok {
		return row
	}
	fn := &t.profile.Funcs[id]
	row := funcRow{
		name: t.strings.add(t.redact.Func(fn.Kind, fn.Name)), resource: model.None, source: t.source(fn.SourceID, fn.File),
		line: fn.Line, column: fn.Column, isJS: fn.Kind == model.Script, relevantForJS: fn.RelevantForJS,
	}
	switch {
	case fn.Lib != model.None:
		row.resource, t.hasNames = t.libResource(fn.Lib), true
	case row.isJS && fn.File != "":
		row.resource = t.scriptResource(t.redact.File(fn.File))
	}
	t.funcRows[id] = t.funcs.add(row)
	return t.funcRows[id]
}

func (t *sharedTables) source(id, file string) int32 {
	if file == "" {
		return model.None
	}
	return t.sources.add(sourceRow{t.redact.Text(id), t.strings.add(t.redact.File(file))})
}

func (t *sharedTables) libResource(id model.LibID) int32 {
	name := t.redact.Lib(t.profile.Libs[id]).Name
	return t.resources.add(resourceRow{name: t.strings.add(name), kind: resourceLibrary, lib: t.lib(id), host: model.None})
}

// scriptResource groups the scripts of a site or an add-on, which the Firefox Profiler collapses as one.
func (t *sharedTables) scriptResource(file string) int32 {
	name, host, kind := file, "", uint8(resourceURL)
	if parsed, err := url.Parse(file); err == nil && (parsed.Scheme == "http" || parsed.Scheme == "https" || parsed.Scheme == "moz-extension") {
		name, host, kind = parsed.Scheme+"://"+parsed.Host, parsed.Host, resourceWebHost
		for _, extension := range t.profile.Meta.Extensions {
			if extension.BaseURL == name+"/" {
				name, host, kind = `Extension "`+extension.Name+`" (ID: `+extension.ID+")", extension.ID, resourceAddOn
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
	d.array(len(t.strings.rows), each(t.strings.rows, func(b []byte, s *string) []byte { return rawjson.AppendString(b, *s) }))
	sources, resources, funcs, natives := t.sources.rows, t.resources.rows, t.funcs.rows, t.natives.rows
	d.table("sources", len(sources), "",
		column{"id", each(sources, appendSourceID)},
		column{"filename", each(sources, func(b []byte, r *sourceRow) []byte { return appendInt(b, r.filename) })})
	d.table("resourceTable", len(resources), "",
		column{"name", each(resources, func(b []byte, r *resourceRow) []byte { return appendInt(b, r.name) })},
		column{"type", each(resources, func(b []byte, r *resourceRow) []byte { return appendInt(b, r.kind) })},
		column{"lib", each(resources, func(b []byte, r *resourceRow) []byte { return appendIndex(b, r.lib) })},
		column{"host", each(resources, func(b []byte, r *resourceRow) []byte { return appendIndex(b, r.host) })})
	d.table("funcTable", len(funcs), "",
		column{"name", each(funcs, func(b []byte, r *funcRow) []byte { return appendInt(b, r.name) })},
		column{"isJS", each(funcs, func(b []byte, r *funcRow) []byte { return strconv.AppendBool(b, r.isJS) })},
		column{"relevantForJS", each(funcs, func(b []byte, r *funcRow) []byte { return strconv.AppendBool(b, r.relevantForJS) })},
		column{"resource", each(funcs, func(b []byte, r *funcRow) []byte { return appendInt(b, r.resource) })},
		column{"source", each(funcs, func(b []byte, r *funcRow) []byte { return appendIndex(b, r.source) })},
		column{"lineNumber", each(funcs, func(b []byte, r *funcRow) []byte { return appendKnown(b, r.line) })},
		column{"columnNumber", each(funcs, func(b []byte, r *funcRow) []byte { return appendKnown(b, r.column) })})
	d.table("nativeSymbols", len(natives), "",
		column{"libIndex", each(natives, func(b []byte, r *symbolRow) []byte { return appendInt(b, r.lib) })},
		column{"address", each(natives, func(b []byte, r *symbolRow) []byte { return strconv.AppendUint(b, r.address, 10) })},
		column{"name", each(natives, func(b []byte, r *symbolRow) []byte { return appendInt(b, r.name) })},
		column{"functionSize", each(natives, func(b []byte, r *symbolRow) []byte { return appendKnown(b, r.size) })})
	d.table("frameTable", len(t.frames), "",
		column{"func", each(t.frames, func(b []byte, r *frameRow) []byte { return appendInt(b, r.fn) })},
		column{"address", each(t.frames, appendFrameAddress)},
		column{"inlineDepth", each(t.frames, func(b []byte, r *frameRow) []byte { return appendInt(b, r.depth) })},
		column{"nativeSymbol", each(t.frames, func(b []byte, r *frameRow) []byte { return appendIndex(b, r.symbol) })},
		column{"category", each(t.frames, func(b []byte, r *frameRow) []byte { return appendIndex(b, r.recorded.Category) })},
		column{"subcategory", each(t.frames, appendSubcategory)},
		column{"innerWindowID", each(t.frames, func(b []byte, r *frameRow) []byte { return strconv.AppendUint(b, r.recorded.InnerWindowID, 10) })},
		column{"line", each(t.frames, func(b []byte, r *frameRow) []byte { return appendKnown(b, r.line) })},
		column{"column", each(t.frames, func(b []byte, r *frameRow) []byte { return appendKnown(b, r.recorded.Column) })})
	d.table("stackTable", len(t.stackFrame), "",
		column{"frame", func(b []byte, row int) []byte { return appendInt(b, t.stackFrame[row]) }},
		column{"prefix", func(b []byte, row int) []byte { return appendIndex(b, t.stackPrefix[row]) }})
	d.add("}")
}

func appendSourceID(dst []byte, row *sourceRow) []byte {
	if row.id == "" {
		return append(dst, "null"...)
	}
	return rawjson.AppendString(dst, row.id)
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
