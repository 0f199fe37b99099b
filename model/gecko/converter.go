package gecko

import (
	"fmt"
	"slices"
	"strconv"
	"unsafe"

	"tokay/internal/model/unpack"
	"tokay/model"
)

// converter checks the cells of tables, and turns them into the model's columns. It knows only what the
// outermost "meta" says, so each thread can be converted by a copy, on any goroutine. Its first error sticks.
type converter struct {
	era         era
	interval    float64
	axisInBytes bool

	categories    []model.Category // that a cell may point at; more may be added for old markers
	categoryFlags bool             // category cells hold the old flags
	otherCategory model.CategoryID

	hasUnlistedCategory bool
	err                 error
}

// convertedThread is a thread in the model's form, but for its stacks: these are still rows of the file's table.
type convertedThread struct {
	model.Thread
	// markerCategories are the file's own cells, kept if categories must be guessed for the null ones.
	markerCategories column
}

// convertThread converts a thread whose stacks are rows of a table of that length.
func (c *converter) convertThread(t *thread, stackRows int, clock clock) *convertedThread {
	out := &convertedThread{Thread: t.Thread}
	out.Samples = c.samples(&t.samples, stackRows, clock)
	out.JSAllocations = c.allocations(&t.jsAllocations, stackRows, clock)
	out.NativeAllocations = c.allocations(&t.nativeAllocations, stackRows, clock)
	out.Markers = c.markers(t, out.Samples.Time, stackRows, clock)
	t.samples.release()
	if c.era.uncategorizedMarkers {
		out.markerCategories = t.markers.columns["category"]
	} else {
		t.markers.release()
	}
	return out
}

// replaceStacks replaces every stack that a thread refers to. Only the last frame of a sample was running.
func (t *convertedThread) replaceStacks(replace func(model.StackID, role) model.StackID) {
	for row, stack := range t.Samples.Stack {
		t.Samples.Stack[row] = replace(stack, asLeaf)
	}
	for _, stacks := range [][]model.StackID{t.JSAllocations.Stack, t.NativeAllocations.Stack} {
		for row, stack := range stacks {
			stacks[row] = replace(stack, asCaller)
		}
	}
	causes := t.Markers.Causes
	for i := range causes {
		causes[i].Stack = replace(causes[i].Stack, asCaller)
	}
}

// fail records a fault in a table.
func (c *converter) fail(t *table, format string, args ...any) {
	if c.err == nil {
		c.err = unpack.At(t.offset, fmt.Errorf("%s %s", t.name, fmt.Sprintf(format, args...)))
	}
}

// numbers returns a column that must hold nothing else.
func (c *converter) numbers(t *table, name string) column {
	cells := t.columns[name]
	if len(cells.texts) > 0 {
		c.fail(t, "row %d has text for its %s", len(cells.texts)-1, name)
	}
	return cells
}

// optionalIndexes returns a column of indexes into something of count items. Null and -1 are None.
func (c *converter) optionalIndexes(t *table, name string, count int) []int32 {
	return indexColumn[int32](c, t, name, count)
}

// indexColumn is optionalIndexes for any type of index. It uses up a column that holdsIndexes.
func indexColumn[ID ~int32](c *converter, t *table, name string, count int) []ID {
	cells := c.numbers(t, name)
	refuse := func(row int, cell float64) {
		c.fail(t, "row %d has %s %s, but there are only %d", row, name, strconv.FormatFloat(cell, 'f', -1, 64), count)
	}
	indexes := padded(cells.indexes, t.rows, model.None)[:t.rows]
	for row, index := range indexes[:min(len(cells.indexes), t.rows)] {
		if int(index) >= count {
			indexes[row] = model.None
			refuse(row, float64(index))
		}
	}
	for row, cell := range cells.numbers[:min(len(cells.numbers), t.rows)] {
		if isIndex(cell, count) {
			indexes[row] = int32(cell)
		} else if !isNull(cell) && cell != model.None {
			refuse(row, cell)
		}
	}
	// Every ID is an int32, and a copy would double the column's memory.
	return unsafe.Slice((*ID)(unsafe.Pointer(unsafe.SliceData(indexes))), len(indexes))
}

// indexes is optionalIndexes for a column that every row needs.
func (c *converter) indexes(t *table, name string, count int) []int32 {
	indexes := c.optionalIndexes(t, name, count)
	row := slices.Index(indexes, model.None)
	if row >= 0 {
		c.fail(t, "row %d has no %s", row, name)
	}
	return indexes
}
