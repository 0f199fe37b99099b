package cli

import (
	"bufio"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"tokay/model/export"
)

// table is a list for people or for spreadsheets. Its cells are made only if it is printed.
type table struct {
	// header names the columns. A leading ">" aligns a column to the right.
	header []string
	rows   int
	cells  func(row int) []string
	// lastInCSV holds the titles of columns that CSV has after all the others.
	lastInCSV []string
	// onlyInCSV holds the titles of columns that would tell a reader nothing.
	onlyInCSV []string
}

func tableOf[Row any](rows []Row, header []string, cells func(Row) []string) table {
	return table{header: header, rows: len(rows), cells: func(row int) []string { return cells(rows[row]) }}
}

func (t table) titles() []string {
	titles := make([]string, len(t.header))
	for i, title := range t.header {
		titles[i] = strings.TrimPrefix(title, ">")
	}
	return titles
}

func (t table) allCells() [][]string {
	rows := make([][]string, t.rows)
	for row := range rows {
		rows[row] = t.cells(row)
	}
	return rows
}

// writeCSV moves the columns in lastInCSV to the end, so that the others stay where scripts expect them.
func (t table) writeCSV(w *bufio.Writer) error {
	titles := t.titles()
	var others, last []int
	for column, title := range titles {
		if slices.Contains(t.lastInCSV, title) {
			last = append(last, column)
		} else {
			others = append(others, column)
		}
	}
	order := slices.Concat(others, last)
	reordered := func(cells []string) []string {
		moved := make([]string, len(cells))
		for to, from := range order {
			moved[to] = cells[from]
		}
		return moved
	}
	rows := t.allCells()
	for row := range rows {
		rows[row] = reordered(rows[row])
	}
	return export.WriteCSV(w, reordered(titles), rows)
}

func (t table) writeText(w *bufio.Writer) { t.writeNoted(w, func(int) []string { return nil }) }

func (t table) withoutNeedlessColumns() table {
	rows := t.allCells()
	header := slices.Clone(t.header)
	titles := t.titles()
	for i := len(header) - 1; i > 0 && len(rows) > 0; i-- {
		hasText := slices.ContainsFunc(rows, func(cells []string) bool { return cells[i] != "" })
		if hasText && !slices.Contains(t.onlyInCSV, titles[i]) {
			continue
		}
		header = slices.Delete(header, i, i+1)
		for row, cells := range rows {
			rows[row] = slices.Delete(cells, i, i+1)
		}
	}
	return tableOf(rows, header, func(cells []string) []string { return cells })
}

// maxColumnWidth keeps one long name from widening every row. The name itself is never cut.
const maxColumnWidth = 40

// writeNoted prints the table with paragraphs of detail under each row.
func (t table) writeNoted(w *bufio.Writer, notes func(row int) []string) {
	t = t.withoutNeedlessColumns()
	rows := append([][]string{t.titles()}, t.allCells()...)
	// The last column is left ragged unless it holds figures.
	padded := len(t.header)
	if !strings.HasPrefix(t.header[padded-1], ">") {
		padded--
	}
	widths := make([]int, padded)
	for _, cells := range rows {
		for i := range cells {
			cells[i] = export.Printable(cells[i])
		}
		for i := range widths {
			widths[i] = min(max(widths[i], runewidth.StringWidth(cells[i])), maxColumnWidth)
		}
	}
	for row, cells := range rows {
		for i, width := range widths {
			if strings.HasPrefix(t.header[i], ">") {
				cells[i] = runewidth.FillLeft(cells[i], width)
			} else {
				cells[i] = runewidth.FillRight(cells[i], width)
			}
		}
		writeLine(w, strings.TrimRight(strings.Join(cells, "  "), " "))
		if row > 0 {
			for _, note := range notes(row - 1) {
				writeParagraph(w, "      ", note)
			}
		}
	}
}

// writeLine prints text that may come from a profile.
func writeLine(w *bufio.Writer, text string) {
	_, _ = w.WriteString(export.Printable(text)) // printTo reports the error
	_ = w.WriteByte('\n')
}

const (
	proseWidth    = 80
	hangingIndent = "  "
)

// writeParagraph breaks prose between words. A long word, such as a path, stays whole.
func writeParagraph(w *bufio.Writer, indent, text string) {
	if indent == "" {
		writeWrapped(w, "", "", text)
		return
	}
	writeWrapped(w, indent, indent+hangingIndent, text)
}

// writeWrapped is writeParagraph with one prefix for the first line, and an indent for the others.
func writeWrapped(w *bufio.Writer, prefix, indent, text string) {
	words := unbreakableParts(export.Printable(text))
	line := prefix + words[0]
	for _, word := range words[1:] {
		if longer := line + " " + word; runewidth.StringWidth(longer) <= proseWidth {
			line = longer
		} else {
			writeLine(w, line)
			line = indent + word
		}
	}
	writeLine(w, line)
}

// unbreakableParts splits a text into words, but keeps a time together with its unit, as in "5.14 s".
func unbreakableParts(text string) []string {
	var parts []string
	for word := range strings.SplitSeq(text, " ") {
		bare := strings.TrimRight(word, ".,)")
		isUnit := bare == "s" || bare == "ms"
		if isUnit && len(parts) > 0 {
			parts[len(parts)-1] += " " + word
		} else {
			parts = append(parts, word)
		}
	}
	return parts
}
