package gecko

import (
	"cmp"
	"maps"
	"slices"

	"tokay/model"
	"tokay/model/internal/rawjson"
	"tokay/model/internal/redact"
)

// processContext is what the threads of a process need of its other members.
type processContext struct {
	outermost bool
	meta      *meta
	libs      []libEntry
	origin    float64 // the outermost process's start time
}

// laterKeys are the members that depend on others, in the order in which Read takes them.
var laterKeys = []string{"counters", "threads", "processes", "profile", "profileJSON"}

// copyProcess copies a profile, or a wrapper around one, whose meta and libs then stand in for the profile's own.
func (r *rewriter) copyProcess(c processContext) {
	if r.peek() != '{' {
		r.copyUnknown()
		return
	}
	r.out = append(r.out, '{')
	done := map[string]bool{}
	waiting := map[string][]byte{}
	for key := range r.members() {
		isInOrder := key == "counters" || key == "threads" || key == "processes" && done["threads"]
		ready := done["meta"] && done["libs"] && isInOrder
		if slices.Contains(laterKeys, key) && !ready {
			waiting[key] = r.hold(nil)
			continue
		}
		r.copyProcessMember(&c, key)
		done[key] = true
	}
	for _, key := range laterKeys {
		if waiting[key] != nil && r.err == nil {
			r.replay(waiting[key], func() { r.copyProcessMember(&c, key) })
		}
	}
	r.out = append(r.out, '}')
}

func (r *rewriter) copyProcessMember(c *processContext, key string) {
	isList := r.peek() == '['
	switch {
	case key == "profileString":
		r.stop(errCleopatraText)
	case key == "meta" && r.at('{'):
		r.copyMeta(c)
	case key == "libs":
		r.out = rawjson.AppendKey(r.out, key)
		r.keepingQuotes(func() { c.libs = r.copyLibs() })
	case key == "symbolicationTable" && r.at('{'):
		r.copySymbolicationTable()
	case key == "counters" && r.Narrowed:
		shift := orElse(cmp.Or(c.meta, newMeta()).StartTime-c.origin, 0)
		r.out = r.Redact.AppendMember(r.out, key, r.appendInRange(nil, r.hold(nil), shift), redact.Process)
	case key == "threads" && (isList || r.at('{')):
		r.out = rawjson.AppendKey(r.out, key)
		r.copyThreads(c)
	case key == "processes" && isList:
		r.out = append(rawjson.AppendKey(r.out, key), '[')
		for range r.elements() {
			r.copyChild(c)
		}
		r.out = append(r.out, ']')
	case key == "profile" || key == "profileJSON":
		r.out = rawjson.AppendKey(r.out, key)
		r.keepingQuotes(func() { r.copyWrapped(c) })
	default:
		r.copyMember(key, redact.Process)
	}
}

func (r *rewriter) copyWrapped(c *processContext) {
	if r.peek() != '[' {
		r.copyProcess(*c)
		return
	}
	r.nextThread++
	r.copyListedSamples(r.names.inProcess(c))
}

func (r *rewriter) copyChild(parent *processContext) {
	r.copyItem(func() { r.copyProcess(processContext{origin: parent.origin}) })
}

func (r *rewriter) copyMeta(c *processContext) {
	text := r.hold(nil)
	r.replay(text, func() { c.meta = r.meta() })
	var changes map[string][]byte
	if c.outermost {
		c.origin = c.meta.StartTime
		changes = r.Meta
	}
	r.out = append(rawjson.AppendKey(r.out, "meta"), '{')
	for key, value := range rawjson.Members(text) {
		if changes[string(key)] == nil {
			r.out = r.Redact.AppendMember(r.out, string(key), value, redact.Meta)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(changes)) {
		r.out = r.Redact.AppendMember(r.out, key, changes[key], redact.Meta)
	}
	r.out = append(r.out, '}')
}

func (r *rewriter) copyLibs() (entries []libEntry) {
	text := r.hold(nil)
	r.replay(text, func() { entries = r.libs() })
	if !r.Redact.ChangesText() || len(entries) == 0 {
		r.out = r.Redact.AppendValue(r.out, text, redact.Library)
		return entries
	}
	r.out = append(r.out, '[')
	for i, entry := range slices.Collect(rawjson.Elements(text)) {
		r.out = r.appendLib(rawjson.Separate(r.out), entry, r.Redact.Lib(entries[i].Lib))
	}
	r.out = append(r.out, ']')
	return entries
}

// appendLib appends an entry of "libs" with the names and paths that lib has.
func (r *rewriter) appendLib(dst, entry []byte, lib model.Lib) []byte {
	names := map[string]string{
		"name": lib.Name, "path": lib.Path,
		"debugName": lib.DebugName, "pdbName": lib.DebugName, "debugPath": lib.DebugPath,
	}
	dst = append(dst, '{')
	for key, value := range rawjson.Members(entry) {
		name, isName := names[string(key)]
		if isName && rawjson.Text(value) != "" {
			dst = rawjson.AppendString(rawjson.AppendKey(dst, key), name)
		} else {
			dst = r.Redact.AppendMember(dst, string(key), value, redact.Library)
		}
	}
	return append(dst, '}')
}

// copyThreads copies a list of threads. The children that the first versions have among them go last.
func (r *rewriter) copyThreads(c *processContext) {
	names := r.names.inProcess(c)
	if r.at('{') {
		r.out = append(r.out, '{')
		for key := range r.members() {
			r.out = rawjson.AppendKey(r.out, r.Redact.Name(key))
			r.keepingQuotes(func() { r.copyThread(names) })
		}
		r.out = append(r.out, '}')
		return
	}
	var children [][]byte
	r.out = append(r.out, '[')
	for range r.elements() {
		if !r.at('"') {
			r.copyItem(func() { r.copyThread(names) })
		} else if text := r.hold(nil); hasThreads(rawjson.Unquote(text)) {
			children = append(children, text)
		} else {
			r.replay(text, func() { r.copyItem(func() { r.copyThread(names) }) })
		}
	}
	for _, child := range children {
		r.replay(child, func() { r.copyChild(c) })
	}
	r.out = append(r.out, ']')
}

func (r *rewriter) inRange(cell []byte, shift float64) bool {
	time, ok := rawjson.Number(cell)
	return !ok || time+shift >= r.Start && time+shift < r.End
}

// appendInRange appends counters without the rows that are out of range, wherever their version has the table.
func (r *rewriter) appendInRange(dst, value []byte, shift float64) []byte {
	switch {
	case len(value) > 0 && value[0] == '[':
		dst = append(dst, '[')
		for item := range rawjson.Elements(value) {
			dst = r.appendInRange(rawjson.Separate(dst), item, shift)
		}
		return append(dst, ']')
	case len(value) > 0 && value[0] == '{':
		time := columnPosition(rawjson.Get(value, "schema"), "time")
		return rawjson.AppendEdited(dst, value, func(dst, key, value []byte) []byte {
			if string(key) == "data" && time != model.None {
				return r.appendCounterRows(dst, value, time, shift)
			}
			return r.appendInRange(dst, value, shift)
		})
	}
	return append(dst, value...)
}

// appendCounterRows appends the rows that are in range. A reader counts the first row as 0, so the row
// before them is kept to take that place.
func (r *rewriter) appendCounterRows(dst, rows []byte, timeColumn int, shift float64) []byte {
	var before []byte
	hasKept := false
	dst = append(dst, '[')
	for row := range rawjson.Elements(rows) {
		if !r.inRange(cellOf(row, timeColumn), shift) {
			before = row
			continue
		}
		if !hasKept {
			dst = append(dst, before...)
			hasKept = true
		}
		dst = append(rawjson.Separate(dst), row...)
	}
	return append(dst, ']')
}
