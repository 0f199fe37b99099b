package cli

import (
	"io"
	"os"
	"sync"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"

	"tokay/model/export"
)

// progress is one bar on standard error, which vanishes when the work is done. A nil
// progress draws nothing.
type progress struct {
	screen *mpb.Progress
	bar    *mpb.Bar

	mu    sync.Mutex
	label string
}

// newProgress returns nil unless w is a terminal.
func newProgress(w io.Writer) *progress {
	if file, ok := w.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		return nil
	}
	p := &progress{screen: mpb.New(mpb.WithOutput(w), mpb.WithWidth(40))}
	p.bar = p.screen.AddBar(0,
		mpb.PrependDecorators(decor.Percentage(decor.WC{W: 5})),
		mpb.AppendDecorators(decor.Any(func(decor.Statistics) string {
			p.mu.Lock()
			defer p.mu.Unlock()
			return p.label
		})))
	return p
}

func (p *progress) set(label string, done, total int64) {
	if p == nil {
		return
	}
	p.mu.Lock()
	p.label = export.Printable(label)
	p.mu.Unlock()
	p.bar.SetTotal(total, false)
	p.bar.SetCurrent(done)
}

func (p *progress) stop() {
	if p != nil {
		p.bar.Abort(true)
		p.screen.Wait()
	}
}
