package gecko

import (
	"fmt"
	"slices"
	"strconv"

	"tokay/internal/model/location"
	"tokay/internal/model/unpack"
	"tokay/model"
	"tokay/model/internal/samplingnote"
)

// builder turns the tables of any version into a model.Profile. Its first error sticks.
type builder struct {
	out     *model.Builder
	profile *model.Profile // that out is building
	budget  *unpack.Budget
	era     era
	err     error
	schemas map[string]int32

	categoryFlags    bool // category cells hold the old flags
	listedCategories int  // how many a cell may point at; more may be added for old markers
	otherCategory    model.CategoryID

	raw       rawState
	processed processedState
}

func newBuilder(budget *unpack.Budget) *builder {
	out := model.NewBuilder()
	return &builder{out: out, profile: out.Profile(), budget: budget, schemas: map[string]int32{}}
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
	m.Format = format
	m.StartTime = orElse(m.StartTime, 0)
	m.NamedInFirefox = top.presymbolicated
	if format == formatProcessed {
		m.Version = int(position(top.processedVersion))
	}
	if !(m.Interval > 0) {
		m.Interval = 1
	}
	b.era = eraOf(format, m.Version)
	b.raw.startTime = top.StartTime
	b.raw.symbols = symbols
	b.setCategories(top.categories)
	b.addSchemas(top.schemas)
}

func (b *builder) addSchemas(schemas []model.MarkerSchema) {
	for _, schema := range schemas {
		intern(b.schemas, schema.Name, &b.profile.Schemas, schema)
	}
}

// fail records a fault in a table.
func (b *builder) fail(t *table, format string, args ...any) {
	if b.err == nil {
		b.err = unpack.At(t.offset, fmt.Errorf("%s %s", t.name, fmt.Sprintf(format, args...)))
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
		indexes[row] = model.None
		if !isNull(cell) && cell != model.None {
			spelled := strconv.FormatFloat(cell, 'f', -1, 64)
			b.fail(t, "row %d has %s %s, but there are only %d", row, name, spelled, count)
		}
	}
	return indexes
}

// indexes is optionalIndexes for a column that every row needs.
func (b *builder) indexes(t *table, name string, count int) []int32 {
	indexes := b.optionalIndexes(t, name, count)
	row := slices.Index(indexes, model.None)
	if row >= 0 {
		b.fail(t, "row %d has no %s", row, name)
	}
	return indexes
}

// addFuncFrame adds a frame that runs a recorded function.
func (b *builder) addFuncFrame(frame model.Frame, function model.Func) model.FrameID {
	if b.era.unmarkedLabels {
		location.GuessRelevance(&function)
	}
	return b.out.FuncFrame(frame, b.out.Func(function))
}

// finish returns the profile once every thread has been added.
func (b *builder) finish() (*model.Profile, error) {
	note := tooNew(b.profile.Meta.Format, b.profile.Meta.Version)
	if note != "" {
		b.out.Warn(note + "; anything that has changed since may be missing")
	}
	p, err := b.out.Finish()
	if err != nil {
		return nil, err
	}
	restoreForcedMarks(p)
	samplingnote.Apply(p)
	// Tools that name a raw profile set the same flag as Firefox, but write "NAME (in LIB)".
	if slices.ContainsFunc(p.Libs, func(lib model.Lib) bool { return lib.HasNamedFuncs || lib.Saved != nil }) {
		p.Meta.NamedInFirefox = false
	}
	return p, nil
}
