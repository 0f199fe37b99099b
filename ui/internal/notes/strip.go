package notes

import (
	"cmp"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"tokay/internal/app/report"
	"tokay/internal/app/viewstate"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/theme"
)

const (
	stripHeight = 26
	// spanHeight is the top of the strip, where a bar shows each note's range.
	spanHeight = 4
	widestTag  = 220
	tagGap     = 3
	tagPadding = 7
)

// strip shows the notes on the timeline's axis, each as a bar for its range and a tag with its title.
type strip struct {
	notes    *Notes
	surface  *controls.Surface
	relayout func()
}

// tag is where one note lies in the strip.
type tag struct {
	note int
	// span is the note's range. It has no width for a note about the whole profile.
	span  paint.Rect
	label paint.Rect
}

func newStrip(n *Notes, relayout func()) *strip {
	s := &strip{notes: n, relayout: relayout}
	s.surface = controls.NewSurface(n.host.Controls().Host, s.paint)
	s.surface.Min = fyne.NewSize(0, stripHeight)
	s.surface.OnClick = s.click
	s.surface.OnHover = s.hover
	s.surface.Hide()
	return s
}

func (s *strip) update() {
	hasNotes := len(s.notes.list) > 0
	changed := controls.SetShown(s.surface, hasNotes)
	if changed {
		s.relayout()
	}
	if hasNotes {
		s.surface.Refresh()
	}
}

// layOut places the notes that touch the times on screen, from left to right.
func (s *strip) layOut() []tag {
	axis := s.notes.host.TimelineAxis()
	var tags []tag
	for index, note := range s.notes.list {
		placed := tag{note: index, span: paint.Rect{X: axis.Area.X}}
		span := note.Range()
		if span != viewstate.NoRange {
			if span.End < axis.Start || span.Start > axis.End {
				continue
			}
			placed.span = axis.Box(span.Start, span.End, 0, spanHeight)
		}
		width := min(paint.Small.Width(titleOf(note))+2*tagPadding+1, widestTag)
		placed.label = paint.Rect{X: placed.span.X, Y: spanHeight, W: width, H: stripHeight - spanHeight - 4}
		tags = append(tags, placed)
	}
	slices.SortStableFunc(tags, func(a, b tag) int { return cmp.Compare(a.span.X, b.span.X) })
	spread(tags, axis.Area)
	return tags
}

// spread narrows and moves the labels until none covers another and all lie in an area.
func spread(tags []tag, area paint.Rect) {
	share := area.W / float32(len(tags))
	gap := min(tagGap, share/2)
	left := area.X
	for i := range tags {
		label := &tags[i].label
		label.W = min(label.W, share-gap)
		label.X = max(label.X, left)
		left = label.Right() + gap
	}
	right := area.Right()
	for i := range slices.Backward(tags) {
		label := &tags[i].label
		label.X = min(label.X, right-label.W)
		right = label.X - gap
	}
}

func (s *strip) paint(canvas *paint.Canvas) {
	all := canvas.Bounds()
	canvas.Fill(all, canvas.Content)
	count := report.Counted(len(s.notes.list), "note", "notes")
	label := paint.Inked(count, canvas.AccentText)
	if s.notes.unsaved {
		label = append(label, paint.Span{Text: "   not saved yet", Ink: canvas.Warn})
	}
	canvas.Spans(paint.Rect{X: 10, W: s.labelWidth() - 20, H: all.H}, label, false)
	canvas.VLine(all.From(s.labelWidth()), canvas.Line)
	canvas.Underline(all, canvas.Line)
	for _, each := range s.layOut() {
		fill := canvas.Notice
		if each.note == s.notes.chosen {
			fill = theme.Mix(canvas.Notice, canvas.Warn, 0.25)
		}
		if each.span.W > 0 {
			canvas.Fill(each.span, theme.Fade(canvas.Warn, 0.7))
		}
		canvas.Box(each.label, 3, fill, canvas.NoticeBorder)
		title := titleOf(s.notes.list[each.note])
		canvas.Text(each.label.Inset(tagPadding, 0), title, paint.Small, canvas.Palette.Text)
	}
}

// noteAt returns the note whose label, or else whose range, lies at x. It may be none.
func (s *strip) noteAt(x float32) int {
	found := none
	for _, each := range s.layOut() {
		if x >= each.label.X && x < each.label.Right() {
			return each.note
		}
		if x >= each.span.X && x < each.span.Right() {
			found = each.note
		}
	}
	return found
}

func (s *strip) click(at controls.Press) {
	index := s.noteAt(at.X)
	switch {
	case at.X < s.labelWidth():
		s.notes.TogglePanel()
	case index != none:
		s.notes.goTo(index)
	}
}

func (s *strip) hover(x, _ float32) (string, desktop.Cursor) {
	if x < s.labelWidth() {
		return "Show or hide the list of notes (Shift+N)", desktop.PointerCursor
	}
	index := s.noteAt(x)
	if index == none {
		return "", nil
	}
	note := s.notes.list[index]
	detail := report.Joined(timeOf(note, s.notes.host.Snapshot().Profile), summaryOf(note))
	return titleOf(note) + "\n" + detail, desktop.PointerCursor
}

// labelWidth returns the room at the left of the axis.
func (s *strip) labelWidth() float32 { return s.notes.host.TimelineAxis().Area.X }
