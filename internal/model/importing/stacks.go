package importing

import (
	"slices"

	"tokay/model"
)

// PendingStacks holds the stacks of a file that may describe its frames only after them.
// It knows a frame by a number that the reader chooses. The zero value is ready for use.
type PendingStacks struct {
	nodes    []pendingNode
	ids      map[pendingNode]PendingStack
	resolved []model.StackID
}

// PendingStack indexes a PendingStacks. The empty stack is model.None.
type PendingStack int32

type pendingNode struct {
	caller PendingStack
	frame  int32
}

// Len returns the number of distinct stacks, with all their callers.
func (s *PendingStacks) Len() int { return len(s.nodes) }

// Add returns the stack in which a caller calls a frame.
func (s *PendingStacks) Add(caller PendingStack, frame int32) PendingStack {
	node := pendingNode{caller, frame}
	id, found := s.ids[node]
	if found {
		return id
	}
	if s.ids == nil {
		s.ids = map[pendingNode]PendingStack{}
	}
	id = PendingStack(len(s.nodes))
	s.ids[node] = id
	s.nodes = append(s.nodes, node)
	s.resolved = append(s.resolved, model.None)
	return id
}

// Top returns the last frame of a stack that is not empty, and the stack that calls it.
func (s *PendingStacks) Top(stack PendingStack) (frame int32, caller PendingStack) {
	return s.nodes[stack].frame, s.nodes[stack].caller
}

// Resolve adds some stacks to a profile. It asks frameOf only for the frames that they hold.
func (s *PendingStacks) Resolve(b *Builder, stacks []PendingStack, frameOf func(int32) model.FrameID) []model.StackID {
	ids := make([]model.StackID, len(stacks))
	var missing []PendingStack
	for row, stack := range stacks {
		missing = missing[:0]
		for stack != model.None && s.resolved[stack] == model.None {
			missing = append(missing, stack)
			stack = s.nodes[stack].caller
		}
		id := model.StackID(model.None)
		if stack != model.None {
			id = s.resolved[stack]
		}
		for _, callee := range slices.Backward(missing) {
			id = b.Stack(id, frameOf(s.nodes[callee].frame))
			s.resolved[callee] = id
		}
		ids[row] = id
	}
	return ids
}
