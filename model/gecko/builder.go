package gecko

import (
	"slices"

	"tokay/internal/model/intern"
	"tokay/internal/model/location"
	"tokay/internal/model/unpack"
	"tokay/model"
	"tokay/model/internal/importnote"
	"tokay/model/internal/samplingnote"
	"tokay/model/internal/unwindnote"
)

// builder turns the tables of any version into a model.Profile. Its first error sticks.
type builder struct {
	converter
	out     *model.Builder
	profile *model.Profile // that out is building
	budget  *unpack.Budget
	schemas map[string]int32

	raw       rawState
	processed processedState
}

func newBuilder(budget *unpack.Budget) *builder {
	out := model.NewBuilder()
	return &builder{out: out, profile: out.Profile(), budget: budget, schemas: map[string]int32{}}
}

func (b *builder) describe(top *meta, format string) {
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
	b.interval = m.Interval
	b.axisInBytes = m.AxisInBytes
	b.setCategories(top.categories)
	b.addSchemas(top.schemas)
}

func (b *builder) addSchemas(schemas []model.MarkerSchema) {
	for _, schema := range schemas {
		intern.Index(b.schemas, schema.Name, &b.profile.Schemas, schema)
	}
}

// addThread adds a thread whose stacks are the profile's.
func (b *builder) addThread(t *convertedThread) {
	m := &t.Markers
	if b.era.uncategorizedMarkers {
		b.guessMarkerCategories(m, t.markerCategories)
	}
	if slices.Contains(m.Types, jsAllocation) || slices.Contains(m.Types, nativeAllocation) {
		extractAllocations(&t.Thread)
	}
	b.out.AddThread(t.Thread)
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
	if b.hasUnlistedCategory {
		b.out.Warn("some frames or markers have a category that the profile does not list; they count as Other")
	}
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
	unwindnote.Apply(p)
	importnote.Apply(p)
	// Tools that name a raw profile set the same flag as Firefox, but write "NAME (in LIB)".
	if slices.ContainsFunc(p.Libs, func(lib model.Lib) bool { return lib.HasNamedFuncs || lib.Saved != nil }) {
		p.Meta.NamedInFirefox = false
	}
	return p, nil
}
