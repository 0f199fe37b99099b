package report

import (
	"context"
	"fmt"
	"strings"

	"github.com/mattn/go-runewidth"

	"tokay/app"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/analysis/marker"
)

// GroupingTitles names what a row of a breakdown is. It is indexed by analysis.Grouping.
var GroupingTitles = []string{analysis.ByPackage: "Package", analysis.ByScript: "Script", analysis.ByOrigin: "Origin"}

// TabLabel names a tab in a few words, by the address of its page or by its extension.
func TabLabel(p *model.Profile, tab analysis.Tab) string {
	const widest = 48
	const enoughOfID = 8
	for _, extension := range p.Meta.Extensions {
		if extension.BaseURL != "" && strings.HasPrefix(tab.URL, extension.BaseURL) {
			return runewidth.Truncate(extension.Name, widest, "…")
		}
	}
	id, isExtension := strings.CutPrefix(tab.URL, "moz-extension://")
	if isExtension {
		return "Extension " + runewidth.Truncate(id, enoughOfID, "")
	}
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

// ScriptKey tells a script from the others of its profile, in a form that can be stored.
// The scripts inside one page share its URL, but start at different places.
func ScriptKey(script *app.Script) string {
	recorded := script.Recorded
	return fmt.Sprintf("%s:%d:%d:%.200s",
		recorded.File, recorded.StartLine, recorded.StartColumn, recorded.SourceMapURL)
}

// ScriptOf returns the script that holds a function, or nil. Of several in one page, it is the first.
func ScriptOf(snapshot *app.Snapshot, fn *analysis.Function) *app.Script {
	for id := range snapshot.ScriptStates {
		if snapshot.ScriptStates[id].Recorded.File == fn.Script {
			return &snapshot.ScriptStates[id]
		}
	}
	return nil
}

// ScriptsNeedingAttention counts the scripts whose status asks for it.
func ScriptsNeedingAttention(snapshot *app.Snapshot) int {
	count := 0
	for id := range snapshot.ScriptStates {
		if ScriptStatusOf(&snapshot.ScriptStates[id]).NeedsAttention {
			count++
		}
	}
	return count
}

// MapAddress returns where a script says that its map is, or "". It does not spell out a map that is its own address.
func MapAddress(script *app.Script) string {
	address := script.Recorded.SourceMapURL
	if strings.HasPrefix(address, "data:") {
		return "inside the script"
	}
	return address
}

// SummarizeBreakdown says what the self time of a breakdown's rows stands for.
func SummarizeBreakdown(view *analysis.View, threads []int) string {
	return Joined(SummarizeView(view, threads), "self time includes the native and built-in code that a script calls")
}
