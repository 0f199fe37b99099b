package report

import (
	"context"
	"fmt"
	"slices"

	"tokay/app"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/symbolicate"
)

const (
	// bannerShare is the share of a view that must be unnamed before the user is told.
	bannerShare = 0.01
	// listedShare is the share that one library needs in order to count towards it.
	listedShare = bannerShare / 4
)

// Banner tells the user that a notable share of a view has no names. The zero Text means that all is well.
type Banner struct {
	Text string
	// Share is the unnamed part of the view's self time, from 0 to 1.
	Share float64
	// Libraries hold that time. The first holds the most, and is the one to mend first.
	Libraries []model.LibID
}

// UnnamedBanner judges a view, which the snapshot's Analyzer made from the query.
// Libraries whose symbols are still being looked for are left out.
func UnnamedBanner(
	ctx context.Context, snapshot *app.Snapshot, view *analysis.View, query analysis.Query,
) (Banner, error) {
	unnamed, err := view.UnnamedLibraries(ctx)
	if err != nil {
		return Banner{}, err
	}
	var banner Banner
	for _, lib := range unnamed {
		share := view.Share(lib.Self, lib.SelfMs)
		if share >= listedShare && snapshot.Libraries[lib.Lib].State != app.Pending {
			banner.Share += share
			banner.Libraries = append(banner.Libraries, lib.Lib)
		}
	}
	if banner.Share < bannerShare {
		return Banner{}, nil
	}
	unnamedShare := fmt.Sprintf("%s of %s is in %s without symbols: %s.",
		RoughPercent(banner.Share),
		describeWhole(snapshot.Profile, query),
		Counted(len(banner.Libraries), "library", "libraries"),
		listLibraries(snapshot.Profile, banner.Libraries))
	banner.Text = sentences(unnamedShare, describeOtherBuilds(snapshot, banner.Libraries))
	return banner, nil
}

func describeWhole(p *model.Profile, query analysis.Query) string {
	switch {
	case query.Range != analysis.Range{}:
		return "this range"
	case len(ThreadsOf(p, query)) > 1:
		return "these threads"
	}
	return "this thread"
}

// listLibraries names the first few libraries.
func listLibraries(p *model.Profile, libs []model.LibID) string {
	var names []string
	for _, id := range libs {
		names = append(names, p.Libs[id].Name)
	}
	return listNames(names)
}

// describeOtherBuilds names the libraries for which only a wrong build was found. It is empty if there are none.
func describeOtherBuilds(snapshot *app.Snapshot, libs []model.LibID) string {
	var refused []model.LibID
	for _, id := range libs {
		lib := &snapshot.Libraries[id]
		if lib.Status == symbolicate.Mismatch && slices.ContainsFunc(lib.Candidates, isOtherBuild) {
			refused = append(refused, id)
		}
	}
	names := listLibraries(snapshot.Profile, refused)
	switch len(refused) {
	case 0:
		return ""
	case 1:
		return "The file found for " + names + " is another build."
	}
	return "The files found for " + names + " are other builds."
}
