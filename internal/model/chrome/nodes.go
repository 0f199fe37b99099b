package chrome

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"

	"tokay/model"
)

// The names that V8 gives to time outside all functions.
const (
	rootName      = "(root)"
	idleName      = "(idle)"
	programName   = "(program)"
	collectorName = "(garbage collector)"
)

var labelCategories = map[string]model.CategoryID{
	rootName:      model.CategoryOther,
	idleName:      model.CategoryIdle,
	programName:   model.CategoryOther,
	collectorName: model.CategoryGC,
}

// callTree turns the nodes of one profile into stacks. It makes only those that a sample needs.
type callTree struct {
	builder *model.Builder
	byID    map[int64]*call
}

// call is a node with its place in the tree.
type call struct {
	*node
	parent  *call
	frame   model.FrameID
	stack   model.StackID
	visited bool // it lies on a path that resolve has taken
	known   bool // frame and stack are set
	lines   *lineDealer
}

func newCallTree(builder *model.Builder, nodes []node) *callTree {
	tree := &callTree{builder: builder, byID: make(map[int64]*call, len(nodes))}
	calls := make([]call, len(nodes))
	for i := range nodes {
		calls[i] = call{node: &nodes[i], lines: newLineDealer(nodes[i].PositionTicks)}
		tree.byID[nodes[i].ID] = &calls[i]
	}
	for i := range calls {
		c := &calls[i]
		if c.Parent != nil {
			c.parent = tree.byID[*c.Parent]
		}
		for _, id := range c.Children {
			child := tree.byID[id]
			if child != nil {
				child.parent = c
			}
		}
	}
	return tree
}

// resolve sets the frame and the stack of a call and of its callers.
func (t *callTree) resolve(leaf *call) error {
	var path []*call
	for c := leaf; c != nil && !c.known; c = c.parent {
		if c.visited {
			return fmt.Errorf("node %d of the profile is among its own callers", c.ID)
		}
		c.visited = true
		path = append(path, c)
	}
	for _, c := range slices.Backward(path) {
		c.frame = t.frameOf(c.CallFrame)
		c.stack = t.builder.Stack(c.callers(), c.frame)
		c.known = true
	}
	return nil
}

// callers returns the stack of a call's parent. The root, which every stack has, is left out.
func (c *call) callers() model.StackID {
	if c.parent == nil || c.parent.is(rootName) {
		return model.None
	}
	return c.parent.stack
}

func (c *call) is(label string) bool {
	return c.CallFrame.FunctionName == label && c.CallFrame.URL == ""
}

func (t *callTree) frameOf(recorded callFrame) model.FrameID {
	frame := model.BlankFrame()
	category, isLabel := labelCategories[recorded.FunctionName]
	if isLabel && recorded.URL == "" {
		frame.Category = category
		label := model.Func{Name: recorded.FunctionName, RelevantForJS: category == model.CategoryGC}
		return t.builder.FuncFrame(frame, t.builder.Func(label))
	}
	frame.Category = model.CategoryJavaScript
	return t.builder.FuncFrame(frame, t.builder.Func(model.Func{
		Name:   cmp.Or(recorded.FunctionName, "(anonymous)"),
		Kind:   model.Script,
		File:   recorded.URL,
		Line:   countedFromOne(recorded.LineNumber),
		Column: countedFromOne(recorded.ColumnNumber),
	}))
}

// countedFromOne returns 0 for an unknown position.
func countedFromOne(position *int32) int32 {
	if position == nil || *position < 0 || *position == math.MaxInt32 {
		return 0
	}
	return *position + 1
}

// stackAt returns the stack of a resolved call that is running a line and column, which are 0 if unknown.
func (t *callTree) stackAt(c *call, line, column int32) model.StackID {
	if line == 0 && c.lines != nil {
		line = c.lines.next()
	}
	// The line of a built-in function is its caller's.
	if line <= 0 || c.CallFrame.URL == "" {
		return c.stack
	}
	frame := t.builder.Profile().Frames[c.frame]
	frame.Line = line
	frame.Column = column
	return t.builder.Stack(c.callers(), t.builder.FuncFrame(frame, frame.Func))
}

// lineDealer shares out a node's samples among its lines. A .cpuprofile counts the samples of each line, but does
// not say which they were. So each line gets its count, scattered evenly over the node's samples.
type lineDealer struct {
	lines []int32
	ends  []int64 // the number of ticks up to and including each line
	// Stepping by stride, which has no factor in common with the number of ticks, visits each tick once.
	tick, stride int64
}

// newLineDealer returns nil if no line has a sample.
func newLineDealer(counts []lineTicks) *lineDealer {
	var d lineDealer
	var total int64
	for _, count := range counts {
		if count.Ticks > 0 {
			total += int64(count.Ticks)
			d.lines = append(d.lines, count.Line)
			d.ends = append(d.ends, total)
		}
	}
	if total == 0 {
		return nil
	}
	d.stride = int64(float64(total) / math.Phi)
	for greatestCommonDivisor(d.stride, total) != 1 {
		d.stride++
	}
	return &d
}

func (d *lineDealer) next() int32 {
	d.tick = (d.tick + d.stride) % d.ends[len(d.ends)-1]
	return d.lines[sort.Search(len(d.ends), func(i int) bool { return d.ends[i] > d.tick })]
}

func greatestCommonDivisor(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
