package chart

import (
	"slices"

	"fyne.io/fyne/v2"

	"tokay/model/analysis"
	"tokay/ui/internal/paint"
)

// Search picks out the functions that a search finds. A nil Search stands for no search.
// It remembers its answers, so it belongs to one goroutine.
type Search struct {
	matches func(*analysis.Function) bool
	known   map[*analysis.Function]bool
}

// NewSearch returns nil if there is nothing to search for.
func NewSearch(terms string) *Search {
	if terms == "" {
		return nil
	}
	return &Search{matches: analysis.Matcher(terms), known: map[*analysis.Function]bool{}}
}

// Emphasis says how to paint a function's box: it is faint if a search does not find the function.
func (s *Search) Emphasis(function *analysis.Function, selected bool) paint.Emphasis {
	switch {
	case selected:
		return paint.Selected
	case s == nil || s.finds(function):
		return paint.Normal
	}
	return paint.Faint
}

func (s *Search) finds(function *analysis.Function) bool {
	found, ok := s.known[function]
	if !ok {
		found = s.matches(function)
		s.known[function] = found
	}
	return found
}

// Neighbour returns where an arrow key leads from a node: to a sibling, the parent or the heaviest child.
// At the edge of the tree that is the node itself. It returns false for any other key.
func Neighbour(tree analysis.CallTree, from analysis.NodeID, key fyne.KeyName, upward bool) (analysis.NodeID, bool) {
	towardsChild, towardsParent := fyne.KeyDown, fyne.KeyUp
	if upward {
		towardsChild, towardsParent = fyne.KeyUp, fyne.KeyDown
	}
	switch key {
	case fyne.KeyLeft:
		return sibling(tree, from, -1), true
	case fyne.KeyRight:
		return sibling(tree, from, 1), true
	case towardsChild:
		children := tree.Children(from)
		if len(children) == 0 {
			return from, true
		}
		return children[0], true
	case towardsParent:
		parent := tree.Node(from).Parent
		if parent == analysis.Root {
			return from, true
		}
		return parent, true
	}
	return from, false
}

func sibling(tree analysis.CallTree, node analysis.NodeID, step int) analysis.NodeID {
	siblings := tree.Children(tree.Node(node).Parent)
	at := slices.Index(siblings, node) + step
	if at < 0 || at >= len(siblings) {
		return node
	}
	return siblings[at]
}
