package report

import (
	"math"

	"tokay/model/analysis"
	"tokay/model/analysis/diff"
)

// ComparisonFilters are the filters with which a comparison opens in the window. Idle samples are hidden,
// because time that one thread gains is time that others spend waiting. Unnamed frames are folded,
// because addresses differ between builds. The diff command gives the same with --no-idle --fold-unnamed.
func ComparisonFilters(source analysis.Source) analysis.Query {
	return analysis.Query{Source: source, NoIdle: true, FoldUnnamed: true}
}

// ChangeTree is two call trees laid over each other: of two views, or of two sets of runs.
type ChangeTree interface {
	analysis.CallTree
	Change(analysis.NodeID) (self, total diff.Change)
}

// MostChanged returns the node that best explains a comparison. From the root it follows the child whose
// total changed most beyond noise, for as long as that is at least a quarter of the largest change above it.
func MostChanged(tree ChangeTree) analysis.NodeID {
	node := analysis.Root
	threshold := 0.0
	for {
		next := node
		largest := threshold
		for _, child := range tree.Children(node) {
			_, total := tree.Change(child)
			size := math.Abs(total.Delta())
			if !total.Noise && size > largest {
				next = child
				largest = size
			}
		}
		if next == node {
			return node
		}
		node = next
		threshold = max(threshold, largest/4)
	}
}
