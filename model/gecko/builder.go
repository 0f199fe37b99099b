package gecko

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"tokay/model"
)

// builder turns the tables of any version into a model.Profile. Its first error sticks.
type builder struct {
	profile *model.Profile
	era     era
	err     error

	libs      map[libKey]model.LibID
	funcs     map[model.Func]model.FuncID
	frames    map[model.Frame]model.FrameID
	addresses addressFrames
	schemas   map[string]int32

	categoryFlags bool // category cells hold the old flags
	otherCategory model.CategoryID

	raw       rawState
	processed processedState
}

func newBuilder() *builder {
	return &builder{
		profile:   &model.Profile{},
		libs:      map[libKey]model.LibID{},
		funcs:     map[model.Func]model.FuncID{},
		frames:    map[model.Frame]model.FrameID{},
		addresses: addressFrames{groups: map[addressKey]map[uint64]model.FrameID{}},
		schemas:   map[string]int32{},
	}
}

// intern returns the index that key has among items, and appends item if it has none.
func intern[K comparable, ID ~int32, T any](ids map[K]ID, key K, items *[]T, item T) ID {
	id, found := ids[key]
	if !found {
		id = ID(len(*items))
		ids[key] = id
		*items = append(*items, item)
	}
	return id
}

func (b *builder) describe(top *meta, format string, symbols map[string]string) {
	m := &b.profile.Meta
	*m = top.Meta
	m.Format, m.StartTime, m.NamedInFirefox = format, orElse(m.StartTime, 0), top.presymbolicated
	if format == formatProcessed {
		m.Version = int(position(top.processedVersion))
	}
	if !(m.Interval > 0) {
		m.Interval = 1
	}
	b.era = eraOf(format, m.Version)
	b.raw.startTime, b.raw.symbols = top.StartTime, symbols
	b.setCategories(top.categories)
	b.addSchemas(top.schemas)
}

func (b *builder) addSchemas(schemas []model.MarkerSchema) {
	for _, schema := range schemas {
		intern(b.schemas, schema.Name, &b.profile.Schemas, schema)
	}
}

func (b *builder) warn(warning string) {
	if !slices.Contains(b.profile.Warnings, warning) {
		b.profile.Warnings = append(b.profile.Warnings, warning)
	}
}

// fail records a fault in a table.
func (b *builder) fail(t *table, format string, args ...any) {
	if b.err == nil {
		b.err = &offsetError{offset: t.offset, cause: fmt.Errorf("%s %s", t.name, fmt.Sprintf(format, args...))}
	}
}

// numbers returns a column that must hold nothing else.
func (b *builder) numbers(t *table, name string) column {
	c := t.columns[name]
	if len(c.texts) > 0 {
		b.fail(t, "row %d has text for its %s", len(c.texts)-1, name)
	}
	return c
}

// optionalIndexes returns a column of indexes into something of count items. Null and -1 are None.
func (b *builder) optionalIndexes(t *table, name string, count int) []int32 {
	c := b.numbers(t, name)
	indexes := make([]int32, t.rows)
	for row := range indexes {
		cell := c.at(row)
		if isIndex(cell, count) {
			indexes[row] = int32(cell)
			continue
		}
		if indexes[row] = model.None; !isNull(cell) && cell != model.None {
			b.fail(t, "row %d has %s %s, but there are only %d", row, name, strconv.FormatFloat(cell, 'f', -1, 64), count)
		}
	}
	return indexes
}

// indexes is optionalIndexes for a column that every row needs.
func (b *builder) indexes(t *table, name string, count int) []int32 {
	indexes := b.optionalIndexes(t, name, count)
	if row := slices.Index(indexes, model.None); row >= 0 {
		b.fail(t, "row %d has no %s", row, name)
	}
	return indexes
}

// addFunc returns a function's index. A native one is its name and library, whatever its file.
func (b *builder) addFunc(f model.Func) model.FuncID {
	if f.Kind == model.Label && b.era.unmarkedLabels {
		guessRelevance(&f)
	}
	key := f
	if f.Kind == model.Native {
		key = model.Func{Name: f.Name, Kind: f.Kind, Lib: f.Lib}
		b.profile.Libs[f.Lib].HasNamedFuncs = true
	}
	return intern(b.funcs, key, &b.profile.Funcs, f)
}

func (b *builder) addFrame(frame model.Frame) model.FrameID {
	return intern(b.frames, frame, &b.profile.Frames, frame)
}

// addAddress adds a frame that stands for an address. Its line comes with the address's names.
// Nearly every address has just one frame, so the address's key finds that at once.
func (b *builder) addAddress(frame model.Frame, key addressKey) model.FrameID {
	frame.Lib, frame.Line, frame.Column = key.lib, 0, 0
	frames := b.addresses.beside(key)
	if first, found := frames[key.address.Value]; found {
		if frame.Address = b.profile.Frames[first].Address; frame == b.profile.Frames[first] {
			return first
		}
		return b.addFrame(frame)
	}
	lib := &b.profile.Libs[key.lib]
	frame.Address, lib.Addresses = int32(len(lib.Addresses)), append(lib.Addresses, key.address)
	return intern(frames, key.address.Value, &b.profile.Frames, frame)
}

// finish returns the profile once every thread has been added.
func (b *builder) finish() *model.Profile {
	p := b.profile
	if !(p.Meta.Start < p.Meta.End) {
		p.Meta.Start, p.Meta.End = spanOfData(p)
	}
	// Tools that name a raw profile set the same flag, but write "NAME (in LIB)".
	if slices.ContainsFunc(p.Libs, func(lib model.Lib) bool { return lib.HasNamedFuncs || lib.Saved != nil }) {
		p.Meta.NamedInFirefox = false
	}
	if note := tooNew(p.Meta.Format, p.Meta.Version); note != "" {
		b.warn(note + "; anything that has changed since may be missing")
	}
	return p
}

// spanOfData goes by markers only in a thread without samples, since old recordings
// hold markers from long before they began.
func spanOfData(p *model.Profile) (start, end float64) {
	start, end = math.Inf(1), math.Inf(-1)
	for i := range p.Threads {
		t := &p.Threads[i]
		for _, samples := range []*model.Samples{&t.Samples, &t.JSAllocations, &t.NativeAllocations} {
			if times := samples.Time; len(times) > 0 {
				start, end = min(start, times[0]), max(end, times[len(times)-1]+p.Meta.Interval)
			}
		}
		if len(t.Samples.Time) == 0 && t.Markers.Len() > 0 {
			start, end = min(start, slices.Min(t.Markers.Start)), max(end, slices.Max(t.Markers.End)+p.Meta.Interval)
		}
	}
	if start > end {
		return 0, 0
	}
	return start, end
}
