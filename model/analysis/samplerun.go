package analysis

import (
	"iter"

	"tokay/model"
)

// sampleRun numbers the samples of several threads in a row, so that cores can share them evenly.
type sampleRun struct {
	tables []*model.Samples
	starts []int // of each table, and of the one past the last
}

func newSampleRun(p *model.Profile, threads []int, source Source) sampleRun {
	run := sampleRun{starts: []int{0}}
	for _, thread := range threads {
		table := source.Of(&p.Threads[thread])
		run.tables = append(run.tables, table)
		run.starts = append(run.starts, run.len()+len(table.Stack))
	}
	return run
}

func (r *sampleRun) len() int { return r.starts[len(r.starts)-1] }

// rowSpan is some rows of a table.
type rowSpan struct{ lo, hi int }

// spans yields the index of each table that has some of the samples from lo up to hi, with their rows.
func (r *sampleRun) spans(lo, hi int) iter.Seq2[int, rowSpan] {
	return func(yield func(int, rowSpan) bool) {
		for at, start := range r.starts[:len(r.tables)] {
			span := rowSpan{max(lo, start) - start, min(hi, r.starts[at+1]) - start}
			if span.lo < span.hi && !yield(at, span) {
				return
			}
		}
	}
}

// byThread cuts a column with a cell for each of a run's samples into one for each table.
func byThread[T any](run *sampleRun, column []T) [][]T {
	columns := make([][]T, len(run.tables))
	for at := range columns {
		columns[at] = column[run.starts[at]:run.starts[at+1]]
	}
	return columns
}
