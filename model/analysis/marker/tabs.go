package marker

import (
	"slices"

	"tokay/model/analysis"
	"tokay/model/internal/rawjson"
)

// TabThreads returns the threads that worked for a tab. The first call reads every stack and marker.
func (x *Index) TabThreads(tab uint64) []int {
	if tab == 0 {
		return nil
	}
	var threads []int
	for thread, tabs := range x.threadTabs() {
		if slices.Contains(tabs, tab) {
			threads = append(threads, thread)
		}
	}
	return threads
}

// InTab returns a test of whether a marker belongs to a tab. Every marker passes it for the tab 0.
// A marker that names no page, such as a garbage collection, passes if its thread worked for no other tab.
func (x *Index) InTab(tab uint64) func(*Marker) bool {
	if tab == 0 {
		return func(*Marker) bool { return true }
	}
	tabOf := analysis.WindowTabs(x.profile)
	threadTabs := x.threadTabs()
	return func(m *Marker) bool {
		window, _ := rawjson.Number(x.value(m, pageKey))
		owner, isKnown := tabOf[uint64(window)]
		if isKnown {
			return owner == tab
		}
		tabs := threadTabs[m.Thread]
		return len(tabs) == 1 && tabs[0] == tab
	}
}

// OfTab returns the markers that pass InTab.
func (x *Index) OfTab(markers []Marker, tab uint64) []Marker { return filter(markers, x.InTab(tab)) }
