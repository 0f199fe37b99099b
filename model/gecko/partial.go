package gecko

import (
	"maps"
	"slices"

	"tokay/model"
)

// offerFirstProcess queues the making of a profile from the outermost process, whose threads have all been queued.
// Only the first call for that process counts.
func (q *buildQueue) offerFirstProcess(p *process) {
	receive := q.onFirstProcess
	if receive == nil || p.meta != q.top {
		return
	}
	q.onFirstProcess = nil
	// The decoder goes on, and may still add these to the process.
	pages, paused := p.pages, p.paused
	q.jobs <- func() {
		partial, err := q.builder.copyOfFirstProcess(pages, paused)
		// The whole profile will meet the same fault, and report it.
		if err == nil && len(partial.Threads) > 0 {
			receive(partial)
		}
	}
}

// copyOfFirstProcess finishes a copy of what has been built. The threads' columns are shared, because they
// no longer change. Counters are left out, since adding them uses up their tables.
func (b *builder) copyOfFirstProcess(pages []page, paused []model.PausedRange) (*model.Profile, error) {
	finishing := newBuilder(b.budget)
	finishing.hasUnlistedCategory = b.hasUnlistedCategory
	p := finishing.profile
	p.Meta = b.profile.Meta
	p.Meta.Rest = maps.Clone(p.Meta.Rest)
	p.Categories = slices.Clone(b.profile.Categories)
	p.Libs = slices.Clone(b.profile.Libs)
	p.Funcs = slices.Clone(b.profile.Funcs)
	p.Frames = slices.Clone(b.profile.Frames)
	p.Stacks.Parent = slices.Clone(b.profile.Stacks.Parent)
	p.Stacks.Frame = slices.Clone(b.profile.Stacks.Frame)
	p.Threads = slices.Clone(b.profile.Threads)
	p.Schemas = slices.Clone(b.profile.Schemas)
	p.Sources = slices.Clone(b.profile.Sources)
	// The outermost process sets the time axis, so its times need no shift.
	paused = slices.Clone(paused)
	for i := range p.Threads {
		p.Threads[i].Paused = paused
	}
	finishing.addPages(pages)
	return finishing.finish()
}
