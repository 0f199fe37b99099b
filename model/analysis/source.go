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

// Line returns the line that a node's busiest call was executing, or failing that the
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
	fn := v.shape.functions.At(v.shape.fn[row])
	frame := v.shape.frame(row)
	switch {
	case fn.collapsed || fn.otherCode || fn.Unnamed():
		return SourceLine{File: fn.File}
	case frame.Func != none:
		place := v.place(row)
		if place.File != fn.File && fn.Kind == model.Script {
			return SourceLine{place.File, place.Line}
		}
		return SourceLine{fn.File, place.Line}
	}
	call := v.locate(frame).Calls[v.shape.inline(row)]
	return SourceLine{call.File, call.Line}
}

// place returns what a row of a recorded function was executing.
func (v *View) place(row int32) model.ScriptPlace {
	p := v.analyzer.profile
	return v.analyzer.scripts.Place(p, p.Stacks.Frame[v.shape.stack(row)])
}

func (v *View) locate(frame *model.Frame) model.Location {
	return v.analyzer.symbols.Locate(v.analyzer.profile, frame.Lib, frame.Address)
}

// tallyPositions sums the rows that lie inside a function's code by their line or address, and returns the
// distinct positions beside their tallies. It asks for the position of each frame and inline level once.
func tallyPositions[P comparable](
	ctx context.Context, v *View, inside func(row int32) bool, positionOf func(row int32) P,
) ([]P, []tally, error) {
	s := v.shape
	var positions []P
	keys, keyAt := map[P]int32{}, map[int32]int32{}
	site := func(row int32) int32 { return s.rows.site(s.unmoved(row)) }
	for row := range s.len() {
		if s.fn[row] < 0 || !inside(row) {
			continue
		}
		if _, ok := keyAt[site(row)]; !ok {
			position := positionOf(row)
			if _, ok := keys[position]; !ok {
				keys[position] = int32(len(positions))
				positions = append(positions, position)
			}
			keyAt[site(row)] = keys[position]
		}
	}
	tallies, err := v.tally(ctx, len(positions), func(row int32) int32 {
		if !inside(row) {
			return none
		}
		return keyAt[site(row)]
	})
	return positions, tallies, err
}

// Lines returns the sampled lines of a function, in order of file and line.
func (v *View) Lines(ctx context.Context, fn FuncID) ([]LineWeights, error) {
	lines, tallies, err := tallyPositions(ctx, v, func(row int32) bool { return v.shape.fn[row] == fn }, v.line)
	if err != nil {
		return nil, err
	}
	var list []LineWeights
	for key, line := range lines {
		if t := &tallies[key]; t.sampled() {
			list = append(list, LineWeights{line, v.weightsOf(t)})
		}
	}
	slices.SortFunc(list, func(a, b LineWeights) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
	return list, nil
}

// Addresses returns the sampled instructions of a function, in order of address. They lie in
// several enclosing functions if it was inlined. Self includes what was inlined into it.
func (v *View) Addresses(ctx context.Context, fn FuncID) ([]AddressWeights, error) {
	s := v.shape
	_, tallies, err := tallyPositions(ctx, v,
		func(row int32) bool { return s.executes(row, fn) && s.frame(row).Func == none },
		func(row int32) uint64 { return v.locate(s.frame(row)).Address })
	if err != nil {
		return nil, err
	}
	var list []AddressWeights
	for key := range tallies {
		if t := &tallies[key]; t.sampled() {
			frame := s.frame(t.busiest.index())
			list = append(list, AddressWeights{frame.Lib, v.locate(frame), v.weightsOf(t)})
		}
	}
	slices.SortFunc(list, func(a, b AddressWeights) int { return cmp.Compare(a.Address, b.Address) })
	return list, nil
}

// executes reports whether a row is a call of a function, or is inlined into one.
func (s *shape) executes(row int32, fn FuncID) bool {
	for s.fn[row] != fn {
		caller := s.caller(row)
		if !s.inlined(row) || caller == none || s.stack(caller) != s.stack(row) {
			return false
		}
		row = caller
	}
	return true
}
