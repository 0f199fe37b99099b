package codeview

import (
	"cmp"
	"slices"

	"tokay/model"
)

const (
	// maxLanes is how many arrows may run beside each other and still be told apart.
	maxLanes = 5
	// longestArrow is in rows. A longer arrow would only be a line whose ends are out of sight.
	longestArrow = 120
)

// Arrow is a jump from one row to another. Lane 0 is next to the instructions.
type Arrow struct{ From, To, Lane int }

// Ends returns the arrow's upper and lower row.
func (a Arrow) Ends() (top, bottom int) { return min(a.From, a.To), max(a.From, a.To) }

// IsLoop reports whether the jump goes back.
func (a Arrow) IsLoop() bool { return a.To <= a.From }

func (a Arrow) length() int {
	top, bottom := a.Ends()
	return bottom - top
}

// layOutArrows gives each jump the innermost lane that is free, the shortest jumps first, so that nested loops
// nest. Jumps to one row may share a lane. Those that find none are left out.
func layOutArrows(rows []Instruction) (arrows []Arrow, lanes int) {
	var jumps []Arrow
	for from := range rows {
		jump := Arrow{From: from, To: rows[from].JumpsTo}
		if jump.To != model.None && jump.length() <= longestArrow {
			jumps = append(jumps, jump)
		}
	}
	slices.SortStableFunc(jumps, func(a, b Arrow) int { return cmp.Compare(a.length(), b.length()) })

	// targets holds for each lane and row the target of the arrow that passes there.
	var targets [maxLanes][]int32
	for lane := range targets {
		targets[lane] = slices.Repeat([]int32{model.None}, len(rows))
	}
	for _, jump := range jumps {
		top, bottom := jump.Ends()
		isTaken := func(target int32) bool { return target != model.None && int(target) != jump.To }
		isFree := func(lane []int32) bool { return !slices.ContainsFunc(lane[top:bottom+1], isTaken) }
		jump.Lane = slices.IndexFunc(targets[:], isFree)
		if jump.Lane < 0 {
			continue
		}
		for row := top; row <= bottom; row++ {
			targets[jump.Lane][row] = int32(jump.To)
		}
		arrows = append(arrows, jump)
		lanes = max(lanes, jump.Lane+1)
	}
	return arrows, lanes
}

// ArrowFrom returns the arrow of a row that jumps. One that is not among the Arrows gets the lane beyond them.
func (a *Assembly) ArrowFrom(row int) Arrow {
	if at := slices.IndexFunc(a.Arrows, func(arrow Arrow) bool { return arrow.From == row }); at >= 0 {
		return a.Arrows[at]
	}
	return Arrow{From: row, To: a.Rows[row].JumpsTo, Lane: a.Lanes}
}
