package perfdata

import (
	"math/rand/v2"

	"tokay/internal/model/unwind"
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
	// binary is lib for the unwinder. It is nil for the kernel and for JIT code.
	binary *unwind.Library
}

// addressSpace is the code that a process has mapped at one moment. It never changes, so each sample
// and each forked child keeps just a pointer. A nil one is empty.
//
// It is a treap: a search tree by address, which random priorities keep shallow. A change copies only
// the nodes on one path.
type addressSpace struct {
	mapping     *mapping
	part        unwind.Mapping // what later mappings have left of it
	priority    uint32
	left, right *addressSpace
}

// nodeAt returns nil for an address at which nothing is mapped.
func (s *addressSpace) nodeAt(pc uint64) *addressSpace {
	for s != nil {
		switch {
		case pc < s.part.Start:
			s = s.left
		case pc >= s.part.End:
			s = s.right
		default:
			return s
		}
	}
	return nil
}

// find returns the mapping that holds an address, or nil.
func (s *addressSpace) find(pc uint64) *mapping {
	node := s.nodeAt(pc)
	if node == nil {
		return nil
	}
	return node.mapping
}

// At is find for the unwinder.
func (s *addressSpace) At(pc uint64) *unwind.Mapping {
	node := s.nodeAt(pc)
	if node == nil {
		return nil
	}
	return &node.part
}

// Highest returns the highest address that is mapped, or 0 if none is.
func (s *addressSpace) Highest() uint64 {
	highest := uint64(0)
	for ; s != nil; s = s.right {
		highest = s.part.End - 1
	}
	return highest
}

// with returns a space in which a mapping replaces whatever was at its addresses.
func (s *addressSpace) with(m *mapping) *addressSpace {
	if m.start >= m.end {
		return s
	}
	added := m.node(m.start, m.end)
	return join(join(s.below(m.start), added), s.from(m.end))
}

// below returns the part of the space that lies below an address.
func (s *addressSpace) below(address uint64) *addressSpace {
	switch {
	case s == nil:
		return nil
	case s.part.Start >= address:
		return s.left.below(address)
	case s.part.End > address:
		return join(s.left, s.mapping.node(s.part.Start, address))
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
	case s.part.End <= address:
		return s.right.from(address)
	case s.part.Start < address:
		return join(s.mapping.node(address, s.part.End), s.right)
	}
	root := *s
	root.left = nil
	return join(s.left.from(address), &root)
}

// node returns a space that holds only a part of the mapping. Each part has a priority of its own,
// since equal ones would make the tree deep.
func (m *mapping) node(start, end uint64) *addressSpace {
	part := unwind.Mapping{Start: start, End: end, Offset: start - m.base + m.offset, Library: m.binary}
	return &addressSpace{mapping: m, part: part, priority: rand.Uint32()}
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
