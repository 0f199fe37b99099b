package analysis

import "iter"

// sampleSpan is some rows of a thread's table of samples.
type sampleSpan struct{ thread, lo, hi int }

// sampleRun numbers the samples of several spans in a row, so that cores can share them evenly.
type sampleRun struct {
	spans []sampleSpan
	count int
}

func (r *sampleRun) add(thread, lo, hi int) {
	r.spans = append(r.spans, sampleSpan{thread, lo, hi})
	r.count += hi - lo
}

// between yields the parts of the spans that hold the run's samples from lo up to hi.
func (r *sampleRun) between(lo, hi int) iter.Seq[sampleSpan] {
	return func(yield func(sampleSpan) bool) {
		earlier := 0
		for _, span := range r.spans {
			length := span.hi - span.lo
			part := sampleSpan{span.thread, span.lo + max(0, lo-earlier), span.lo + min(length, hi-earlier)}
			if part.lo < part.hi && !yield(part) {
				return
			}
			earlier += length
		}
	}
}
