package kallsyms

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"tokay/symbolicate/internal/object"
)

// readKernel counts from the origin. Without one it does as perf does: from _text, or from _stext if the
// list lacks that.
func readKernel(entries []entry, origin string) (object.File, error) {
	bounds := map[string]uint64{}
	for _, e := range entries {
		name := e.name.View(0)
		if isBound(name) || name == origin {
			bounds[name] = e.address
		}
	}
	if origin != "" && bounds[origin] == 0 {
		return nil, object.UnknownOrigin(origin)
	}
	start := cmp.Or(bounds[origin], bounds["_text"], bounds["_stext"])
	if start == 0 || bounds["_etext"] <= start {
		return nil, errNoKernel
	}
	code := []object.Segment{{Size: bounds["_etext"] - start}}
	initStart := bounds["_sinittext"]
	if initStart >= bounds["_etext"] && bounds["_einittext"] > initStart {
		code = append(code, object.Segment{Address: initStart - start, Size: bounds["_einittext"] - initStart})
	}
	f := &File{Start: start, Ends: []uint64{bounds["_etext"]}, info: kernelInfo, table: tableOf(entries, start, code)}
	if bounds["_edata"] != 0 {
		f.Ends = append(f.Ends, bounds["_edata"])
	}
	return f, nil
}

// readModule relies on a module's code filling whole pages, of which the first holds its first function.
func readModule(entries []entry, name string) (object.File, error) {
	const pageSize = 4096
	first := uint64(math.MaxUint64)
	last := uint64(0)
	for _, e := range entries {
		if e.isCode() {
			first = min(first, e.address)
			last = max(last, e.address)
		}
	}
	if first > last {
		return nil, ErrNoModule
	}
	start := first - first%pageSize
	code := []object.Segment{{Size: last - last%pageSize + pageSize - start}}
	info := kernelInfo
	info.Name = name
	return &File{Start: start, info: info, table: tableOf(entries, start, code)}, nil
}

// tableOf ends each function at the next one, since the list has all of them.
func tableOf(entries []entry, start uint64, code []object.Segment) *object.Table {
	var symbols []object.Symbol
	for _, e := range entries {
		name := e.name.View(0)
		if e.isCode() && e.address >= start && !isBound(name) && !isSectionMark(name) {
			symbols = append(symbols, object.Symbol{Address: e.address - start, Name: name, Binding: e.binding()})
		}
	}
	return object.NewTable(symbols, code)
}

func (e entry) isCode() bool { return strings.IndexByte("tTwW", e.kind) >= 0 }

func (e entry) binding() object.Binding {
	switch e.kind {
	case 'T':
		return object.Global
	case 'W':
		return object.Weak
	}
	return object.Local
}

var boundNames = []string{"_text", "_stext", "_etext", "_sinittext", "_einittext", "_edata"}

func isBound(name string) bool { return slices.Contains(boundNames, name) }

// isSectionMark recognises the names, such as "__sched_text_start" and "$x", that share their address
// with a function or lie inside one.
func isSectionMark(name string) bool {
	marksText := strings.HasSuffix(name, "_text_start") || strings.HasSuffix(name, "_text_end")
	return marksText && strings.HasPrefix(name, "__") || strings.HasPrefix(name, "$") || strings.HasPrefix(name, ".L")
}
