package analysis

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"tokay/model"
)

// SavedQuery is a Query in a form that can be stored as JSON. It holds no index into a profile's tables,
// so it outlives the reading of the file. Its zero value is the zero Query.
type SavedQuery struct {
	Threads []ThreadKey `json:"threads,omitzero"`
	Source  string      `json:"source,omitzero"`
	Range   SavedRange  `json:"range,omitzero"`
	// During and EndsAt set no limit if they are nil, and keep nothing if they are empty.
	During []SavedRange `json:"during,omitzero"`
	EndsAt []FrameKey   `json:"endsAt,omitzero"`
	CPU    string       `json:"cpu,omitzero"`
	Tab    uint64       `json:"tab,omitzero"`
	NoIdle bool         `json:"noIdle,omitzero"`
	Search string       `json:"search,omitzero"`

	Frames     SavedFrameFilter `json:"frames,omitzero"`
	Transforms []SavedTransform `json:"transforms,omitzero"`
}

// SavedRange is the stored form of a Range. A nil bound is infinite, which JSON has no number for.
type SavedRange struct {
	Start *float64 `json:"start,omitzero"`
	End   *float64 `json:"end,omitzero"`
}

// SavedFrameFilter is the stored form of the fields of a Query that say which frames are shown.
type SavedFrameFilter struct {
	Implementation string      `json:"implementation,omitzero"`
	NoInlines      bool        `json:"noInlines,omitzero"`
	FoldUnnamed    bool        `json:"foldUnnamed,omitzero"`
	OwnCode        bool        `json:"ownCode,omitzero"`
	Library        *LibraryKey `json:"library,omitzero"`
}

// SavedTransform is the stored form of a Transform.
type SavedTransform struct {
	Kind string `json:"kind"`
	// Names are those of a NamedTransform, which has none of the fields below.
	Names []string    `json:"names,omitzero"`
	At    SavedAnchor `json:"at,omitzero"`
	// Frames is the filter that the transform was made under.
	Frames   SavedFrameFilter `json:"frames,omitzero"`
	Category string           `json:"category,omitzero"`
}

// These words are stored by users, and must never change.
var (
	sourceWords = []string{
		Timing:              "",
		JSAllocations:       "js-allocations",
		NativeAllocations:   "native-allocations",
		NativeDeallocations: "native-deallocations",
		RetainedAllocations: "retained-allocations",
		FreedAllocations:    "freed-allocations",
	}
	cpuWords            = []string{AnyCPUState: "", Running: "on", Waiting: "off"}
	implementationWords = []string{AllFrames: "", JSFrames: "js", NativeFrames: "native"}
	transformWords      = []string{
		FocusSubtree:            "focus-node",
		FocusInvertedSubtree:    "focus-inverted-node",
		FocusFunction:           "focus",
		FocusCategory:           "focus-category",
		MergeFunction:           "merge",
		MergeNode:               "merge-node",
		CollapseFunction:        "collapse",
		CollapseLibrary:         "collapse-library",
		CollapseRecursion:       "collapse-recursion",
		CollapseDirectRecursion: "collapse-direct-recursion",
		DropFunction:            "drop",
		KeepMatching:            "search",
		FocusSelf:               "focus-self",
	}
)

// parseWord returns the constant that a word stands for. The subject is for the error.
func parseWord[T ~uint8](words []string, word, subject string) (T, error) {
	index := slices.Index(words, word)
	if index < 0 {
		return 0, fmt.Errorf("%q is no %s that this version of Tokay knows", word, subject)
	}
	return T(index), nil
}

// SaveQuery returns the stored form of a query, whose indexes must be valid in the profile.
func SaveQuery(p *model.Profile, q Query) SavedQuery {
	saved := SavedQuery{
		Source: sourceWords[q.Source],
		Tab:    q.Tab,
		NoIdle: q.NoIdle,
		CPU:    cpuWords[q.CPU],
		Search: q.Search,
		Frames: saveFrameFilter(p, q.frameFilter()),
	}
	keys := threadKeys(p)
	for _, thread := range q.Threads {
		saved.Threads = append(saved.Threads, keys[thread])
	}
	if q.Range != (Range{}) {
		saved.Range = saveRange(q.Range)
	}
	saved.During = convertEach(q.During, saveRange)
	saved.EndsAt = convertEach(q.EndsAt, func(frame model.FrameID) FrameKey { return frameKeyOf(p, frame) })
	for _, transform := range q.Transforms {
		saved.Transforms = append(saved.Transforms, saveTransform(p, transform))
	}
	return saved
}

// Resolve returns the query for a profile, or an error that names what the profile lacks.
// It reads the whole table of stacks for each transform, and so belongs on a worker.
func (s SavedQuery) Resolve(p *model.Profile) (Query, error) {
	filter, err := s.Frames.resolve(p)
	if err != nil {
		return Query{}, err
	}
	q := Query{
		During:         convertEach(s.During, SavedRange.resolve),
		Tab:            s.Tab,
		NoIdle:         s.NoIdle,
		Search:         s.Search,
		Implementation: filter.implementation,
		NoInlines:      filter.noInlines,
		FoldUnnamed:    filter.fold,
		OwnCode:        filter.ownCode,
	}
	if s.Tab != 0 && !slices.ContainsFunc(Tabs(p), func(tab Tab) bool { return tab.ID == s.Tab }) {
		return Query{}, fmt.Errorf("the profile has no tab %d", s.Tab)
	}
	if filter.library != none {
		q.Library = &filter.library
	}
	if s.Range != (SavedRange{}) {
		q.Range = s.Range.resolve()
	}
	q.Source, err = parseWord[Source](sourceWords, s.Source, "source of samples")
	if err != nil {
		return Query{}, err
	}
	q.CPU, err = parseWord[CPUState](cpuWords, s.CPU, "CPU state")
	if err != nil {
		return Query{}, err
	}
	q.Threads, err = resolveThreads(p, s.Threads)
	if err != nil {
		return Query{}, err
	}
	if s.EndsAt != nil {
		q.EndsAt, err = resolveFrames(p, s.EndsAt)
		if err != nil {
			return Query{}, err
		}
	}
	for i, saved := range s.Transforms {
		transform, err := saved.resolve(p, q)
		if err != nil {
			return Query{}, fmt.Errorf("transform %d: %w", i+1, err)
		}
		q.Transforms = append(q.Transforms, transform)
	}
	return q, nil
}

// convertEach keeps a nil slice nil, and an empty one empty.
func convertEach[From, To any](items []From, convert func(From) To) []To {
	if items == nil {
		return nil
	}
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

func saveRange(r Range) SavedRange {
	var saved SavedRange
	if !math.IsInf(r.Start, -1) {
		saved.Start = &r.Start
	}
	if !math.IsInf(r.End, 1) {
		saved.End = &r.End
	}
	return saved
}

func (s SavedRange) resolve() Range {
	r := allTime
	if s.Start != nil {
		r.Start = *s.Start
	}
	if s.End != nil {
		r.End = *s.End
	}
	return r
}

func saveFrameFilter(p *model.Profile, f frameFilter) SavedFrameFilter {
	saved := SavedFrameFilter{
		Implementation: implementationWords[f.implementation],
		NoInlines:      f.noInlines,
		FoldUnnamed:    f.fold,
		OwnCode:        f.ownCode,
	}
	if f.library != none {
		saved.Library = new(libraryKeyOf(p, f.library))
	}
	return saved
}

func (s SavedFrameFilter) resolve(p *model.Profile) (frameFilter, error) {
	implementation, err := parseWord[Implementation](implementationWords, s.Implementation, "kind of frame")
	if err != nil {
		return frameFilter{}, err
	}
	filter := frameFilter{
		implementation: implementation,
		noInlines:      s.NoInlines,
		fold:           s.FoldUnnamed,
		ownCode:        s.OwnCode,
		library:        none,
	}
	if s.Library != nil {
		filter.library, err = s.Library.resolve(p)
	}
	return filter, err
}

func saveTransform(p *model.Profile, t Transform) SavedTransform {
	saved := SavedTransform{Kind: transformWords[t.kind], Names: slices.Clone(t.names)}
	if t.names != nil {
		return saved
	}
	saved.At = SaveAnchor(p, t.at)
	saved.Frames = saveFrameFilter(p, t.filter)
	if t.kind == FocusCategory {
		saved.Category = p.Categories[t.category].Name
	}
	return saved
}

func (s SavedTransform) resolve(p *model.Profile, q Query) (Transform, error) {
	kind, err := parseWord[TransformKind](transformWords, s.Kind, "kind of transform")
	if err != nil {
		return Transform{}, err
	}
	if len(s.Names) > 0 {
		return NamedTransform(kind, s.Names[0], s.Names[1:]...), nil
	}
	if len(s.At.Stack) == 0 {
		return Transform{}, errors.New("it has neither a name nor a stack")
	}
	t := Transform{kind: kind}
	t.at, err = s.At.Resolve(p, q)
	if err != nil {
		return Transform{}, err
	}
	t.filter, err = s.Frames.resolve(p)
	if err != nil {
		return Transform{}, err
	}
	if kind == FocusCategory {
		index := slices.IndexFunc(p.Categories, func(c model.Category) bool { return c.Name == s.Category })
		if index < 0 {
			return Transform{}, fmt.Errorf("the profile has no category %q", s.Category)
		}
		t.category = model.CategoryID(index)
	}
	return t, nil
}
