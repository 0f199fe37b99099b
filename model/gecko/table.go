package gecko

import (
	"fmt"
	"math"
	"slices"
	"unicode/utf8"

	"tokay/internal/longslice"
)

// table holds the cells of a raw table (a schema and rows) or a processed one (named
// columns). Keys come in any order, so cells get their meaning only once it is complete.
// The zero table is an absent one.
type table struct {
	name    string
	offset  int64
	rows    int
	columns map[string]column
	unit    string // weightType
}

// column ends at its last cell that is not null, so one of nulls costs nothing.
type column struct {
	numbers []float64
	texts   []string
	// indexes is set by indexCells. The other two then hold only the cells that are no indexes.
	indexes []int32
}

func (c column) at(row int) float64 {
	if row < len(c.numbers) {
		return c.numbers[row]
	}
	return null
}

func (c column) text(row int) string {
	if row < len(c.texts) {
		return c.texts[row]
	}
	return ""
}

func (t *table) has(name string) bool {
	_, found := t.columns[name]
	return found
}

// drop lets go of a column that will not be read again.
func (t *table) drop(name string) { delete(t.columns, name) }

// padded returns cells with at least n of them.
func padded[T any](cells []T, n int, filler T) []T {
	known := len(cells)
	if known >= n {
		return cells
	}
	cells = slices.Grow(cells, n-known)[:n]
	for i := known; i < n; i++ {
		cells[i] = filler
	}
	return cells
}

// position converts a line, a column or the like. One that makes no sense is 0.
func position(cell float64) int32 {
	if cell >= 0 && cell <= math.MaxInt32 {
		return int32(cell)
	}
	return 0
}

// identifier converts an ID of up to 64 bits. One that makes no sense is 0.
func identifier(cell float64) uint64 {
	if cell >= 0 && cell < math.MaxUint64 {
		return uint64(cell)
	}
	return 0
}

// table reads a table of either shape. Objects in its cells go to payloads, if there is one.
func (d *decoder) table(name string, payloads *payloadReader) table {
	first := d.peek()
	t := table{name: name, offset: d.offset(), columns: map[string]column{}}
	if first == '[' {
		// Some writers have an empty list for a table without rows.
		for range d.elements() {
			d.failAt(t.offset, fmt.Errorf("%s must begin with {, not [", name))
		}
		return table{}
	}
	if !d.require('{', name) {
		return t
	}
	var schema map[string]float64
	var byPosition []column
	length := null
	for key := range d.members() {
		switch {
		case key == "schema":
			schema = d.schema()
		case key == "length":
			length = d.float()
		case key == "weightType":
			t.unit = d.text()
		case d.peek() != '[':
		case key == "data":
			byPosition = d.cells(&t, key, payloads)
		case holdsIndexes(key):
			d.spend(growthFactor * entryMemory)
			t.columns[key] = d.indexCells(&t)
		default:
			d.cells(&t, key, nil)
		}
	}
	if err := t.settle(schema, byPosition, length); err != nil {
		d.failAt(t.offset, err)
	}
	return t
}

func (s *scanner) schema() map[string]float64 {
	schema := map[string]float64{}
	for name := range s.members() {
		// One column too many is enough for the schema to be refused.
		if len(schema) <= maxColumns {
			schema[name] = s.float()
		}
	}
	return schema
}

// settle names the columns of a raw table, and checks the length of a processed one.
func (t *table) settle(schema map[string]float64, byPosition []column, length float64) error {
	if schema == nil && len(byPosition) > 0 {
		return fmt.Errorf("%s has rows but no schema", t.name)
	}
	var taken [maxColumns]bool
	for name, place := range schema {
		if !isIndex(place, maxColumns) || taken[int(place)] {
			return fmt.Errorf("the schema of %s must number its columns, each differently and below %d",
				t.name, maxColumns)
		}
		taken[int(place)] = true
		t.columns[name] = padded(byPosition, maxColumns, column{})[int(place)]
	}
	if !isNull(length) {
		if !isIndex(length, t.rows+1) {
			return fmt.Errorf("%s has length %v, but its longest column has %d cells", t.name, length, t.rows)
		}
		t.rows = int(length)
	}
	return nil
}

func isIndex(cell float64, count int) bool {
	return cell >= 0 && cell < float64(count) && cell == float64(int(cell))
}

// cells reads an array that is either all the rows of a raw table, which it returns as
// columns, or one column of a processed table, which it adds to t.
func (d *decoder) cells(t *table, key string, payloads *payloadReader) []column {
	more := d.enter(']')
	hasRows := more && key == "data" && d.peek() == '['
	if more && !hasRows && isLarge(t.rows) && cap(d.growing[0].numbers) < t.rows {
		d.grow(&d.growing[0], t.rows) // The table's other columns are that long.
	}
	count := 0
	for ; more; more = d.next(']') {
		switch {
		case count == maxRows:
			d.fail(errTooManyRows)
		case hasRows:
			d.row(count, payloads)
		default:
			// Stopping one short of a check leaves a cell for the plain path, which counts it as usual.
			count += d.shortColumn(&d.growing[0], count, min(rowsPerCheck-1-count%rowsPerCheck, maxRows-1-count))
			d.cell(&d.growing[0], count, payloads)
		}
		count++
		if count%rowsPerCheck == 0 {
			d.addRows(t, count)
		}
	}
	d.addRows(t, count)
	d.spend(growthFactor*entryMemory + len(key))
	if !hasRows {
		t.columns[key] = d.take(&d.growing[0])
		return nil
	}
	columns := make([]column, maxColumns)
	for place := range columns {
		columns[place] = d.take(&d.growing[place])
	}
	return columns
}

func (d *decoder) cell(c *column, row int, payloads *payloadReader) {
	switch first := d.peek(); {
	case first == '"':
		if d.spend((row + 1 - len(c.texts)) * stringMemory) {
			c.texts = append(padded(c.texts, row, ""), d.text())
		}
	case first == '{' && payloads != nil:
		payloads.read(d.scanner, row)
	default:
		value := d.float()
		if !isNull(value) {
			d.setCell(c, row, value)
		}
	}
}

// rowsPerCheck is how many rows are read before their memory is spent.
const rowsPerCheck = 4096

// setCell is column.set within the budget.
func (d *decoder) setCell(c *column, row int, value float64) {
	if row < cap(c.numbers) || d.grow(c, row+1) {
		c.set(row, value)
	}
}

// grow makes room for at least that many cells, and reports whether the budget allowed it.
func (d *decoder) grow(c *column, cells int) bool {
	capacity := max(cells, 2*cap(c.numbers))
	if !d.spend(capacity * cellMemory) {
		return false
	}
	c.numbers = longslice.WithCapacity(c.numbers, capacity)
	return true
}

// set stores a cell after all those that the column has.
func (c *column) set(row int, value float64) {
	c.numbers = longslice.Append(padded(c.numbers, row, null), value)
}

// take returns a column's cells. It copies them and leaves the room for the next table, unless they are many.
func (d *decoder) take(c *column) column {
	if isLarge(len(c.numbers)) {
		taken := *c
		*c = column{}
		return taken
	}
	var taken column
	if len(c.numbers)+len(c.texts) > 0 && d.spend(len(c.numbers)*cellMemory) {
		taken = column{numbers: pooledCopy(c.numbers), texts: c.texts}
	}
	*c = column{numbers: c.numbers[:0]}
	return taken
}

// stringTable reads an array of strings into one allocation.
func (d *decoder) stringTable() []string {
	text := d.letters[:0]
	ends := d.ends[:0]
	for range d.elements() {
		var next []byte
		if d.peek() == '"' {
			next = d.unquoted()
		}
		if !utf8.Valid(next) {
			next = []byte(validText(next))
		}
		if d.spend(stringMemory + growthFactor*len(next)) {
			text = append(text, next...)
			ends = append(ends, len(text))
		}
	}
	d.letters = text
	d.ends = ends
	if d.err != nil {
		return nil
	}
	all := string(text)
	start := 0
	strings := make([]string, len(ends))
	for i, end := range ends {
		strings[i] = all[start:end]
		start = end
	}
	return strings
}
