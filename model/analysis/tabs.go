package analysis

import (
	"cmp"
	"maps"
	"slices"

	"tokay/model"
	"tokay/model/internal/rawjson"
)

// Tab is one tab of the browser, with every page that it showed and the frames in those.
type Tab struct {
	ID uint64
	// URL is that of its last web page or, if it showed none, of its last page.
	URL string
	// IsWeb is false if it showed only the pages of the browser and of extensions.
	IsWeb bool
	// URLs are those of all its pages that are no frames.
	URLs []string
}

// Tabs lists a profile's tabs, those with web pages first.
func Tabs(p *model.Profile) []Tab {
	byID := map[uint64]Tab{}
	tabOf := WindowTabs(p)
	// A frame names a tab only if the page around it was not recorded.
	pages := slices.Clone(p.Pages)
	isFrame := func(page model.Page) uint64 { return min(1, page.EmbedderInnerWindowID) }
	slices.SortStableFunc(pages, func(a, b model.Page) int { return cmp.Compare(isFrame(a), isFrame(b)) })
	for _, page := range pages {
		id := tabOf[page.InnerWindowID]
		tab, isKnown := byID[id]
		if id == 0 || isKnown && page.EmbedderInnerWindowID != 0 {
			continue
		}
		isWeb := !isRuntimeScript(page.URL)
		saysMore := !tab.IsWeb && page.URL != "about:blank"
		if !isKnown || isWeb || saysMore {
			tab = Tab{ID: id, URL: page.URL, IsWeb: isWeb, URLs: tab.URLs}
		}
		tab.URLs = append(tab.URLs, page.URL)
		byID[id] = tab
	}
	var web, others []Tab
	for _, id := range slices.Sorted(maps.Keys(byID)) {
		if byID[id].IsWeb {
			web = append(web, byID[id])
		} else {
			others = append(others, byID[id])
		}
	}
	return append(web, others...)
}

// WindowTabs returns the ID of the tab of each inner window. A frame is in the tab of the page around it,
// although older versions of Firefox give it an ID of its own.
func WindowTabs(p *model.Profile) map[uint64]uint64 {
	// Firefox allows far fewer levels, so a longer chain is a loop.
	const mostLevels = 100
	pages := map[uint64]*model.Page{}
	for i := range p.Pages {
		pages[p.Pages[i].InnerWindowID] = &p.Pages[i]
	}
	delete(pages, 0)
	tabOf := map[uint64]uint64{}
	for window, page := range pages {
		for level := 0; level < mostLevels && pages[page.EmbedderInnerWindowID] != nil; level++ {
			page = pages[page.EmbedderInnerWindowID]
		}
		tabOf[window] = page.TabID
	}
	return tabOf
}

// ThreadTabs returns, for each thread, the IDs of the tabs that it worked for.
// It reads every stack and marker, and so belongs on a worker.
func ThreadTabs(p *model.Profile) [][]uint64 {
	tabOf := WindowTabs(p)
	tabs := make([][]uint64, len(p.Threads))
	seen := newBitset(len(p.Stacks.Frame))
	for index := range p.Threads {
		thread := &p.Threads[index]
		found := map[uint64]bool{}
		for _, window := range thread.Windows {
			found[tabOf[window]] = true
		}
		clear(seen)
		for _, stack := range thread.Samples.Stack {
			for ; stack != none && !seen.has(int32(stack)); stack = p.Stacks.Parent[stack] {
				seen.add(int32(stack))
				found[tabOf[p.Frames[p.Stacks.Frame[stack]].InnerWindowID]] = true
			}
		}
		payloads := thread.Markers.Payloads.Cursor()
		for row := range thread.Markers.Len() {
			window, _ := rawjson.Number(rawjson.Get(payloads.At(row), "innerWindowID"))
			found[tabOf[uint64(window)]] = true
		}
		delete(found, 0)
		tabs[index] = slices.Sorted(maps.Keys(found))
	}
	return tabs
}

// rowsOfTab marks the rows of a selection whose stacks have a frame of one of a tab's windows.
func (s *selection) rowsOfTab(p *model.Profile, tab uint64) bitset {
	tabOf := WindowTabs(p)
	inTab := newBitset(int(s.len()))
	for row := int32(0); row < s.len(); row++ {
		window := p.Frames[s.frame(row)].InnerWindowID
		if window != 0 && tabOf[window] == tab {
			inTab.addRange(row, s.end[row])
			row = s.end[row] - 1
		}
	}
	return inTab
}
