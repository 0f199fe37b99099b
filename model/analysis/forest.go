package analysis

import "tokay/model"

const none = model.None

// forest is a set of trees in preorder, so that a subtree is a span of rows:
//
//	row  parent  end
//	0    none    4     A
//	1    0       3       B
//	2    1       3         C
//	3    0       4       D
type forest struct {
	parent []int32
	end    []int32 // the first row after the subtree
}

func (f *forest) len() int32 { return int32(len(f.parent)) }

func (f *forest) contains(ancestor, row int32) bool { return ancestor <= row && row < f.end[ancestor] }

// ancestors returns the rows above one, nearest first.
func (f *forest) ancestors(row int32) (rows []int32) {
	for row = f.parent[row]; row != none; row = f.parent[row] {
		rows = append(rows, row)
	}
	return rows
}

// layOut puts nodes whose parents precede them in preorder, and returns the row of each.
func layOut(parents []int32) (f forest, rowOf []int32) {
	n := len(parents)
	// A node's cell counts its descendants until it is placed, and then holds its next child's row.
	cells := make([]int32, n)
	for node := n - 1; node >= 0; node-- {
		if parent := parents[node]; parent != none {
			cells[parent] += cells[node] + 1
		}
	}
	f, rowOf = forest{parent: make([]int32, n), end: make([]int32, n)}, make([]int32, n)
	var nextRoot int32
	for node, parent := range parents {
		next, parentRow := &nextRoot, int32(none)
		if parent != none {
			next, parentRow = &cells[parent], rowOf[parent]
		}
		row := *next
		*next += cells[node] + 1
		rowOf[node], f.parent[row], f.end[row] = row, parentRow, *next
		cells[node] = row + 1
	}
	return f, rowOf
}

// mapping takes one numbering of rows to another. A nil mapping changes nothing.
type mapping []int32

func (m mapping) at(i int32) int32 {
	if m == nil {
		return i
	}
	return m[i]
}

// filled returns the same mapping as a slice of n cells.
func (m mapping) filled(n int32) mapping {
	if m == nil {
		m = make(mapping, n)
		for i := range n {
			m[i] = i
		}
	}
	return m
}
