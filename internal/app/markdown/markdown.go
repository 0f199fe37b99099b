// Package markdown writes a table in GitHub Flavored Markdown (https://github.github.com/gfm/), for a bug report.
//
// Every text but a plain figure goes into a code span. There a profile's text cannot become a link,
// a picture, HTML or a mention of someone.
package markdown

import (
	"math"
	"regexp"
	"strings"
	"unicode"
)

// Table is some rows with a caption.
type Table struct {
	// Caption has the parts of one line above the table. Empty parts are left out.
	Caption []string
	Columns []Column
	Rows    []Row
}

// Column is one column of a Table.
type Column struct {
	Title string
	Right bool
	// Indented marks the column that shows each row's depth.
	Indented bool
}

// Row has a cell for each column.
type Row struct {
	Cells []string
	Depth int
}

// String returns the table as Markdown. The shallowest row is not indented.
func (t Table) String() string {
	var text strings.Builder
	var caption []string
	for _, part := range t.Caption {
		if part != "" {
			caption = append(caption, code(part))
		}
	}
	if len(caption) > 0 {
		text.WriteString(strings.Join(caption, " · ") + "\n\n")
	}

	var titles, rules []string
	for _, column := range t.Columns {
		titles = append(titles, cell(column.Title, plainTitle))
		if column.Right {
			rules = append(rules, "--:")
		} else {
			rules = append(rules, ":--")
		}
	}
	writeRow(&text, titles)
	writeRow(&text, rules)

	shallowest := t.shallowest()
	for _, row := range t.Rows {
		cells := make([]string, len(t.Columns))
		for i, column := range t.Columns {
			cells[i] = cell(row.Cells[i], plainFigure)
			if column.Indented {
				cells[i] = strings.Repeat("· ", row.Depth-shallowest) + cells[i]
			}
		}
		writeRow(&text, cells)
	}
	return text.String()
}

func (t Table) shallowest() int {
	depth := math.MaxInt
	for _, row := range t.Rows {
		depth = min(depth, row.Depth)
	}
	return depth
}

func writeRow(text *strings.Builder, cells []string) {
	text.WriteString("| " + strings.Join(cells, " | ") + " |\n")
}

// These match the texts that mean nothing to Markdown or to a site that shows it.
var (
	plainFigure = regexp.MustCompile(`^[-+−–—]?(\d[\d,.]*(%| \pL{1,5})?)?$`)
	plainTitle  = regexp.MustCompile(`^[\pL %]*$`)
)

func cell(text string, plain *regexp.Regexp) string {
	text = oneLine(text)
	if plain.MatchString(text) {
		return text
	}
	// A table is cut into cells before code spans are looked for, so a pipe is escaped even within one.
	return strings.ReplaceAll(code(text), "|", `\|`)
}

// oneLine also removes the characters that reverse the direction of what follows them.
func oneLine(text string) string {
	toSpace := func(r rune) rune {
		if unicode.IsControl(r) || unicode.In(r, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			return ' '
		}
		return r
	}
	return strings.TrimSpace(strings.Map(toSpace, text))
}

// code returns a code span, between more backticks than the text has in a row.
func code(text string) string {
	text = oneLine(text)
	fence := "`"
	for strings.Contains(text, fence) {
		fence += fence
	}
	if fence != "`" {
		text = " " + text + " "
	}
	return fence + text + fence
}
