package task

import "sync/atomic"

// progressSteps is how finely a Progress counts.
const progressSteps = 1000

// Progress is the share of some work that is done. A worker sets it, and the UI goroutine reads it.
type Progress struct{ steps atomic.Int64 }

// Set records that done of total parts are finished. It does nothing while the total is unknown.
func (p *Progress) Set(done, total int64) {
	if total > 0 {
		p.steps.Store(progressSteps * done / total)
	}
}

// SetShare records the finished share, from 0 to 1.
func (p *Progress) SetShare(share float64) { p.steps.Store(int64(share * progressSteps)) }

// Share returns the finished share, from 0 to 1.
func (p *Progress) Share() float64 { return float64(p.steps.Load()) / progressSteps }
