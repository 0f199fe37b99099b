package report

import (
	"context"
	"strconv"
	"strings"

	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/analysis/marker"
)

// Causes says which functions caused markers. It names and filters them as a call tree of its query does.
type Causes struct {
	Markers  *marker.Index
	Analyzer *analysis.Analyzer
	Query    analysis.Query
}

// Stack returns the functions that were running when a marker was caused, innermost first.
func (c Causes) Stack(m marker.Marker) []*analysis.Function {
	cause, hasStack := c.Markers.Cause(m)
	if !hasStack {
		return nil
	}
	return c.Analyzer.StackFunctions(cause.Stack, c.Query)
}

// Function returns the one function to hold responsible for a marker, or nil if its Stack offers none.
// That is the innermost script function, because the frames inside it are the browser doing what it was
// asked. Without one, it is the innermost named function outside the profiler.
func (c Causes) Function(m marker.Marker) *analysis.Function {
	stack := c.Stack(m)
	for _, function := range stack {
		if function.Kind == model.Script && function.File != builtInScript {
			return function
		}
	}
	for _, function := range stack {
		if !function.Unnamed() && function.Name != "(root)" && !takesStacks(function) {
			return function
		}
	}
	return nil
}

// builtInScript is the file of the functions that Firefox itself implements in JavaScript, such as forEach.
const builtInScript = "self-hosted"

// profilerWords occur in the names of the functions with which Firefox takes a marker's stack.
var profilerWords = []string{
	"profiler_", "baseprofiler::", "AddMarker", "MarkerStack", "AutoProfiler", "DoSyncSample", "DoSharedSample",
	"DoNativeBacktrace", "SyncPopulate",
}

func takesStacks(function *analysis.Function) bool {
	name := function.ShortName()
	for _, word := range profilerWords {
		if strings.Contains(name, word) {
			return true
		}
	}
	return false
}

// Group groups markers by their Function. A group's key is the function's name and place,
// and is empty for the markers that have none.
func (c Causes) Group(ctx context.Context, markers []marker.Marker) ([]marker.Group, error) {
	keys := map[model.StackID]string{}
	return marker.GroupBy(ctx, markers, func(m *marker.Marker) string {
		cause, hasStack := c.Markers.Cause(*m)
		if !hasStack {
			return ""
		}
		key, known := keys[cause.Stack]
		if !known {
			key = CauseKey(c.Function(*m), fullName)
			keys[cause.Stack] = key
		}
		return key
	})
}

func fullName(function *analysis.Function) string { return function.Name }

// CauseKey returns a function's name, as nameOf spells it, and its place.
// It includes a script function's column, since a minified script has many of one name on one line.
func CauseKey(function *analysis.Function, nameOf func(*analysis.Function) string) string {
	if function == nil {
		return ""
	}
	place := function.Library
	if function.Kind == model.Script {
		place = WithLine(function.File, function.Line)
		if place != "" && function.Column > 0 {
			place += ":" + strconv.Itoa(int(function.Column))
		}
	}
	if place == "" {
		return nameOf(function)
	}
	return nameOf(function) + " (" + place + ")"
}
