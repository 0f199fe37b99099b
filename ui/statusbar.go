package ui

import (
	"time"

	"fyne.io/fyne/v2"

	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/theme"
)

// activity is background work that the user should know about. The zero value is none.
type activity struct {
	label  string
	share  float64 // that is done; 0 if unknown
	cancel func()  // nil if it cannot be stopped
}

type statusBar struct {
	w              *Window
	row            *fyne.Container
	summary, doing *controls.Label
	bar            *controls.Surface
	cancel         *controls.Button
	activity       activity
	// done says what has just finished, until the user moves on.
	done   string
	doneOn page
}

func newStatusBar(w *Window) *statusBar {
	s := &statusBar{w: w}
	s.summary = controls.NewLabel(w.host, func(p *theme.Palette) []paint.Span { return paint.Inked(w.current.summary(), p.Dim) })
	s.doing = controls.NewLabel(w.host, func(p *theme.Palette) []paint.Span {
		if s.activity.label == "" && s.done != "" {
			return paint.Plain(s.done)
		}
		return paint.Inked(s.activity.label, p.Dim)
	})
	s.doing.Snug = true
	s.bar = controls.NewSurface(w.host, s.paintBar)
	s.bar.Min = fyne.NewSize(140, 6)
	s.cancel = controls.NewButton(w.host, controls.Link, "Cancel", func() { s.activity.cancel() })
	s.row = controls.Row(controls.ButtonHeight, s.summary, s.summary, s.doing, s.bar, s.cancel)
	return s
}

// announce tells of something that has been done.
func (s *statusBar) announce(done string) {
	s.done, s.doneOn = done, s.w.current
	s.update()
}

func (s *statusBar) update() {
	s.activity = s.w.current.activity()
	if slow := s.w.workers.slowTask(); s.activity.label == "" && slow != nil {
		s.activity = activity{label: slow.label}
	}
	if s.doneOn != s.w.current || s.activity.cancel != nil {
		s.done, s.doneOn = "", nil
	}
	barChanged := controls.SetShown(s.bar, s.activity.label != "")
	if controls.SetShown(s.cancel, s.activity.cancel != nil) || barChanged || s.doing.MinSize() != s.doing.Size() {
		controls.Relayout(s.row)
	}
	if s.bar.Visible() {
		s.bar.Refresh()
	}
	s.summary.Update()
	s.doing.Update()
}

func (s *statusBar) paintBar(c *paint.Canvas) {
	bar := c.Bounds()
	c.Rounded(bar, 3, c.Line)
	if s.activity.share > 0 {
		bar.W *= float32(s.activity.share)
	} else {
		const sweep = 1500
		bar.X, bar.W = bar.W*(float32(time.Now().UnixMilli()%sweep)/sweep*1.3-0.3), bar.W*0.3
	}
	c.Rounded(bar, 3, c.AccentText)
}
