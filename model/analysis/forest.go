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

func newForest(rows int) forest { return forest{parent: make([]int32, rows), end: make([]int32, rows)} }

// layOut fills the forest with nodes whose parents precede them, and writes the row of each into rowOf,
// which must hold zeros. It needs no other memory, since fresh memory costs as much as the work itself.
func (f *forest) layOut(parents, rowOf []int32) {
	countDescendants(parents, rowOf)
	// A row's end grows with each child, and so is where the next child goes.
	above, ends := f.parent, f.end
	nextRoot := int32(0)
	row := int32(none)
	for node, parent := range parents {
		size := rowOf[node] + 1
		parentRow := row
		switch parent {
		case none:
			parentRow = none
			row = nextRoot
			nextRoot += size
		case int32(node - 1):
			row++
			ends[parentRow] = row + size
		default:
			parentRow = rowOf[parent]
			row = ends[parentRow]
			ends[parentRow] = row + size
		}
		rowOf[node] = row
		above[row] = parentRow
		ends[row] = row + 1
	}
}

// countDescendants adds the number of each node's descendants to its cell. Most nodes come right after their
// parent. Like layOut, it keeps such a node's figure in a variable, which is a third quicker than reading back
// a cell that has just been written.
func countDescendants(parents, counts []int32) {
	fromNext := int32(0)
	for node := len(parents) - 1; node >= 0; node-- {
		count := counts[node] + fromNext
		counts[node] = count
		fromNext = 0
		switch parents[node] {
		case none:
		case int32(node - 1):
			fromNext = count + 1
		default:
			counts[parents[node]] += count + 1
		}
	}
}

// mapping takes one numbering of rows to another. A nil mapping changes nothing.
type mapping []int32

func (m mapping) at(i int32) int32 {
	if m == nil {
		return i
	}
	return m[i]
}

// shifts is a mapping that holds how far each row has moved, so that zeros change nothing. So does nil.
type shifts []int32

func (s shifts) at(row int32) int32 {
	if s == nil {
		return row
	}
	return row + s[row]
}

func (s shifts) set(row, to int32) { s[row] = to - row }
