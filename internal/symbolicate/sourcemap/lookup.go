package sourcemap

import (
	"cmp"
	"context"
	"math"
	"slices"
)

// Position is a place in a text. Both numbers count from 0, and the column counts UTF-16 units.
type Position struct{ Line, Column int32 }

// Compare orders positions as the text does.
func (p Position) Compare(other Position) int {
	return cmp.Or(cmp.Compare(p.Line, other.Line), cmp.Compare(p.Column, other.Column))
}

// Segment says where the generated code from one column on comes from. The zero value is no segment.
type Segment struct {
	Exists bool
	// Mapped is false for code that has no original, and the fields after Column are then unset.
	Mapped bool
	Column int32
	// Source indexes Map.Sources.
	Source   int32
	Original Position

	name int32
}

// Answer holds the segments on either side of a position, on its line.
type Answer struct {
	// Segment is the last one at or before the position, which is the one that maps it.
	Segment
	// Next is the first one after the position.
	Next Segment
}

// Lookup answers for each position of the generated script. It checks all the mappings, so a damaged map
// fails whatever is asked of it.
func (m *Map) Lookup(ctx context.Context, positions []Position) ([]Answer, error) {
	c := &collector{positions: slices.Compact(slices.SortedFunc(slices.Values(positions), Position.Compare))}
	c.answers = make([]Answer, len(c.positions))
	for i := range m.parts {
		c.limit = Position{math.MaxInt32, math.MaxInt32}
		if i+1 < len(m.parts) {
			c.limit = m.parts[i+1].offset
		}
		if err := m.parts[i].decode(ctx, c); err != nil {
			return nil, err
		}
	}
	c.fillGaps()
	answers := make([]Answer, len(positions))
	for i, position := range positions {
		at, _ := slices.BinarySearchFunc(c.positions, position, Position.Compare)
		answers[i] = c.answers[at]
	}
	return answers, nil
}

// collector keeps, of all the segments that it is shown, those nearest to some positions.
// Segments may come in any order within a line.
type collector struct {
	positions []Position // sorted and distinct
	answers   []Answer
	// limit is where the next section begins. Segments from there on are dropped.
	limit Position

	line int32
	// The positions on the line are those from first up to end. The last segment lay just before cursor.
	first, end, cursor int
}

// startLine reports whether any position lies on the line.
func (c *collector) startLine(line int64) bool {
	if len(c.positions) == 0 || line > int64(c.limit.Line) {
		return false
	}
	c.line = int32(line)
	c.first = c.search(0)
	c.cursor = c.first
	if c.first == len(c.positions) || c.positions[c.first].Line != c.line {
		return false
	}
	c.end = c.search(math.MaxInt32)
	return true
}

// search returns the index of the first position at or after a column of the line.
func (c *collector) search(column int32) int {
	at, _ := slices.BinarySearchFunc(c.positions, Position{c.line, column}, Position.Compare)
	return at
}

// add offers a segment to the positions on either side of it.
func (c *collector) add(segment Segment) {
	if c.line == c.limit.Line && segment.Column >= c.limit.Column {
		return
	}
	passed := c.cursor < c.end && c.positions[c.cursor].Column < segment.Column
	wentBack := c.cursor > c.first && c.positions[c.cursor-1].Column >= segment.Column
	if passed || wentBack {
		c.cursor = c.search(segment.Column)
	}
	if c.cursor < c.end {
		kept := &c.answers[c.cursor].Segment
		// Of several segments at one column, the first maps that column and the last maps what follows.
		isExact := kept.Column == c.positions[c.cursor].Column
		if !kept.Exists || segment.Column > kept.Column || segment.Column == kept.Column && !isExact {
			*kept = segment
		}
		if segment.Column == c.positions[c.cursor].Column && c.cursor+1 < c.end {
			c.offerToFollowing(segment)
		}
	}
	if c.cursor > c.first {
		next := &c.answers[c.cursor-1].Next
		if !next.Exists || segment.Column < next.Column {
			*next = segment
		}
	}
}

// offerToFollowing makes an answer the same whether or not the segment's own column was asked for too.
func (c *collector) offerToFollowing(segment Segment) {
	kept := &c.answers[c.cursor+1].Segment
	if !kept.Exists || segment.Column >= kept.Column {
		*kept = segment
	}
}

// fillGaps answers the positions that have no segment between themselves and their neighbour.
func (c *collector) fillGaps() {
	for i := 1; i < len(c.answers); i++ {
		if !c.answers[i].Exists && c.positions[i].Line == c.positions[i-1].Line {
			c.answers[i].Segment = c.answers[i-1].Segment
		}
	}
	for i := len(c.answers) - 2; i >= 0; i-- {
		if !c.answers[i].Next.Exists && c.positions[i].Line == c.positions[i+1].Line {
			c.answers[i].Next = c.answers[i+1].Next
		}
	}
}
