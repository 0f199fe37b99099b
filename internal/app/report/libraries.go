package report

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"tokay/app"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/symbolicate"
)

// LibraryRow is one library's time in a view, with the state of its names.
type LibraryRow struct {
	analysis.LibWeights
	// SelfShare and TotalShare are parts of the view's time, or of its bytes, from 0 to 1.
	SelfShare, TotalShare float64
	// Recorded is what the profile says of the library, and Library is what the search found.
	Recorded *model.Lib
	Library  *app.Library
	// Arch is that of the file in use, or else the recorded one.
	Arch   string
	Status Status
}

// Sampled reports whether the library has any time in the view.
func (row *LibraryRow) Sampled() bool {
	return row.Total != 0 || row.TotalMs != 0
}

// Libraries lists every library of the profile, those with the most self time first.
// The view must come from the snapshot's Analyzer.
func Libraries(ctx context.Context, snapshot *app.Snapshot, view *analysis.View) ([]LibraryRow, error) {
	sampled, err := view.Libraries(ctx)
	if err != nil {
		return nil, err
	}
	rows := make([]LibraryRow, len(snapshot.Libraries))
	for id := range rows {
		row := &rows[id]
		row.Lib = model.LibID(id)
		row.Recorded = &snapshot.Profile.Libs[id]
		row.Library = &snapshot.Libraries[id]
		row.Arch = cmp.Or(row.Library.Arch, row.Recorded.Arch)
		row.Status = StatusOf(row.Library)
	}
	for _, weights := range sampled {
		row := &rows[weights.Lib]
		row.LibWeights = weights
		row.SelfShare = view.Share(weights.Self, weights.SelfMs)
		row.TotalShare = view.Share(weights.Total, weights.TotalMs)
	}
	slices.SortStableFunc(rows, func(a, b LibraryRow) int {
		return cmp.Or(
			analysis.BySelf(a.Weights, b.Weights),
			cmp.Compare(b.Library.Addresses, a.Library.Addresses),
		)
	})
	return rows, nil
}

// SummarizeLibraries says how many of the sampled libraries among some rows have names, and how much time they hold.
func SummarizeLibraries(rows []LibraryRow) string {
	var sampled, named int
	var namedShare float64
	for _, row := range rows {
		if !row.Sampled() {
			continue
		}
		sampled++
		// A profile that holds its names may hold no addresses to count.
		hasNames := row.Library.Named > 0 || row.Library.Status == symbolicate.Embedded
		if hasNames && !row.Status.FewNames {
			named++
			namedShare += row.SelfShare
		}
	}
	if sampled == 0 {
		return "No native library was sampled"
	}
	// Shares that make up the whole may add up to a hair under 1.
	const rounding = 1e-9
	if 1-namedShare < rounding {
		namedShare = 1
	}
	return Joined(
		fmt.Sprintf("%d of %s named", named, Counted(sampled, "sampled library", "sampled libraries")),
		RoughPercent(namedShare)+" of self time is in those",
	)
}
