package cells

import (
	"context"
	"slices"
	"sync/atomic"

	"tokay/model/analysis"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/table"
	"tokay/ui/internal/task"
	"tokay/ui/internal/theme"
)

// WaitTags marks the functions in a table that waited for most of their self time. Finding them reads the
// samples once more, so the tags follow a moment after the rows.
type WaitTags struct {
	finding *task.Task
	found   atomic.Pointer[foundWaits]
}

type foundWaits struct {
	functions *analysis.Functions
	self      map[analysis.FuncID]analysis.CPUSplit
}

// NewWaitTags returns tags that a task will find.
func NewWaitTags(finding *task.Task) *WaitTags { return &WaitTags{finding: finding} }

// Follow finds the tags for a view, and then paints the table again. Until then, those of the last view
// stay, so that they do not flicker during a drag. Call it on the UI goroutine.
func (w *WaitTags) Follow(samples *analysis.View, list *table.Table) {
	w.finding.StartWhenFree(func(context.Context) (func(), error) {
		found := &foundWaits{functions: samples.Functions(), self: samples.SelfSplits()}
		return func() {
			w.found.Store(found)
			list.Refresh()
		}, nil
	})
}

// Add puts the tag, if one is due, into a cell that Function made. A row whose time is mostly that of its callees
// gets none, so that the tag points at the place of the wait.
func (w *WaitTags) Add(
	cell table.Cell, samples *analysis.View, function analysis.FuncID, weights analysis.Weights,
) table.Cell {
	found := w.found.Load()
	isKnown := found != nil && found.functions == samples.Functions()
	isMostlySelf := weights.SelfMs > 0 && weights.SelfMs >= weights.TotalMs/2
	if isKnown && isMostlySelf && found.self[function].MostlyWaiting() {
		tag := paint.Span{Text: "waits", Tag: true, Ink: theme.Current().Dim}
		cell.Spans = slices.Insert(cell.Spans, 1, tag)
	}
	return cell
}
