package timeline

import (
	"cmp"
	"slices"

	"tokay/model/analysis"
	"tokay/ui/internal/cells"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/theme"
	"tokay/ui/internal/view"
)

// findingTag is the number of a finding, on its thread's track.
type findingTag struct {
	index int
	area  paint.Rect
}

// spansOn returns those of some sorted spans that reach onto an axis.
func spansOn(axis paint.Axis, spans []analysis.Range) []analysis.Range {
	byEnd := func(span analysis.Range, time float64) int { return cmp.Compare(span.End, time) }
	byStart := func(span analysis.Range, time float64) int { return cmp.Compare(span.Start, time) }
	first, _ := slices.BinarySearchFunc(spans, axis.Start, byEnd)
	count, _ := slices.BinarySearchFunc(spans[first:], axis.End, byStart)
	return spans[first : first+count]
}

// findingTags puts each problem's number on the middle one of its times, or to the right of a worse problem's.
func (t *Timeline) findingTags(track *track, area paint.Rect) []findingTag {
	const size, mostTags = 15, 20
	found := t.host.Findings().Report
	if found == nil {
		return nil
	}
	axis := t.Axis()
	var tags []findingTag
	for index, finding := range found.Problems() {
		spans := spansOn(axis, finding.Spans)
		if !track.isOfThread(finding.Thread) || len(spans) == 0 || len(tags) == mostTags {
			continue
		}
		middle := spans[len(spans)/2]
		left := axis.X((max(middle.Start, axis.Start)+min(middle.End, axis.End))/2) - size/2
		tag := paint.Rect{
			X: min(max(left, axis.Area.X+1), axis.Area.Right()-size),
			Y: area.Y + (area.H-size)/2,
			W: size,
			H: size,
		}
		isCovered := func(other findingTag) bool { return other.area.X < tag.Right() && tag.X < other.area.Right() }
		for slices.ContainsFunc(tags, isCovered) {
			tag.X += size / 2
		}
		tags = append(tags, findingTag{index, tag})
	}
	return tags
}

// findingAt returns the index of the finding whose tag is at a point, or view.NoFinding.
func (t *Timeline) findingAt(x, y float32) int {
	track, area := t.trackAt(y)
	if track == nil {
		return view.NoFinding
	}
	for _, tag := range t.findingTags(track, area) {
		if tag.area.Holds(x, y) {
			return tag.index
		}
	}
	return view.NoFinding
}

func (t *Timeline) paintFindingTags(canvas *paint.Canvas, track *track, area paint.Rect) {
	for _, tag := range t.findingTags(track, area) {
		canvas.Rounded(tag.area.Inset(-1, -1), tag.area.H/2+1, canvas.Content)
		cells.PaintFindingNumber(canvas, tag.area, tag.index, &t.host.Findings().Report.Findings[tag.index])
	}
}

// paintFindingSpans tints the times of the current finding. There can be thousands, so each pixel is tinted once.
func (t *Timeline) paintFindingSpans(canvas *paint.Canvas, track *track, axis paint.Axis) {
	finding := t.host.Findings().CurrentFinding()
	if finding == nil || !track.isOfThread(finding.Thread) {
		return
	}
	tint := axis.Area
	tint.W = 0
	for _, span := range spansOn(axis, finding.Spans) {
		right := min(float32(int(axis.X(span.End)+1)), axis.Area.Right())
		if right <= tint.Right() {
			continue
		}
		tint.X = max(float32(int(axis.X(span.Start))), tint.Right())
		tint.W = right - tint.X
		canvas.Fill(tint, theme.Fade(canvas.Bad, 0.2))
	}
}
