package shell

import (
	"time"

	"fyne.io/fyne/v2"

	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/theme"
)

// Activity is background work that the user should know about. The zero value is none.
type Activity struct {
	Label string
	// Share is the part that is done, from 0 to 1. It is 0 if that is unknown.
	Share float64
	// Cancel stops the work. It is nil if the work cannot be stopped.
	Cancel func()
}

// statusBar shows the page's summary at the left, and its activity or an announcement at the right.
type statusBar struct {
	shell    *Shell
	row      *fyne.Container
	summary  *controls.Label
	doing    *controls.Label
	progress *controls.Surface
	cancel   *controls.Button

	activity Activity
	// announcement says what has just finished on the page announcedOn.
	announcement string
	announcedOn  Page
}

func newStatusBar(shell *Shell) *statusBar {
	bar := &statusBar{shell: shell}
	bar.summary = controls.NewLabel(shell.host, func(palette *theme.Palette) []paint.Span {
		return paint.Inked(shell.current.Summary(), palette.Dim)
	})
	bar.doing = controls.NewLabel(shell.host, bar.describeDoing)
	bar.doing.Snug = true
	bar.progress = controls.NewSurface(shell.host, bar.paintProgress)
	bar.progress.Min = fyne.NewSize(140, 6)
	bar.cancel = controls.NewButton(shell.host, controls.Link, "Cancel", func() { bar.activity.Cancel() })
	bar.row = controls.Row(controls.ButtonHeight, bar.summary, bar.summary, bar.doing, bar.progress, bar.cancel)
	return bar
}

func (b *statusBar) describeDoing(palette *theme.Palette) []paint.Span {
	if b.activity.Label == "" && b.announcement != "" {
		return paint.Plain(b.announcement)
	}
	return paint.Inked(b.activity.Label, palette.Dim)
}

func (b *statusBar) announce(done string) {
	b.announcement = done
	b.announcedOn = b.shell.current
	b.update()
}

func (b *statusBar) update() {
	b.activity = b.shell.current.Activity()
	if b.activity.Label == "" {
		b.activity = Activity{Label: b.shell.Workers.SlowLabel()}
	}
	if b.announcedOn != b.shell.current || b.activity.Cancel != nil {
		b.announcement = ""
		b.announcedOn = nil
	}

	progressChanged := controls.SetShown(b.progress, b.activity.Label != "")
	cancelChanged := controls.SetShown(b.cancel, b.activity.Cancel != nil)
	if progressChanged || cancelChanged || b.doing.MinSize() != b.doing.Size() {
		controls.Relayout(b.row)
	}
	if b.progress.Visible() {
		b.progress.Refresh()
	}
	b.summary.Update()
	b.doing.Update()
}

// paintProgress fills the share that is done. If that is unknown, a short bar sweeps from left to right.
func (b *statusBar) paintProgress(canvas *paint.Canvas) {
	const (
		sweepMilliseconds = 1500
		sweepShare        = 0.3
	)
	whole := canvas.Bounds()
	canvas.Rounded(whole, 3, canvas.Line)
	filled := whole
	if b.activity.Share > 0 {
		filled.W = whole.W * float32(b.activity.Share)
	} else {
		phase := float32(time.Now().UnixMilli()%sweepMilliseconds) / sweepMilliseconds
		filled.W = whole.W * sweepShare
		filled.X = phase*(whole.W+filled.W) - filled.W
	}
	canvas.Rounded(filled, 3, canvas.AccentText)
}
