package perfdata

import (
	"cmp"
	"slices"

	"tokay/model"
)

// noteWhenJITCodeRan fills in SampledAt for the libraries of JIT code.
func (m *profileMaker) noteWhenJITCodeRan() {
	p := m.builder.Profile()
	if !slices.ContainsFunc(p.Frames, func(frame model.Frame) bool { return frame.Category == categoryJIT }) {
		return
	}
	spans := make([]model.ClockSpan, len(p.Stacks.Frame))
	for i := range m.samples {
		s := &m.samples[i]
		if s.stack != model.None {
			widen(&spans[s.stack], model.ClockSpan{First: s.time, Last: s.time})
		}
	}
	// Backwards, each stack is reached after all that it calls.
	for stack, span := range slices.Backward(spans) {
		parent := p.Stacks.Parent[stack]
		if parent != model.None {
			widen(&spans[parent], span)
		}
		frame := &p.Frames[p.Stacks.Frame[stack]]
		if frame.Category != categoryJIT {
			continue
		}
		lib := &p.Libs[frame.Lib]
		if lib.SampledAt == nil {
			lib.SampledAt = make([]model.ClockSpan, len(lib.Addresses))
		}
		widen(&lib.SampledAt[frame.Address], span)
	}
}

// widen makes a span cover another. A span of zeros is empty.
func widen(span *model.ClockSpan, other model.ClockSpan) {
	if other.Last != 0 {
		span.First = min(cmp.Or(span.First, other.First), other.First)
		span.Last = max(span.Last, other.Last)
	}
}
