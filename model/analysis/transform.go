package analysis

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"tokay/model"
)

// TransformKind is a way to reshape the call tree. Each behaves as in the Firefox Profiler.
type TransformKind uint8

// The kinds of transform.
const (
	FocusSubtree            TransformKind = iota // make one node the root
	FocusInvertedSubtree                         // keep the samples of one node of the inverted tree
	FocusFunction                                // make a function's outermost calls the root
	FocusCategory                                // keep only the frames of one category
	MergeFunction                                // give a function's time and callees to its callers
	MergeNode                                    // the same for one node
	CollapseFunction                             // count all that a function calls as its own time
	CollapseLibrary                              // show each run of frames in a library or script as one
	CollapseRecursion                            // cut from a function's outermost call to its innermost
	CollapseDirectRecursion                      // the same, where it calls itself directly
	DropFunction                                 // leave out the samples that hold a function
	// KeepMatching keeps the samples that a search finds. It is made by NamedTransform, whose name is the
	// search's terms. Unlike Query.Search it comes before the later transforms, which may hide what it found.
	KeepMatching
	FocusSelf // keep only a function's self time, and make it the root
)

var transformTitles = [...]string{
	FocusSubtree: "Focus node", FocusInvertedSubtree: "Focus node", FocusFunction: "Focus",
	FocusCategory: "Focus category", MergeFunction: "Merge", MergeNode: "Merge node",
	CollapseFunction: "Collapse subtree", CollapseLibrary: "Collapse", CollapseRecursion: "Collapse recursion",
	CollapseDirectRecursion: "Collapse direct recursion", DropFunction: "Drop", KeepMatching: "Search",
	FocusSelf: "Focus self",
}

// String returns the words that start the kind's breadcrumb.
func (k TransformKind) String() string { return transformTitles[k] }

func (k TransformKind) takesPath() bool {
	return k == FocusSubtree || k == FocusInvertedSubtree || k == MergeNode
}

// Transform is one step of reshaping. It points at the recording or holds names, never
// FuncIDs, so it stays good under other Symbols and with other threads.
type Transform struct {
	kind     TransformKind
	at       Anchor
	filter   frameFilter
	category model.CategoryID
	names    []string // if set, in place of the three above
}

// ErrNoMatch is wrapped by the error for a NamedTransform whose names fit nothing.
var ErrNoMatch = errors.New("nothing has this name")

// NamedTransform returns a transform for the command line. The kinds that act on a node take
// its path, from the root of the tree as the query shows it. The others take one name: of a
// category, of a library or script, or of a function, in full or short.
func NamedTransform(kind TransformKind, name string, more ...string) Transform {
	return Transform{kind: kind, names: append([]string{name}, more...)}
}

// Transform returns a transform of a node. FocusSubtree suits either direction of tree.
// It reports false if the kind does not apply, as for MergeNode in an inverted tree.
func (t *Tree) Transform(kind TransformKind, id NodeID) (Transform, bool) {
	if kind == FocusSubtree && t.inverted {
		kind = FocusInvertedSubtree
	}
	if id == Root || kind == KeepMatching || kind.takesPath() && t.inverted != (kind == FocusInvertedSubtree) {
		return Transform{}, false
	}
	// The row for other code stands for no one function, so it can be transformed only as a node.
	if t.Node(id).Function.otherCode && !kind.takesPath() {
		return Transform{}, false
	}
	v := t.view
	at := t.Anchor(id)
	transform := Transform{kind: kind, at: at, filter: v.query.frameFilter(), category: v.shape.categories[at.stack]}
	return transform, kind != CollapseLibrary || v.shape.functions.whole(t.Node(id).Func) != none
}

// Breadcrumbs returns a label for each of the query's transforms, under the current names.
func (v *View) Breadcrumbs() []string { return v.shape.labels }

func (t *Transform) noMatch() error {
	return fmt.Errorf("%s %q: %w", strings.ToLower(t.kind.String()), strings.Join(t.names, ";"), ErrNoMatch)
}

func (s *shape) label(t *Transform, subject string) {
	s.labels = append(s.labels, t.kind.String()+": "+subject)
}

// anchoredFunction returns the function that a transform's anchor stands for by now.
func (s *shape) anchoredFunction(t *Transform) FuncID {
	row := s.rowAt(t.at.stack, t.at.inline)
	fn := s.fn[row]
	if fn < 0 {
		fn = s.rows.functions()[s.unmoved(row)]
	}
	return t.filter.rename(s.functions, fn)
}

// functionsOf marks the functions that a transform acts on.
func (s *shape) functionsOf(t *Transform) ([]bool, error) {
	mark := func(matches func(FuncID) bool) []bool {
		is := make([]bool, s.functions.Len())
		for id := range FuncID(len(is)) {
			is[id] = matches(t.filter.rename(s.functions, id))
		}
		return is
	}
	if t.names == nil {
		target := s.anchoredFunction(t)
		s.label(t, s.functions.At(target).DisplayName())
		return mark(func(id FuncID) bool { return id == target }), nil
	}
	s.label(t, t.names[0])
	is := mark(func(id FuncID) bool { return s.functions.At(id).isCalled(t.names[0]) })
	if !slices.Contains(is, true) {
		return nil, t.noMatch()
	}
	return is, nil
}

// wholeOf returns the stand-in for the library or script that a transform collapses.
func (s *shape) wholeOf(t *Transform) (FuncID, error) {
	if t.names == nil {
		fn := s.anchoredFunction(t)
		whole := s.functions.whole(fn)
		if whole == none {
			return none, fmt.Errorf("%q lies in no library or script that could be collapsed", s.functions.At(fn).Name)
		}
		s.label(t, s.functions.At(whole).Name)
		return whole, nil
	}
	s.label(t, t.names[0])
	// Two builds of a library share a name; the one meant is that in the selected threads.
	for _, fn := range s.rows.chains.funcs {
		if whole := s.functions.whole(fn); whole != none && s.functions.At(whole).Name == t.names[0] {
			return whole, nil
		}
	}
	return none, t.noMatch()
}

func (s *shape) categoryOf(t *Transform) (model.CategoryID, error) {
	id := t.category
	if t.names != nil {
		id = model.CategoryID(slices.IndexFunc(s.profile.Categories, func(c model.Category) bool {
			return strings.EqualFold(c.Name, t.names[0])
		}))
	}
	if id == none {
		return none, t.noMatch()
	}
	s.label(t, s.profile.Categories[id].Name)
	return id, nil
}
