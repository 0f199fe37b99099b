package gecko

import (
	"slices"

	"tokay/internal/longslice"
	"tokay/internal/model/unpack"
	"tokay/model"
)

// role is how a stack's last frame is used. In a library, a leaf is the instruction that was
// running and a caller is a return address, so one row of a file may need both.
type role int

const (
	asLeaf role = iota
	asCaller
)

// byRole holds an index for each role of each row, once it has been made.
type byRole[ID ~int32] [][2]ID

func newByRole[ID ~int32](rows int) byRole[ID] {
	return padded(longslice.Make[[2]ID](0, rows), rows, [2]ID{model.None, model.None})
}

// stackMap adds the rows of one stack table to the profile as they are first used, so that
// a library lists only addresses that were really recorded in that role.
type stackMap struct {
	stacks  *model.Stacks
	callers []int32 // the row that calls each row, or None
	frameOf func(row int32, use role) model.FrameID
	ids     byRole[model.StackID]
	path    []usedRow
	// inKernel, if set, reports whether a row's last frame is the kernel's.
	inKernel func(row int32) bool
}

type usedRow struct {
	row int32
	use role
}

// callerOf returns the row that calls another, and its role. A program does not call the kernel, but is
// interrupted by it at any instruction. So its last frame before the kernel's is no return address.
func (m *stackMap) callerOf(row int32) usedRow {
	caller := m.callers[row]
	if caller != model.None && m.inKernel != nil && m.inKernel(row) && !m.inKernel(caller) {
		return usedRow{caller, asLeaf}
	}
	return usedRow{caller, asCaller}
}

func newStackMap(into *model.Stacks, callers []int32, frameOf func(int32, role) model.FrameID) *stackMap {
	return &stackMap{stacks: into, callers: callers, frameOf: frameOf, ids: newByRole[model.StackID](len(callers))}
}

// checkRoomForStacks fails if that many more stacks, made from a table, would pass the limit.
func (b *builder) checkRoomForStacks(t *table, more int) {
	if len(b.profile.Stacks.Parent) > maxStacks-more {
		b.fail(t, "takes the profile %v", unpack.OverLimit(maxStacks, "stacks"))
	}
}

// stack returns the stack that stands for a row of the file's table.
func (m *stackMap) stack(fileRow model.StackID, use role) model.StackID {
	row := int32(fileRow)
	if row == model.None {
		return model.None
	}
	if id := m.ids[row][use]; id != model.None {
		return id
	}
	m.path = m.path[:0]
	parent := model.StackID(model.None)
	for caller := m.callerOf(row); caller.row != model.None; caller = m.callerOf(caller.row) {
		parent = m.ids[caller.row][caller.use]
		if parent != model.None {
			break
		}
		m.path = append(m.path, caller)
	}
	for _, caller := range slices.Backward(m.path) {
		parent = m.add(parent, caller.row, caller.use)
	}
	return m.add(parent, row, use)
}

func (m *stackMap) add(parent model.StackID, row int32, use role) model.StackID {
	frame := m.frameOf(row, use)
	id := m.ids[row][1-use]
	if id == model.None || m.stacks.Frame[id] != frame {
		id = model.StackID(len(m.stacks.Frame))
		m.stacks.Parent = longslice.Append(m.stacks.Parent, parent)
		m.stacks.Frame = longslice.Append(m.stacks.Frame, frame)
	}
	m.ids[row][use] = id
	return id
}

// prefixes returns each stack's parent. Requiring that it comes first rules out cycles.
func (c *converter) prefixes(t *table) []int32 {
	relative := t.has("prefixOffset")
	name := "prefix"
	if relative {
		name = "prefixOffset"
	}
	c.requireColumn(t, name)
	parents := c.optionalIndexes(t, name, t.rows)
	for row, cell := range parents {
		switch {
		case relative && cell <= 0:
			parents[row] = model.None
		case relative && int(cell) <= row:
			parents[row] = int32(row) - cell
		case relative || int(cell) >= row:
			c.fail(t, "row %d has %s %d, but a stack's caller must come before it", row, name, cell)
		}
	}
	return parents
}

// requireColumn keeps a column that a later version renames from being read as all null.
func (c *converter) requireColumn(t *table, name string) {
	if t.rows > 0 && !t.has(name) {
		c.fail(t, "has no column %q", name)
	}
}
