package cli

import (
	"tokay/internal/app/report"
	"tokay/model"
	"tokay/model/analysis"
)

// The titles of the columns that hold durations. CSV has them last, after the columns that scripts count.
const (
	selfMsTitle    = "Self ms"
	totalMsTitle   = "Total ms"
	runningMsTitle = "Running ms"
	waitingMsTitle = "Waiting ms"
	msTitle        = "Time ms"
)

// durations are a row's times in JSON. They are left out where the weights are bytes.
type durations struct {
	SelfMs  *float64 `json:"selfMs,omitzero"`
	TotalMs *float64 `json:"totalMs,omitzero"`
}

func durationsOf(view *analysis.View, weights analysis.Weights) durations {
	if !view.Timed() {
		return durations{}
	}
	return durations{SelfMs: new(weights.SelfMs), TotalMs: new(weights.TotalMs)}
}

// weighsMs reports whether a view's weights are its milliseconds, so that text need not show both.
func weighsMs(view *analysis.View) bool { return view.Unit() == model.UnitMilliseconds }

// repeatedTitles names the columns of weights if they repeat those of milliseconds.
func repeatedTitles(view *analysis.View) []string {
	if weighsMs(view) {
		return []string{"Self", "Total"}
	}
	return nil
}

// msCell spells a duration for a table. It is empty where the weights are bytes.
func msCell(view *analysis.View, ms float64) string {
	if !view.Timed() {
		return ""
	}
	return milliseconds(ms)
}

// shareCell spells which part of a view some samples are. It is empty if the view adds up to nothing.
func shareCell(view *analysis.View, weight, ms float64) string {
	if view.Total() == 0 && view.TotalMs() == 0 {
		return ""
	}
	return report.Percent(view.Share(weight, ms))
}
