package export

import (
	"bufio"
	"cmp"
	"context"
	"encoding/xml"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"tokay/internal/shortname"
	"tokay/model"
	"tokay/model/analysis"
)

// The flame graph's measures, in pixels.
const (
	svgWidth       = 1200
	svgRowHeight   = 17
	svgLetterWidth = 6.7 // of an 11 px monospace font
	svgPadding     = 3
	svgNarrowest   = 0.1
)

// svgFills are the categories' colours, pale enough for black text.
var svgFills = map[string]string{
	"blue": "#8fc4ff", "lightblue": "#bfe0ff", "brown": "#d2ad8a", "green": "#86d98a", "lightgreen": "#bfeeb4",
	"magenta": "#f59be6", "orange": "#ffb866", "purple": "#c3a0f2", "red": "#ff8f8f", "lightred": "#ffc2c2",
	"yellow": "#ffe866", "darkgray": "#a9a9b0", "transparent": "#f1f1f4",
}

const svgOtherFill = "#cfcfd4"

// svgOpening starts a picture with a white background. It takes the width and the height.
const svgOpening = `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d"` +
	` font-family="monospace" font-size="11">
<rect width="100%%" height="100%%" fill="#fff"/>
`

// writeSVG writes a flame graph as a plain picture: it has tooltips, and no script.
// An inverted one hangs from the top.
func (j *job) writeSVG(ctx context.Context, w *bufio.Writer, view *analysis.View) error {
	whole := analysis.Viewport{Right: 1, MaxDepth: math.MaxInt32, MinWidth: svgNarrowest / svgWidth}
	boxes, err := analysis.Flame(ctx, view.Tree(j.Inverted), whole)
	if err != nil {
		return err
	}
	rows := 1
	for _, box := range boxes {
		rows = max(rows, box.Depth+1)
	}
	colors := view.Analyzer().Colors(j.ColorBy)
	legend, legendRows := j.layOutLegend(colors.Legend(boxes))
	// A bufio.Writer keeps its first error for Flush.
	fmt.Fprintf(w, svgOpening, svgWidth, (rows+legendRows)*svgRowHeight)
	if len(boxes) == 0 {
		fmt.Fprintln(w, `<text x="3" y="12">No samples</text>`)
	}
	names := j.boxNames(boxes)
	for _, box := range boxes {
		row := rows - 1 - box.Depth
		if j.Inverted {
			row = box.Depth
		}
		color := colors.Of(box.Function, box.Category).Color
		j.writeBox(w, view, box, names[box.Function], color, row*svgRowHeight)
	}
	writeLegend(w, legend, rows*svgRowHeight)
	_, err = w.WriteString("</svg>\n")
	return err
}

func (j *job) writeBox(
	w *bufio.Writer, view *analysis.View, box analysis.FlameBox, name boxName, color string, top int,
) {
	percent := 100 * view.Share(box.Total, box.TotalMs)
	tooltip := fmt.Sprintf("%s (%s, %.2f%%)", name.full, j.spellTotal(view, box.Node), percent)
	fmt.Fprintf(w, `<g><title>%s</title>`, escapeXML(tooltip))

	left := box.Left * svgWidth
	width := (box.Right - box.Left) * svgWidth
	fill := cmp.Or(svgFills[color], svgOtherFill)
	border := min(1, width/4)
	fmt.Fprintf(w, `<rect x="%.2f" y="%d" width="%.2f" height="%d" fill="%s" stroke="#fff" stroke-width="%.2f"/>`,
		left, top, width, svgRowHeight, fill, border)

	letters := int((width - 2*svgPadding) / svgLetterWidth)
	label := shorten(name.short, letters)
	if label != "" && box.Function.Kind == model.Native {
		label = shortname.Cut(name.short, func(text string) bool { return utf8.RuneCountInString(text) <= letters })
	}
	if label != "" {
		fmt.Fprintf(w, `<text x="%.2f" y="%d">%s</text>`, left+svgPadding, top+svgRowHeight-5, escapeXML(label))
	}
	fmt.Fprintln(w, "</g>")
}

// spellTotal gives a node's duration, its weight, or both.
func (j *job) spellTotal(view *analysis.View, node analysis.Node) string {
	weight := strconv.FormatFloat(node.Total, 'f', -1, 64) + " " + j.redact.Name(view.Unit().String())
	duration := strconv.FormatFloat(math.Round(node.TotalMs*1000)/1000, 'f', -1, 64) + " ms"
	switch {
	case !view.Timed():
		return weight
	case view.Unit() == model.UnitMilliseconds:
		return duration
	}
	return weight + ", " + duration
}

// shorten returns text in at most so many letters, or nothing if too few to read would be left.
func shorten(text string, room int) string {
	letters := []rune(text)
	switch {
	case len(letters) <= room:
		return text
	case room < 3:
		return ""
	}
	return string(letters[:room-1]) + "…"
}

func escapeXML(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // a Builder does not fail
	return escaped.String()
}
