package ui

import (
	"sync/atomic"

	"fyne.io/fyne/v2"

	"tokay/app"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
)

// progress is a share that a worker sets and the UI goroutine reads.
type progress struct{ perMille atomic.Int64 }

func (p *progress) set(done, total int64) {
	if total > 0 {
		p.perMille.Store(1000 * done / total)
	}
}

func (p *progress) share() float64 { return float64(p.perMille.Load()) / 1000 }

// waitingPage holds a tab while its profile is being read or recorded.
type waitingPage struct {
	w           *Window
	name, doing string
	reading     *task
	progress    progress
	message     *controls.Surface
}

func newOpeningPage(w *Window, input app.Input) *waitingPage {
	return newWaitingPage(w, input.Name(), "Reading "+input.Name(), "")
}

func newWaitingPage(w *Window, name, doing, advice string) *waitingPage {
	p := &waitingPage{w: w, name: name, doing: doing, reading: w.workers.task(w.ctx, doing)}
	p.message = controls.NewSurface(w.host, func(c *paint.Canvas) {
		c.Fill(c.Bounds(), c.Content)
		c.Message(c.Bounds(), doing+"…\n"+advice)
	})
	return p
}

func (p *waitingPage) title() string             { return p.name }
func (p *waitingPage) subtitle() string          { return "" }
func (p *waitingPage) summary() string           { return "" }
func (p *waitingPage) object() fyne.CanvasObject { return p.message }
func (p *waitingPage) focus()                    {}
func (p *waitingPage) close()                    { p.reading.stop() }

func (p *waitingPage) activity() activity {
	return activity{label: p.doing, share: p.progress.share(), cancel: func() { p.w.remove(p) }}
}
