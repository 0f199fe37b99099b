package analysis

import (
	"cmp"
	"context"
	"slices"

	"tokay/model"
)

// SourceLine is a place in a source file. Line is 0 if unknown.
type SourceLine struct {
	File string
	Line int32
}

// LineWeights is the time spent on one line.
type LineWeights struct {
	SourceLine
	Weights
}

// AddressWeights is the time spent at one instruction. For a call, Address lies inside it.
type AddressWeights struct {
	Lib model.LibID
	model.Location
	Weights
}

// Line returns the line that a node's heaviest call was executing, or failing that the
// start of its function.
func (t *Tree) Line(id NodeID) SourceLine {
	if id == Root {
		return SourceLine{}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	n := &t.nodes[id]
	line := t.view.line(n.example.at)
	line.Line = cmp.Or(line.Line, t.view.shape.functions.At(n.fn).Line)
	return line
}

func (v *View) line(row int32) SourceLine {
	fn, frame := v.shape.functions.At(v.shape.fn[row]), v.shape.frame(row)
	switch {
	case fn.Collapsed || fn.Unnamed():
		return SourceLine{File: fn.File}
	case frame.Func != none:
		return SourceLine{fn.File, frame.Line}
	}
	call := v.locate(frame).Calls[v.shape.inline(row)]
	return SourceLine{call.File, call.Line}
}

func (v *View) locate(frame *model.Frame) model.Location {
	return v.analyzer.symbols.Locate(v.analyzer.profile, frame.Lib, frame.Address)
}

// numbering gives distinct values the numbers 0, 1, 2 and so on.
type numbering[K comparable] map[K]int32

func (n numbering[K]) of(key K) int32 {
	number, ok := n[key]
	if !ok {
		number = int32(len(n))
		n[key] = number
	}
	return number
}

// Lines returns the sampled lines of a function, in order of file and line.
func (v *View) Lines(ctx context.Context, fn FuncID) ([]LineWeights, error) {
	lines := numbering[SourceLine]{}
	tallies, err := v.tally(ctx, func(row int32) int32 {
		if v.shape.fn[row] != fn {
			return none
		}
		return lines.of(v.line(row))
	})
	if err != nil {
		return nil, err
	}
	var list []LineWeights
	for line, key := range lines {
		list = append(list, LineWeights{line, v.weights(&tallies[key])})
	}
	slices.SortFunc(list, func(a, b LineWeights) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	return list, nil
}

// Addresses returns the sampled instructions of a function, in order of address. They lie in
// several enclosing functions if it was inlined. Self includes what was inlined into it.
func (v *View) Addresses(ctx context.Context, fn FuncID) ([]AddressWeights, error) {
	s, addresses := v.shape, numbering[uint64]{}
	tallies, err := v.tally(ctx, func(row int32) int32 {
		// The rows inlined into the function share its stack, and so its address.
		at := row
		for s.fn[at] != fn {
			if !s.inlined(at) {
				return none
			}
			if at = s.caller[at]; at == none || s.stack(at) != s.stack(row) {
				return none
			}
		}
		if frame := s.frame(row); frame.Func == none {
			return addresses.of(v.locate(frame).Address)
		}
		return none
	})
	if err != nil {
		return nil, err
	}
	list := make([]AddressWeights, len(tallies))
	for key := range tallies {
		frame := s.frame(tallies[key].example)
		list[key] = AddressWeights{frame.Lib, v.locate(frame), v.weights(&tallies[key])}
	}
	slices.SortFunc(list, func(a, b AddressWeights) int { return cmp.Compare(a.Address, b.Address) })
	return list, nil
}
