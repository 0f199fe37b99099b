package scripts

import (
	"maps"
	"slices"
	"strings"

	"tokay/model"
	"tokay/symbolicate"
)

// Kind is what gives a script its names, as a library's Result.Kind says of a symbol file.
const Kind = "source map"

// InlinePath stands for a map that the profile holds as a data: URL.
const InlinePath = "(in the profile)"

// Result is the outcome of the search for one script's map. It never changes once it is returned.
type Result struct {
	// Status is Matched only if the profile itself holds the map or its debug ID.
	Status symbolicate.Status
	// Explanation gives the status in plain sentences, with the next step.
	Explanation string
	// Names is nil if the script stays as it was recorded.
	Names *model.ScriptNames
	// File is the map that gave the names, or "".
	File    string
	DebugID string
	// Named of the script's Functions have the name that their author gave them.
	Functions, Named int
	// Minified is set if the script looks minified.
	Minified bool
	// Candidates are the maps that were tried, in the order of the search.
	Candidates []Candidate
	// Problems are sentences on what cost names or detail.
	Problems []string

	// originals holds the sources that the script's functions and frames lie in, by their URL.
	originals map[string]original
	// bundle is the generated script among the user's files, or nil.
	bundle *file
}

// Candidate is one map that was tried for a script.
type Candidate struct {
	// Path is a file, a member of a zip as in "dist.zip!/app.js.map", a URL, or InlinePath.
	// It is that of the bundle if the bundle holds the map.
	Path string
	// FoundBy says what led to the map, as in "the script's name".
	FoundBy string
	DebugID string
	Verdict symbolicate.Verdict
	// Reason is a phrase that explains the verdict.
	Reason   string
	Evidence Evidence
}

// Selectable reports whether the user can choose the candidate by its Path.
func (c Candidate) Selectable() bool {
	return c.Verdict != symbolicate.Unreadable && c.Verdict != symbolicate.Absent && c.Verdict != symbolicate.Failed
}

// IsOtherBuild reports whether the map's ID, its name or the evidence speaks against it.
func (c Candidate) IsOtherBuild() bool {
	return c.Verdict == symbolicate.OtherBuild || c.Verdict == symbolicate.Contradicted
}

// Text is the content of a script or of an original source.
type Text struct {
	// Path is the file that holds it, which may be a map, or InlinePath.
	Path    string
	Content string
}

// Original returns the text of one of the files that the map led to, and whether the map led there.
// The Content is empty if neither the map nor the folder around it has the text.
func (r *Result) Original(address string) (Text, bool) {
	source, ok := r.originals[address]
	return source.Text, ok
}

// Bundle reads the script itself from the user's files. The Content is empty if it is not among them.
func (r *Result) Bundle() (Text, error) {
	if r.bundle == nil {
		return Text{}, nil
	}
	content, err := r.bundle.read()
	return Text{r.bundle.path, strings.TrimPrefix(string(content), "\ufeff")}, err
}

// BundlePath returns the file that Bundle reads, or "".
func (r *Result) BundlePath() string {
	if r.bundle == nil {
		return ""
	}
	return r.bundle.path
}

// AsSaved returns the result of a script for which no map has been looked for. It has names if the profile
// holds the work of another tool, or is an export with forced or ignored names.
func AsSaved(p *model.Profile, script *Script) *Result {
	result := &Result{
		Status:      symbolicate.Missing,
		Explanation: "No source map was looked for.",
		Functions:   len(script.Funcs),
		Minified:    script.LooksMinified(p),
		originals:   map[string]original{},
	}
	names := newNames()
	placeOf := func(position model.SourcePosition) model.ScriptPlace {
		source := &p.Sources[position.Source]
		result.originals[source.File] = original{Text: Text{InlinePath, source.Content}}
		return model.ScriptPlace{File: source.File, Line: position.Line, Column: position.Column}
	}
	for _, id := range script.Funcs {
		fn := &p.Funcs[id]
		saved := model.ScriptFunc{ScriptPlace: model.ScriptPlace{File: fn.File, Line: fn.Line, Column: fn.Column}}
		saved.Name, saved.Forced = strings.CutSuffix(fn.Name, model.ForcedSuffix)
		saved.Ignored = script.ignored
		position, hasPosition := p.Originals.Funcs[id]
		if hasPosition {
			saved.ScriptPlace = placeOf(position)
		}
		if hasPosition || saved.Forced || saved.Ignored {
			names.Funcs[id] = saved
		}
	}
	for _, id := range script.Frames {
		if position, ok := p.Originals.Frames[id]; ok {
			names.Frames[id] = placeOf(position)
		}
	}
	if len(names.Funcs) > 0 {
		result.useSaved(names)
	}
	return result
}

func (r *Result) useSaved(names *model.ScriptNames) {
	r.Names = names
	r.Named = len(names.Funcs)
	r.File = InlinePath
	r.Status = symbolicate.Embedded
	r.Explanation = "The profile carries names from a source map."
	isForced := func(fn model.ScriptFunc) bool { return fn.Forced }
	if slices.ContainsFunc(slices.Collect(maps.Values(names.Funcs)), isForced) {
		r.Status = symbolicate.Forced
		r.Explanation = "The profile carries names from a source map that did not fit, and they may be wrong."
	}
}

func newNames() *model.ScriptNames {
	return &model.ScriptNames{Funcs: map[model.FuncID]model.ScriptFunc{}, Frames: map[model.FrameID]model.ScriptPlace{}}
}

// SameNames reports whether two layers of names, either of which may be nil, say the same.
func SameNames(a, b *model.ScriptNames) bool {
	if a == nil || b == nil {
		return a == b
	}
	return maps.Equal(a.Funcs, b.Funcs) && maps.Equal(a.Frames, b.Frames)
}

// Merge joins the names of a profile's scripts. It returns old itself if that holds the same, so that
// nothing need be worked out again, and nil if there are none.
func Merge(old *model.ScriptNames, results []*Result) *model.ScriptNames {
	merged := newNames()
	for _, result := range results {
		if result.Names != nil {
			maps.Copy(merged.Funcs, result.Names.Funcs)
			maps.Copy(merged.Frames, result.Names.Frames)
		}
	}
	switch {
	case len(merged.Funcs)+len(merged.Frames) == 0:
		return nil
	case SameNames(old, merged):
		return old
	}
	return merged
}
