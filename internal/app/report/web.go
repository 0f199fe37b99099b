package report

import (
	"context"
	"strings"

	"github.com/mattn/go-runewidth"

	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/analysis/marker"
)

// GroupingTitles names what a row of a breakdown is. It is indexed by analysis.Grouping.
var GroupingTitles = []string{analysis.ByPackage: "Package", analysis.ByScript: "Script", analysis.ByOrigin: "Origin"}

// TabLabel names a tab in a few words, by the address of its page.
func TabLabel(tab analysis.Tab) string {
	const widest = 60
	label := strings.TrimPrefix(tab.URL, "https://")
	label = strings.TrimPrefix(label, "http://")
	label = strings.TrimSuffix(label, "/")
	if label == "" {
		return "(no address)"
	}
	return runewidth.Truncate(label, widest, "…")
}

// BusiestOfTab returns the thread that spent the most time on a tab, or model.None if none worked for it.
func BusiestOfTab(ctx context.Context, analyzer *analysis.Analyzer, markers *marker.Index, tab uint64) (int, error) {
	busiest := model.None
	longest := -1.0
	for _, thread := range markers.TabThreads(tab) {
		view, err := analyzer.View(ctx, analysis.Query{Threads: []int{thread}, Tab: tab})
		if err != nil {
			return model.None, err
		}
		if view.TotalMs() > longest {
			busiest = thread
			longest = view.TotalMs()
		}
	}
	return busiest, nil
}
