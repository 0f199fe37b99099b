package commandline

import (
	"context"
	"slices"
	"strings"

	"tokay/internal/app/viewstate"
	"tokay/internal/shortname"
	"tokay/model/analysis"
)

// transformKinds has each kind of transform by the word that analysis.SavedTransform has for it.
// That word is also the flag's name, except for a search, since --search acts after all transforms.
var transformKinds = map[string]analysis.TransformKind{
	"focus":                     analysis.FocusFunction,
	"focus-node":                analysis.FocusSubtree,
	"focus-inverted-node":       analysis.FocusInvertedSubtree,
	"focus-self":                analysis.FocusSelf,
	"focus-category":            analysis.FocusCategory,
	"merge":                     analysis.MergeFunction,
	"merge-node":                analysis.MergeNode,
	"collapse":                  analysis.CollapseFunction,
	"collapse-library":          analysis.CollapseLibrary,
	"collapse-recursion":        analysis.CollapseRecursion,
	"collapse-direct-recursion": analysis.CollapseDirectRecursion,
	"drop":                      analysis.DropFunction,
	"search":                    analysis.KeepMatching,
}

// spelledSteps is what the command line makes of a state's breadcrumbs.
type spelledSteps struct {
	// flags are those of the transforms, and give the transforms below.
	flags      []string
	transforms []analysis.Transform
	// span is the state's range, narrowed to the marker that a breadcrumb keeps if it keeps only one.
	span analysis.Range
	// withoutFlag has the labels of the breadcrumbs that are left out.
	withoutFlag []string
}

func spellSteps(ctx context.Context, analyzer *analysis.Analyzer, state viewstate.State) (spelledSteps, error) {
	query := state.Query()
	spelled := spelledSteps{span: query.Range}
	transformCount := 0
	for _, step := range state.Steps {
		hasFlag := true
		switch {
		case step.Transform != nil:
			flag, names, err := nameTransform(ctx, analyzer, query, transformCount)
			if err != nil {
				return spelledSteps{}, err
			}
			transformCount++
			hasFlag = spelled.addTransform(flag, names)
		case step.During != nil:
			hasFlag = len(step.During) == 1 && spelled.narrow(step.During[0])
		case step.EndsAt != nil:
			hasFlag = false
		}
		if !hasFlag {
			spelled.withoutFlag = append(spelled.withoutFlag, step.Label)
		}
	}
	return spelled, nil
}

// narrow reports false if nothing would be left of the span.
func (s *spelledSteps) narrow(to analysis.Range) bool {
	if s.span != viewstate.NoRange {
		to = analysis.Range{Start: max(to.Start, s.span.Start), End: min(to.End, s.span.End)}
	}
	if to.Start >= to.End {
		return false
	}
	s.span = to
	return true
}

// addTransform reports false if no flag can hold the names.
func (s *spelledSteps) addTransform(word string, names []string) bool {
	kind, isKnown := transformKinds[word]
	value := strings.Join(names, ";")
	splitsWrongly := takesPath(kind) && !slices.Equal(strings.Split(value, ";"), names)
	if !isKnown || value == "" || splitsWrongly || !isTypeable(value) {
		return false
	}
	flag := "--" + word
	if kind == analysis.KeepMatching {
		flag = "--keep"
	}
	s.flags = append(s.flags, flag, value)
	s.transforms = append(s.transforms, analysis.NamedTransform(kind, names[0], names[1:]...))
	return true
}

func takesPath(kind analysis.TransformKind) bool {
	return kind == analysis.FocusSubtree || kind == analysis.FocusInvertedSubtree || kind == analysis.MergeNode
}

// nameTransform returns the word for one of a query's transforms, and the names of what it acts on.
// There are no names if the query's filters hide that.
func nameTransform(
	ctx context.Context, analyzer *analysis.Analyzer, query analysis.Query, index int,
) (word string, names []string, err error) {
	profile := analyzer.Profile()
	only := analysis.Query{Transforms: query.Transforms[index : index+1]}
	saved := analysis.SaveQuery(profile, only).Transforms[0]
	kind := transformKinds[saved.Kind]
	if saved.Names != nil {
		return saved.Kind, saved.Names, nil
	}
	whole, err := analyzer.View(ctx, query)
	if err != nil {
		return "", nil, err
	}
	subject := strings.TrimPrefix(whole.Breadcrumbs()[index], kind.String()+": ")
	if kind == analysis.FocusCategory || kind == analysis.CollapseLibrary {
		return saved.Kind, []string{subject}, nil
	}

	// The node is looked for in the tree that the transform was given, with every sample of its threads.
	before := analysis.Query{
		Threads:        query.Threads,
		Source:         query.Source,
		Implementation: query.Implementation,
		NoInlines:      query.NoInlines,
		FoldUnnamed:    query.FoldUnnamed,
		OwnCode:        query.OwnCode,
		Library:        query.Library,
		Transforms:     query.Transforms[:index],
	}
	view, err := analyzer.View(ctx, before)
	if err != nil {
		return "", nil, err
	}
	anchor, err := saved.At.Resolve(profile, before)
	if err != nil {
		return "", nil, err
	}
	tree := view.Tree(kind == analysis.FocusInvertedSubtree)
	node, found := tree.Find(anchor)
	isSubject := found && node != analysis.Root && tree.Node(node).Function.DisplayName() == subject
	switch {
	case isSubject && takesPath(kind):
		for _, id := range analysis.Path(tree, node) {
			names = append(names, tree.Node(id).Function.Name)
		}
	case isSubject:
		names = []string{tree.Node(node).Function.Name}
	case !takesPath(kind) && hasFunction(view.Functions(), subject):
		names = []string{subject}
	}
	return saved.Kind, names, nil
}

func hasFunction(functions *analysis.Functions, shortName string) bool {
	for id := range analysis.FuncID(functions.Len()) {
		function := functions.At(id)
		if shortname.MayHold(function.Name, shortName) && function.DisplayName() == shortName {
			return true
		}
	}
	return false
}
