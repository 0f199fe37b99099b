package gecko

import (
	"bytes"
	"io"

	"tokay/internal/model/unpack"
)

// These estimate the memory that things take, in bytes, for the file's unpack.Budget. They include
// the spare capacity of growing slices, and what the builder and the analysis later make of each thing.
const (
	cellMemory    = 8
	stringMemory  = 40  // without its text
	entryMemory   = 160 // of a map
	callMemory    = 64
	processMemory = 1 << 10
	threadMemory  = 8 << 10
	// growthFactor turns the size of a slice into all that was allocated while it grew.
	growthFactor = 4
)

// rowMemory returns the memory for one row of a table, without its cells.
func rowMemory(table string) int {
	switch table {
	case "frameTable", "funcTable", "sources", "sourceLocationTable":
		return 256
	case "markers", "extensions":
		return 128
	}
	return 56
}

// spend reports whether the budget allows that much more memory, and fails if not.
func (s *scanner) spend(bytes int) bool {
	err := s.budget.Spend(bytes)
	if err != nil {
		s.fail(err)
	}
	return err == nil
}

// addRows makes a table at least that long.
func (d *decoder) addRows(t *table, rows int) {
	if rows > t.rows {
		d.spend((rows - t.rows) * rowMemory(t.name))
		t.rows = rows
	}
}

// budgetedJSON spends memory for JSON that a library decodes into structs, going by its punctuation.
type budgetedJSON struct {
	source io.Reader
	budget *unpack.Budget
}

func (r budgetedJSON) Read(p []byte) (int, error) {
	n, err := r.source.Read(p)
	values := bytes.Count(p[:n], []byte(",")) + 2*bytes.Count(p[:n], []byte("{"))
	overBudget := r.budget.Spend(2*n + values*stringMemory)
	if overBudget != nil {
		return 0, overBudget
	}
	return n, err
}
