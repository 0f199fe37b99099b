package markers

import (
	"tokay/internal/app/viewstate"
	"tokay/model/analysis/marker"
)

// The keys under which the view keeps its options in the state.
const (
	layoutOption  = "markers.layout"
	searchOption  = viewstate.MarkerSearch
	groupedOption = "markers.grouped"
	fieldOption   = "markers.groupField"
)

// layout is a way to show the markers.
type layout string

const (
	asChart layout = ""
	asTable layout = "table"
	// asLog is a table of the log messages of all threads.
	asLog layout = "log"
)

var layouts = []struct {
	layout layout
	title  string
}{
	{asChart, "Chart"},
	{asTable, "Table"},
	{asLog, "Log"},
}

func (l layout) isTable() bool { return l == asTable || l == asLog }

// grouping says how the table groups the markers.
type grouping struct {
	on bool
	// field is the key of a payload's field, marker.ByName or byCause.
	field string
}

// byCause groups markers by the function that caused them. No payload has a field of this name,
// since the profile formats keep it for the stack.
const byCause = "cause"

func (g grouping) saveIn(state *viewstate.State) {
	grouped := ""
	if g.on {
		grouped = "yes"
	}
	state.SetOption(groupedOption, grouped)
	state.SetOption(fieldOption, g.field)
}

// options are the parts of the state that belong to this view.
type options struct {
	layout   layout
	search   string
	grouping grouping
	// These filter the log. They keep all if they are empty.
	logModule string
	logLevel  marker.LogLevel
}

func optionsOf(state viewstate.State) options {
	return options{
		layout:    layout(state.Option(layoutOption)),
		search:    state.Option(searchOption),
		grouping:  grouping{on: state.Option(groupedOption) != "", field: state.Option(fieldOption)},
		logModule: state.Option(viewstate.LogModule),
		logLevel:  marker.ParseLogLevel(state.Option(viewstate.LogLevel)),
	}
}
