package findings

import (
	"context"

	"tokay/internal/app/viewstate"
	"tokay/model"
	"tokay/model/analysis"
)

// FirstView returns the state in which a profile opens: on WorkThread, with its idle time set aside.
// The filter stays off where it would leave out nothing, or everything. FirstView runs no rule, and needs no names.
func FirstView(ctx context.Context, analyzer *analysis.Analyzer) (viewstate.State, error) {
	thread := WorkThread(analyzer)
	whole := viewstate.New(thread)
	if thread == model.None {
		return whole, nil
	}
	withoutIdle := whole
	withoutIdle.Filters.NoIdle = true
	work, err := analyzer.View(ctx, withoutIdle.Query())
	if err != nil {
		return whole, err
	}
	if work.Empty() || work.Total() == analyzer.Threads()[thread].Weight {
		return whole, nil
	}
	return withoutIdle, nil
}
