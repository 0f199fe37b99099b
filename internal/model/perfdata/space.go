package perfdata

import (
	"math/rand/v2"

	"tokay/model"
)

// mapping is a range of addresses that holds code.
type mapping struct {
	start, end uint64
	// An address's Value counts from base, and its Offset is offset.
	base, offset uint64
	space        model.Space
	lib          model.LibID
	// name is set in place of lib for a function that the kernel generated, such as a BPF program.
	name  string
	isJIT bool
}

// addressSpace is the code that a process has mapped at one moment. It never changes, so each sample
// and each forked child keeps just a pointer. A nil one is empty.
//
// It is a treap: a search tree by address, which random priorities keep shallow. A change copies only
// the nodes on one path.
type addressSpace struct {
	start, end  uint64 // what later mappings have left of this one
	mapping     *mapping
	priority    uint32
	left, right *addressSpace
}

// find returns nil for an address at which nothing is mapped.
func (s *addressSpace) find(pc uint64) *mapping {
	for s != nil {
		switch {
		case pc < s.start:
			s = s.left
		case pc >= s.end:
			s = s.right
		default:
			return s.mapping
		}
	}
	return nil
}

// with returns a space in which a mapping replaces whatever was at its addresses.
func (s *addressSpace) with(m *mapping) *addressSpace {
	if m.start >= m.end {
		return s
	}
	added := &addressSpace{start: m.start, end: m.end, mapping: m, priority: rand.Uint32()}
	return join(join(s.below(m.start), added), s.from(m.end))
}

// below returns the part of the space that lies below an address.
func (s *addressSpace) below(address uint64) *addressSpace {
	switch {
	case s == nil:
		return nil
	case s.start >= address:
		return s.left.below(address)
	case s.end > address:
		return join(s.left, s.cutTo(s.start, address))
	}
	root := *s
	root.right = nil
	return join(&root, s.right.below(address))
}

// from returns the part of the space that lies at or above an address.
func (s *addressSpace) from(address uint64) *addressSpace {
	switch {
	case s == nil:
		return nil
	case s.end <= address:
		return s.right.from(address)
	case s.start < address:
		return join(s.cutTo(address, s.end), s.right)
	}
	root := *s
	root.left = nil
	return join(s.left.from(address), &root)
}

// cutTo returns a piece of this node alone. Pieces with equal priorities would make the tree deep.
func (s *addressSpace) cutTo(start, end uint64) *addressSpace {
	return &addressSpace{start: start, end: end, mapping: s.mapping, priority: rand.Uint32()}
}

// join returns the union of two spaces, of which the first lies wholly below the second.
func join(low, high *addressSpace) *addressSpace {
	switch {
	case low == nil:
		return high
	case high == nil:
		return low
	case low.priority > high.priority:
		root := *low
		root.right = join(low.right, high)
		return &root
	}
	root := *high
	root.left = join(low, high.left)
	return &root
}
