package report

import (
	"slices"
	"strings"

	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/analysis/marker"
)

// mostSamplesForOriginal bounds the search of OriginalOf, which runs while the mouse moves.
const mostSamplesForOriginal = 20

// OriginalOf gives the name and place that a source map has for the minified function in a marker's text,
// as in "loadCart, cart.ts:12". A minified name and line may fit several functions, so only one that was
// sampled during the marker counts. The result is empty if there is none.
func OriginalOf(analyzer *analysis.Analyzer, markers *marker.Index, m marker.Marker) string {
	scripts := analyzer.Names().Scripts
	if scripts == nil {
		return ""
	}
	p := analyzer.Profile()
	isMentioned := mentionedBy(markers, m)
	samples := &p.Threads[m.Thread].Samples
	first, _ := slices.BinarySearch(samples.Time, m.Start)
	end, _ := slices.BinarySearch(samples.Time, m.End)
	for row := first; row < min(end, first+mostSamplesForOriginal); row++ {
		original, isMapped := scripts.Original(outermostScript(p, samples.Stack[row], isMentioned))
		if !isMapped {
			continue
		}
		text := original.Name + ", " + WithLine(LastPart(original.File), original.Line)
		if original.Forced {
			text += model.ForcedSuffix
		}
		return text
	}
	return ""
}

// mentionedBy returns a test of whether a marker names a recorded function. Firefox does that in the text of
// a timer's callback, and Chrome in the fields of a FunctionCall.
func mentionedBy(markers *marker.Index, m marker.Marker) func(*model.Func) bool {
	if m.Name == "FunctionCall" {
		url := markers.Text(m, "url")
		name := markers.Text(m, "functionName")
		return func(fn *model.Func) bool { return fn.File == url && (name == "" || fn.Name == name) }
	}
	text := markers.Text(m, "name")
	return func(fn *model.Func) bool {
		start := " " + fn.Name + " (" + WithLine(fn.File, fn.Line)
		return strings.Contains(text, start+")") || strings.Contains(text, start+":")
	}
}

// outermostScript returns the first script function in a stack that passes a test, or model.None.
func outermostScript(p *model.Profile, stack model.StackID, test func(*model.Func) bool) model.FuncID {
	outermost := model.FuncID(model.None)
	for ; stack != model.None; stack = p.Stacks.Parent[stack] {
		id := p.Frames[p.Stacks.Frame[stack]].Func
		if id != model.None && p.Funcs[id].Kind == model.Script && test(&p.Funcs[id]) {
			outermost = id
		}
	}
	return outermost
}
