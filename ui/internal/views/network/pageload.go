package network

import (
	"context"

	"tokay/internal/app/report"
	"tokay/internal/app/viewstate"
	"tokay/model/analysis"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/view"
)

// showsPageLoads reports whether the summary of the page loads takes the place of the requests.
func showsPageLoads(state viewstate.State) bool { return state.Option(viewstate.PageLoads) != "" }

func (v *networkView) flipPageLoads() {
	flipped := "yes"
	if showsPageLoads(v.host.State()) {
		flipped = ""
	}
	v.host.Navigate(func(state *viewstate.State) { state.SetOption(viewstate.PageLoads, flipped) })
}

func (v *networkView) planPageLoads(query analysis.Query) view.Builder {
	return func(ctx context.Context, result *view.Result) (func(), error) {
		loads, err := report.PageLoads(ctx, result.Snapshot.Analyzer, v.index, query)
		return func() {
			v.loads = loads
			v.hasLoads = true
			v.loadsSheet.Refresh()
		}, err
	}
}

func (v *networkView) composePageLoads(page *controls.Page) {
	if v.hasLoads {
		page.Empty = report.NoPageLoads
	}
	for i := range v.loads {
		load := &v.loads[i]
		page.Title(load.Title())
		page.Note(load.Subtitle(v.profile))
		page.Line(controls.Line{
			Fields: []controls.Field{{Spans: paint.Inked("Select this load's range", page.AccentText)}},
			OnTap:  func() { view.MarkRange(v.host, load.Range) },
		})
		for _, section := range load.Sections(v.profile) {
			page.Heading(section.Heading)
			for _, fact := range section.Facts {
				page.Fact(fact.Label, fact.Value)
			}
		}
	}
}
