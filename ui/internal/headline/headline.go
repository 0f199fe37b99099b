// Package headline is the strip at the top of a profile's page, which says what was slow. It shows the
// worst finding until the user turns to another. It is a part of the page, and reaches it only through its Host.
package headline

import (
	"image/color"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"tokay/internal/app/findings"
	"tokay/internal/app/report"
	"tokay/internal/app/viewstate"
	"tokay/ui/internal/cells"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/theme"
	"tokay/ui/internal/view"
)

const (
	height    = 42
	tagSize   = 22
	textInset = tagSize + 10
)

// Host is what the strip needs of the page.
type Host interface {
	view.Host
	ShowView(viewstate.ViewID)
	// IsPartial reports whether only the first process is on screen. The strip then says that, and cannot be closed.
	IsPartial() bool
}

// Strip keeps its height from the start, so that nothing moves when the findings arrive.
type Strip struct {
	// Box is what to put on screen.
	Box *fyne.Container

	host           Host
	row            *fyne.Container
	words          *controls.Surface
	evidenceButton *controls.Button
	sourceButton   *controls.Button
	closeButton    *controls.Button
}

// New returns the strip of a page. It calls dismiss when the user closes it.
func New(host Host, dismiss func()) *Strip {
	factory := host.Controls()
	s := &Strip{host: host}
	s.words = controls.NewSurface(factory.Host, s.paint)
	s.words.Min = fyne.NewSize(0, height)
	s.words.OnClick = func(controls.Press) { s.showEvidence() }
	s.words.OnHover = s.hover
	s.evidenceButton = factory.Button("Show Evidence", "Go to the thread, the time and the call. Back returns.",
		s.showEvidence)
	s.sourceButton = factory.Button("Show Source", "Open the line to change", s.showSource)
	s.closeButton = factory.IconButton(paint.Cross, "Hide this strip. The Findings view keeps its content.", dismiss)

	s.row = controls.Row(height, s.words, s.words, s.evidenceButton, s.sourceButton, s.closeButton)
	s.Box = controls.On(s.background, controls.Column(nil, s.row, controls.Rule()))
	s.Update()
	return s
}

// Update follows the page's findings.
func (s *Strip) Update() {
	found := s.host.Findings()
	finding := found.CurrentFinding()
	controls.SetShown(s.evidenceButton, finding != nil)
	controls.SetShown(s.sourceButton, finding != nil && finding.HasSource())
	controls.SetShown(s.closeButton, !s.host.IsPartial())
	controls.Relayout(s.row)
	s.Box.Refresh()
}

// Text returns the strip's two lines.
func (s *Strip) Text() string {
	title, detail := s.lines(theme.Current())
	return title + "\n" + strings.TrimSpace(paint.String(detail))
}

func (s *Strip) lines(palette *theme.Palette) (title string, detail []paint.Span) {
	found := s.host.Findings()
	finding := found.CurrentFinding()
	switch {
	case s.host.IsPartial():
		return "This is only the first process. The rest of the file is still being read.",
			paint.Plain("Its other threads, the symbols and the findings will follow, and the figures may change.")
	case found.Report == nil:
		return "Looking for what made it slow…", nil
	case finding == nil:
		return found.Report.Summary, paint.Inked(describeGaps(found.Report), palette.Dim)
	}
	return finding.Title, append(cells.FindingPlace(palette, finding), paint.Span{Text: finding.Advice})
}

// describeGaps keeps a verdict of health from claiming more than was checked.
func describeGaps(result *findings.Report) string {
	if len(result.Threads) == 0 {
		return adviseWithoutThreads(result)
	}
	var sentences []string
	for _, finding := range result.Findings {
		sentences = append(sentences, finding.Title)
	}
	for _, gap := range result.Unchecked {
		sentences = append(sentences, gap.What)
	}
	if len(sentences) == 0 {
		return "Every rule was checked."
	}
	return strings.Join(sentences, " ")
}

// adviseWithoutThreads says what to do if nothing could be checked, because the Findings view then has no tab.
func adviseWithoutThreads(result *findings.Report) string {
	var sentences []string
	for _, gap := range result.Unchecked {
		sentences = append(sentences, gap.How)
	}
	return strings.Join(sentences, " ")
}

func (s *Strip) background(palette *theme.Palette) color.NRGBA {
	if s.host.IsPartial() {
		return palette.Notice
	}
	if s.host.Findings().CurrentFinding() == nil {
		return palette.Sidebar
	}
	return theme.Mix(palette.Content, palette.Bad, 0.07)
}

func (s *Strip) paint(canvas *paint.Canvas) {
	all := canvas.Bounds()
	found := s.host.Findings()
	title, detail := s.lines(canvas.Palette)
	if found.Report == nil && !s.host.IsPartial() {
		canvas.Text(all.From(textInset), title, paint.Regular, canvas.Dim)
		return
	}
	tag := paint.Rect{Y: (all.H - tagSize) / 2, W: tagSize, H: tagSize}
	finding := found.CurrentFinding()
	switch {
	case s.host.IsPartial():
		canvas.Rounded(tag.Inset(6, 6), 5, canvas.Warn)
	case finding != nil:
		cells.PaintFindingNumber(canvas, tag, found.Current, finding)
	case len(found.Report.Unchecked) > 0: // Green would claim more than was checked.
		canvas.Rounded(tag.Inset(6, 6), 5, canvas.Dim)
	default:
		canvas.Rounded(tag.Inset(6, 6), 5, canvas.Good)
	}
	line := paint.Rect{X: textInset, Y: 1, W: all.W - textInset, H: 21}
	canvas.Text(line, title, paint.Title, canvas.Palette.Text)
	line.Y += 19
	canvas.Spans(line, detail, false)
}

// hover gives all of the text, which a narrow window cuts.
func (s *Strip) hover(_, _ float32) (string, desktop.Cursor) {
	found := s.host.Findings()
	finding := found.CurrentFinding()
	if finding == nil {
		return s.Text(), nil
	}
	thread := report.ThreadsLabel(s.host.Snapshot().Profile, finding.Threads)
	return strings.Join([]string{finding.Title, report.Joined(finding.Location(), thread), finding.Advice}, "\n"),
		desktop.PointerCursor
}

// showEvidence leads to the list of what was not checked if there is no finding.
func (s *Strip) showEvidence() {
	found := s.host.Findings()
	if found.CurrentFinding() != nil {
		s.host.ShowFinding(found.Current)
	} else if found.Report != nil {
		s.host.ShowView(viewstate.Findings)
	}
}

func (s *Strip) showSource() { s.host.ShowFindingSource(s.host.Findings().Current) }
