package findings

import (
	"slices"
	"strings"

	"tokay/model"
	"tokay/model/analysis"
)

// WorkThread returns the thread on which a profile should open, or model.None if it has no thread.
// That is the busiest thread of a web page, unless the pages did next to nothing. It runs no rule,
// reads no marker and needs no names.
func WorkThread(analyzer *analysis.Analyzer) int {
	// A page that ran for this many ms has done something, however busy the browser was.
	const someWork = 100
	p := analyzer.Profile()
	summaries := analyzer.Threads()
	best := model.None
	bestScore := 0.0
	for index, servesPage := range findPageThreads(p) {
		summary := summaries[index]
		if !servesPage || summary.Idle && summary.Busy < someWork {
			continue
		}
		score := summary.Busy
		if p.Threads[index].IsMain {
			score *= 2 // Another thread must be far busier, because only the main one can freeze the page.
		}
		if score > bestScore {
			best = index
			bestScore = score
		}
	}
	if best == model.None {
		return busiestThread(analyzer)
	}
	return best
}

// PageThreads returns those of some threads whose process shows a web page, or all of them if there is none.
// The browser's own threads work for every tab, and their findings are not the page's.
func PageThreads(p *model.Profile, threads []int) []int {
	servesPage := findPageThreads(p)
	ofPages := slices.DeleteFunc(slices.Clone(threads), func(index int) bool { return !servesPage[index] })
	if len(ofPages) == 0 {
		return threads
	}
	return ofPages
}

// findPageThreads reports for each thread whether its process shows a web page. A process has no site
// if it serves local files, or if sites are not isolated. Its scripts tell then.
func findPageThreads(p *model.Profile) []bool {
	pageProcesses := map[string]bool{}
	var withoutWebScript []bool // by StackID
	for index := range p.Threads {
		t := &p.Threads[index]
		switch {
		case t.Site != "":
			pageProcesses[t.PID] = true
		case t.IsMain && t.ProcessType == "tab":
			if withoutWebScript == nil {
				withoutWebScript = make([]bool, len(p.Stacks.Frame))
			}
			if runsWebScript(p, t, withoutWebScript) {
				pageProcesses[t.PID] = true
			}
		}
	}
	servesPage := make([]bool, len(p.Threads))
	for index := range p.Threads {
		t := &p.Threads[index]
		// The oldest profiles have no PIDs.
		sameProcess := t.PID != "" || t.ProcessType == "tab" || t.Site != ""
		servesPage[index] = pageProcesses[t.PID] && sameProcess
	}
	return servesPage
}

// runsWebScript reports whether a thread was sampled in a page's script. It adds to the stacks that have none.
func runsWebScript(p *model.Profile, t *model.Thread, without []bool) bool {
	var path []model.StackID
	for _, stack := range t.Samples.Stack {
		path = path[:0]
		for ; stack != model.None && !without[stack]; stack = p.Stacks.Parent[stack] {
			function := p.Frames[p.Stacks.Frame[stack]].Func
			if function != model.None && p.Funcs[function].Kind == model.Script && isWebURL(p.Funcs[function].File) {
				return true
			}
			path = append(path, stack)
		}
		for _, passed := range path {
			without[passed] = true
		}
	}
	return false
}

func isWebURL(url string) bool {
	scheme, _, _ := strings.Cut(url, ":")
	return scheme == "https" || scheme == "http" || scheme == "file" || scheme == "blob"
}

// busiestThread goes by the number of markers if no thread has a sample.
func busiestThread(analyzer *analysis.Analyzer) int {
	busiest := analyzer.BusiestThread()
	if busiest == model.None || analyzer.Threads()[busiest].Samples > 0 {
		return busiest
	}
	threads := analyzer.Profile().Threads
	for index := range threads {
		if threads[index].Markers.Len() > threads[busiest].Markers.Len() {
			busiest = index
		}
	}
	return busiest
}
