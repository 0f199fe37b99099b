package export

import (
	"bufio"
	"context"

	"tokay/model/analysis"
)

// A viewWriter writes one of the formats that hold a call tree and not a recording.
type viewWriter func(context.Context, *bufio.Writer, *analysis.View) error

// writeView filters the profile as it was recorded. Text is removed only from what is
// written, so a search for a URL still finds its samples.
func (j *job) writeView(ctx context.Context, w *bufio.Writer, write viewWriter) error {
	query := j.Filters
	query.Threads, query.Range = j.Threads, j.Range
	view, err := analysis.New(j.profile, j.symbols).View(ctx, query)
	if err != nil {
		return err
	}
	return write(ctx, w, view)
}

func (j *job) funcName(fn *analysis.Function) string { return j.redact.Func(fn.Kind, fn.Name) }
