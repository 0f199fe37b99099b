package runs

import (
	"cmp"
	"math"
	"slices"

	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/analysis/diff"
)

// narrowest is the share of a run below which a call is left out of the tree. Such a call is under a pixel
// wide, and leaving it out keeps the tree from growing with every rare stack of every run.
const narrowest = 1.0 / 2000

// summaryCall is a node of one run's tree. The first is the root.
type summaryCall struct {
	parent, function int32
	self, total      float64
}

// listCalls merges the calls of functions that share an entry in the summary.
func listCalls(view *analysis.View, indexOf []int32, runTotal float64) []summaryCall {
	tree := view.Tree(false)
	calls := []summaryCall{{total: runTotal}}
	known := map[callKey]int32{}
	type visit struct {
		node analysis.NodeID
		call int32
	}
	pending := []visit{{node: analysis.Root}}
	for len(pending) > 0 {
		parent := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		for _, child := range tree.Children(parent.node) {
			node := tree.Node(child)
			self, total := sizesOf(view, node.Weights())
			if math.Abs(total) < narrowest*math.Abs(runTotal) {
				continue
			}
			key := callKey{parent.call, indexOf[node.Func]}
			if known[key] == 0 {
				known[key] = int32(len(calls))
				calls = append(calls, summaryCall{parent: key.parent, function: key.function})
			}
			calls[known[key]].self += self
			calls[known[key]].total += total
			pending = append(pending, visit{child, known[key]})
		}
	}
	return calls
}

type callKey struct{ parent, function int32 }

// sideTree lays the trees of a side's runs over each other. It has parents first, and starts with the root.
type sideTree struct {
	calls   []sideCall
	indexOf map[callKey]int32
}

type sideCall struct {
	callKey
	self, total shares
}

func newSideTree() sideTree {
	return sideTree{calls: make([]sideCall, 1), indexOf: map[callKey]int32{}}
}

// add enters a run, given the side's index for each of its functions.
func (t *sideTree) add(summary *Summary, functions []int32) {
	if summary.total == 0 {
		return
	}
	indexes := make([]int32, len(summary.calls))
	for i, call := range summary.calls {
		if i > 0 {
			indexes[i] = t.callFor(callKey{indexes[call.parent], functions[call.function]})
		}
		t.calls[indexes[i]].self.add(call.self / summary.total)
		t.calls[indexes[i]].total.add(call.total / summary.total)
	}
}

func (t *sideTree) callFor(key callKey) int32 {
	if t.indexOf[key] == 0 {
		t.indexOf[key] = int32(len(t.calls))
		t.calls = append(t.calls, sideCall{callKey: key})
	}
	return t.indexOf[key]
}

// Tree lays the call trees of both sides' typical runs over each other. It is an analysis.CallTree whose
// weights are the mean of the sides, so that a flame graph has room for calls that only one side makes.
type Tree struct {
	// Depth is the number of levels.
	Depth int

	nodes          []analysis.Node
	children       [][]analysis.NodeID
	selves, totals []Change
	// isInDoubt is set for the calls of a function that is in doubt, and for all below them.
	isInDoubt []bool
}

// newTree must be called while the comparison's rows are in the order that rowOf refers to.
func newTree(c *Comparison, typical [2]typicalRun, rowOf [2][]int32) *Tree {
	t := &Tree{nodes: []analysis.Node{{Depth: -1}}, children: make([][]analysis.NodeID, 1)}
	t.isInDoubt = make([]bool, 1)
	selves := make([][2]shares, 1)
	totals := make([][2]shares, 1)
	known := map[callKey]analysis.NodeID{}
	for side := range c.sides {
		calls := c.sides[side].tree.calls
		nodeOf := make([]analysis.NodeID, len(calls))
		for i, call := range calls {
			if i > 0 {
				key := callKey{int32(nodeOf[call.parent]), rowOf[side][call.function]}
				if known[key] == analysis.Root {
					known[key] = t.addNode(nodeOf[call.parent], &c.Rows[key.function])
					selves = append(selves, [2]shares{})
					totals = append(totals, [2]shares{})
				}
				nodeOf[i] = known[key]
			}
			selves[nodeOf[i]][side] = call.self
			totals[nodeOf[i]][side] = call.total
		}
	}
	t.selves = judgeSizes(typical, selves, c.Total)
	t.totals = judgeSizes(typical, totals, c.Total)
	t.weighNodes()
	return t
}

func (t *Tree) addNode(parent analysis.NodeID, row *Row) analysis.NodeID {
	id := analysis.NodeID(len(t.nodes))
	depth := t.nodes[parent].Depth + 1
	node := analysis.Node{
		Parent:   parent,
		Depth:    depth,
		Func:     model.None,
		Function: row.Function,
		Category: row.Category,
	}
	t.nodes = append(t.nodes, node)
	t.isInDoubt = append(t.isInDoubt, row.isInDoubt || t.isInDoubt[parent])
	t.nodes[parent].HasChildren = true
	t.children = append(t.children, nil)
	t.children[parent] = append(t.children[parent], id)
	t.Depth = max(t.Depth, depth+1)
	return id
}

func (t *Tree) weighNodes() {
	root := t.totals[analysis.Root]
	// A narrow call may have been left out of some runs, which would look like a change.
	narrowestJudged := 4 * narrowest * max(math.Abs(root.Before), math.Abs(root.After))
	for id := range t.nodes {
		total := t.totals[id]
		t.nodes[id].Self = (t.selves[id].Before + t.selves[id].After) / 2
		t.nodes[id].Total = (total.Before + total.After) / 2
		isNarrow := max(math.Abs(total.Before), math.Abs(total.After)) < narrowestJudged
		if isNarrow || t.isInDoubt[id] {
			t.selves[id] = t.selves[id].undecided()
			t.totals[id] = total.undecided()
		}
	}
	for _, children := range t.children {
		slices.SortFunc(children, func(a, b analysis.NodeID) int {
			return cmp.Or(cmp.Compare(t.nodes[b].Total, t.nodes[a].Total),
				byName(t.nodes[a].Function, t.nodes[b].Function))
		})
	}
}

// Node describes a node.
func (t *Tree) Node(id analysis.NodeID) analysis.Node { return t.nodes[id] }

// Children returns a node's children, heaviest first. The caller must not change the slice.
func (t *Tree) Children(id analysis.NodeID) []analysis.NodeID { return t.children[id] }

// Change returns a node's figures on both sides.
func (t *Tree) Change(id analysis.NodeID) (self, total diff.Change) {
	return t.selves[id].Change, t.totals[id].Change
}

// MostChangedCall returns the call of a function whose own time changed most, or Root if the tree has none.
func (t *Tree) MostChangedCall(function *analysis.Function) analysis.NodeID {
	best := analysis.Root
	largest := -1.0
	for id := range t.nodes {
		size := math.Abs(t.selves[id].Delta())
		if t.nodes[id].Function == function && size > largest {
			best = analysis.NodeID(id)
			largest = size
		}
	}
	return best
}
