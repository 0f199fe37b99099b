package export

import (
	"bufio"
	"cmp"
	"fmt"
	"path"
	"strings"
	"unicode/utf8"

	"tokay/model/analysis"
	"tokay/model/internal/redact"
)

// legendEntry is a swatch with its place under a flame graph.
type legendEntry struct {
	name, color string
	left        float64
	row         int
}

const svgSwatchSize = 10

// layOutLegend puts swatches side by side, on as many rows as they need. The first row is left blank.
func (j *job) layOutLegend(swatches []analysis.Swatch) (entries []legendEntry, rows int) {
	const mostLetters, gap = 60, 30
	next := legendEntry{left: svgPadding, row: 1}
	for _, swatch := range swatches {
		next.name = shorten(Printable(swatchName(j.redact, swatch)), mostLetters)
		next.color = swatch.Color
		width := float64(utf8.RuneCountInString(next.name))*svgLetterWidth + gap
		if next.left+width > svgWidth {
			next.left = svgPadding
			next.row++
		}
		entries = append(entries, next)
		next.left += width
		rows = next.row + 1
	}
	return entries, rows
}

// swatchName returns what a legend may call a category, a library or a script.
func swatchName(redactor *redact.Redactor, swatch analysis.Swatch) string {
	if !swatch.IsScript {
		return redactor.Text(redactor.LibName(swatch.Name))
	}
	withoutQuery, _, _ := strings.Cut(redactor.File(swatch.Name), "?")
	return path.Base(withoutQuery)
}

func writeLegend(w *bufio.Writer, entries []legendEntry, top int) {
	for _, entry := range entries {
		y := top + entry.row*svgRowHeight
		fill := cmp.Or(svgFills[entry.color], svgOtherFill)
		fmt.Fprintf(w, `<path d="M%.2f %dh%[3]dv%[3]dh-%[3]dz" fill="%s"/>`, entry.left, y, svgSwatchSize, fill)
		fmt.Fprintf(w, `<text x="%.2f" y="%d">%s</text>`+"\n",
			entry.left+svgSwatchSize+svgPadding, y+svgSwatchSize-1, escapeXML(entry.name))
	}
}
