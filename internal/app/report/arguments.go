package report

import (
	"errors"
	"strings"

	"github.com/mattn/go-runewidth"

	"tokay/internal/model/tracedvalues"
	"tokay/model/analysis"
)

// DescribeArguments lists the arguments of the call in a box of the stack chart, one on each line.
// The reader is that of the box's thread. The text is empty if the tracer did not record the call's start.
func DescribeArguments(view *analysis.View, box analysis.StackBox, reader *tracedvalues.Reader) string {
	const widest = 160
	entry, found := view.Entry(box)
	if !found || !view.Timed() {
		return ""
	}
	offsets := view.Analyzer().Profile().Threads[entry.Thread].Samples.Arguments
	if offsets == nil {
		return ""
	}
	texts, err := reader.Arguments(offsets[entry.Row])
	switch {
	case errors.Is(err, tracedvalues.ErrNotRecorded):
		return ""
	case err != nil:
		return "The arguments are not shown: " + err.Error() + "."
	case len(texts) == 0:
		return "Called without arguments"
	}
	for i, text := range texts {
		texts[i] = "  " + runewidth.Truncate(text, widest, "…")
	}
	return "Arguments\n" + strings.Join(texts, "\n")
}
