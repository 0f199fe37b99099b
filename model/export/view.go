package export

import (
	"bufio"
	"context"

	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/internal/redact"
)

// A viewWriter writes one of the formats that hold a call tree and not a recording.
type viewWriter func(*job, context.Context, *bufio.Writer, *analysis.View) error

// fromView gives a viewWriter the view that the options choose. The filters see the profile as it was
// recorded. Text is removed only from what is written, so a search for a URL still finds its samples.
func fromView(write viewWriter) formatWriter {
	return func(j *job, ctx context.Context, w *bufio.Writer) error {
		view, err := j.viewOf(ctx, j.newAnalyzer(), j.Threads)
		if err != nil {
			return err
		}
		return write(j, ctx, w, view)
	}
}

func (j *job) newAnalyzer() *analysis.Analyzer {
	return analysis.New(j.profile, nil).WithNames(model.Names{Libs: j.symbols, Scripts: j.Scripts})
}

func (j *job) viewOf(ctx context.Context, analyzer *analysis.Analyzer, threads []int) (*analysis.View, error) {
	query := j.Filters
	query.Threads = threads
	query.Range = j.Range
	return analyzer.View(ctx, query)
}

// funcName returns a function's name as a file that holds a call tree spells it.
func (j *job) funcName(fn *analysis.Function) string {
	if j.ShortNames {
		fn = shortened(fn)
	}
	name := redactedName(j.redact, fn)
	if fn.Forced && !j.omitsForcedMark {
		return name + forcedSuffix
	}
	return name
}

// shortened returns a copy of a function that has its DisplayName for a name.
func shortened(fn *analysis.Function) *analysis.Function {
	short := *fn
	short.Name = fn.DisplayName()
	return &short
}

func redactedName(redactor *redact.Redactor, fn *analysis.Function) string {
	switch fn.Name {
	case fn.File: // it stands for a whole script
		return redactor.File(fn.File)
	case fn.Library: // it stands for a whole library
		return redactor.LibName(fn.Library)
	}
	return redactor.Func(fn.Kind, fn.Name)
}
