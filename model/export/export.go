// Package export writes a profile and its names in the formats that other tools read.
//
// It owns the table of output formats and the table of removals. It reads a profile, its symbols and
// the analysis of them, changes none of those, and writes only to the io.Writer that it is given.
package export

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"slices"

	"tokay/internal/crash"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/internal/redact"
)

// Options say what to write. The zero value writes the whole profile as Processed.
type Options struct {
	Format  Format
	Threads []int          // indexes into Profile.Threads; nil keeps all
	Range   analysis.Range // on the profile's axis; the zero Range keeps all
	Remove  Removal
	// Filters shape the formats that have FormatInfo.HoldsTree.
	// Threads and Range above take the place of the query's own.
	Filters analysis.Query
	// Inverted makes the functions that spent the time the roots, in the formats that have FormatInfo.Inverts.
	Inverted bool
	// ShortNames gives functions their DisplayName, in the formats that have FormatInfo.HoldsTree.
	ShortNames bool
	// ColorBy says what the colours of a flame graph stand for.
	ColorBy analysis.ColorBy
	// Scripts holds the names that source maps give. It may be nil.
	Scripts *model.ScriptNames
	// Source is the file that the profile was read from, at its start. See FormatInfo.NeedsSource.
	Source io.Reader
	// Dictionary, if set, speeds up Processed. What is written is the same without it.
	Dictionary *Dictionary
	// Progress, if set, is told the share that is written, from 0 to 1.
	Progress func(done float64)
}

// job is one export.
type job struct {
	Options
	profile *model.Profile
	symbols model.Symbols
	redact  *redact.Redactor
	// hiddenStacks says which stacks ran for a private window. It is nil unless there are some to leave out.
	hiddenStacks []bool
	// omitsForcedMark is set for lines that a command prints, beside which it warns of forced names.
	omitsForcedMark bool
	// narrowed is set if the user chose only some threads or a range.
	narrowed bool
	// kept is Range with no bounds for the zero value, and span its part within the recording.
	kept, span analysis.Range
}

// Write exports a profile. After an error, what was written is incomplete.
// A panic on any of its goroutines is returned as a *crash.Error.
func Write(ctx context.Context, w io.Writer, p *model.Profile, symbols model.Symbols, opts Options) error {
	info := opts.Format.Info()
	if info.write == nil {
		return fmt.Errorf("unknown format %q", opts.Format)
	}
	return crash.Catch(func() error {
		j, err := newJob(p, symbols, opts)
		if err != nil {
			return err
		}
		out := bufio.NewWriterSize(w, 1<<16)
		if err := info.write(j, ctx, out); err != nil {
			return err
		}
		j.Progress(1)
		return out.Flush()
	})
}

func newJob(p *model.Profile, symbols model.Symbols, opts Options) (*job, error) {
	j := &job{Options: opts, profile: p, symbols: symbols, redact: redact.New(p, opts.Remove)}
	j.Threads = slices.Compact(slices.Sorted(slices.Values(opts.Threads)))
	for _, thread := range j.Threads {
		if thread < 0 || thread >= len(p.Threads) {
			return nil, fmt.Errorf("there is no thread %d", thread)
		}
	}
	if len(j.Threads) == 0 {
		for thread := range p.Threads {
			j.Threads = append(j.Threads, thread)
		}
	}
	j.kept = cmp.Or(j.Range, analysis.Range{Start: math.Inf(-1), End: math.Inf(1)})
	j.span.Start = min(max(p.Meta.Start, j.kept.Start), p.Meta.End)
	j.span.End = max(min(p.Meta.End, j.kept.End), p.Meta.Start)
	j.narrowed = len(j.Threads) < len(p.Threads) || j.kept == j.Range
	if j.Progress == nil {
		j.Progress = func(float64) {}
	}
	return j, j.leaveOutPrivate()
}

// rowsInRange returns the bounds of the rows that are kept, of times in order.
func (j *job) rowsInRange(times []float64) (first, end int) {
	first, _ = slices.BinarySearch(times, j.kept.Start)
	end, _ = slices.BinarySearch(times, j.kept.End)
	return first, max(first, end)
}
