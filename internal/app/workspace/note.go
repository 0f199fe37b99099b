package workspace

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"tokay/internal/app/viewstate"
	"tokay/internal/crash"
	"tokay/model"
	"tokay/model/analysis"
)

// Note is a named view, with what the user wrote about it. Both texts are plain, and may come from anyone.
type Note struct {
	Title string `json:"title"`
	Text  string `json:"text,omitzero"`
	// View stays in its stored form, so that a note which fits the profile no more is still kept whole.
	// Give it to Restore.
	View viewstate.Saved `json:"view"`
}

// Range returns the times that the note is about, on the profile's clock: the marked range, or else the
// last zoom. It is viewstate.NoRange for a note about the whole profile. It is cheap.
func (n Note) Range() analysis.Range {
	ranges := []analysis.SavedRange{n.View.Filters.Range}
	for _, step := range slices.Backward(n.View.Steps) {
		ranges = append(ranges, step.Query.Range)
	}
	for _, saved := range ranges {
		if isSpan(saved) {
			return analysis.Range{Start: *saved.Start, End: *saved.End}
		}
	}
	return viewstate.NoRange
}

// isSpan reports whether a timeline could show a range.
func isSpan(saved analysis.SavedRange) bool {
	// These are about 300 years and a picosecond, in milliseconds.
	const farthest, shortest = 1e13, 1e-9
	if saved.Start == nil || saved.End == nil {
		return false
	}
	return *saved.Start > -farthest && *saved.End < farthest && *saved.End-*saved.Start >= shortest
}

// Restore is Saved.Resolve for a view that may come from anyone. It also refuses what the window could
// never have saved. The state may still name a view that this build lacks.
func Restore(saved viewstate.Saved, profile *model.Profile) (viewstate.State, error) {
	if len(saved.Steps) > maxSteps {
		return viewstate.State{}, fmt.Errorf("it has more than the limit of %d breadcrumbs", maxSteps)
	}
	if len(saved.Filters.Transforms) > 0 {
		return viewstate.State{}, errors.New("it has a transform that is no breadcrumb")
	}
	queries := []analysis.SavedQuery{saved.Filters}
	for _, step := range saved.Steps {
		queries = append(queries, step.Query)
	}
	for _, query := range queries {
		if query.Range != (analysis.SavedRange{}) && !isSpan(query.Range) {
			return viewstate.State{}, errors.New("it has a range that is empty or has no end")
		}
		if len(query.Transforms) > 1 {
			return viewstate.State{}, errors.New("it has a breadcrumb with several transforms")
		}
	}
	return saved.Resolve(profile)
}

// RestoreIn is Restore, and also makes sure that the view can be worked out under some names.
// Test its error with IsMisfit.
func RestoreIn(ctx context.Context, saved viewstate.Saved, analyzer *analysis.Analyzer) (viewstate.State, error) {
	state, err := Restore(saved, analyzer.Profile())
	if err != nil {
		return viewstate.State{}, err
	}
	_, err = analyzer.View(ctx, state.Query())
	return state, err
}

// IsMisfit reports whether an error of RestoreIn lies with the view, and is no bug and no cancellation.
func IsMisfit(err error) bool {
	return err != nil && crash.Find(err) == nil && !errors.Is(err, context.Canceled)
}
