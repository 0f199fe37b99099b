// Package commandline spells what the user is looking at as the tokay command that prints it.
// It is the inverse of the flags in app/cli, and its tests run the commands that it spells.
//
// It reads no file. app.Document.Command adds the profile and its symbols, and quotes the words.
package commandline

import (
	"math"
	"strconv"
	"strings"
	"unicode"

	"tokay/app"
	"tokay/model"
	"tokay/model/analysis"
)

// ScopeFlags spells some threads and a range, which may be the zero Range. Times are rounded outwards
// to some decimals of a millisecond.
func ScopeFlags(profile *model.Profile, threads []int, span analysis.Range, decimals int) []string {
	var flags []string
	for _, thread := range threads {
		flags = append(flags, "--thread", strconv.Itoa(thread))
	}
	if span == (analysis.Range{}) {
		return flags
	}
	times := relativeRange(profile, span, decimals)
	return append(flags, "--range="+spellTime(times.Start)+"-"+spellTime(times.End))
}

// relativeRange returns a range as --range holds it, from the profile's start.
func relativeRange(profile *model.Profile, span analysis.Range, decimals int) analysis.Range {
	scale := math.Pow10(decimals)
	start := math.Floor((span.Start-profile.Meta.Start)*scale) / scale
	end := math.Ceil((span.End-profile.Meta.Start)*scale) / scale
	// The flag has no way to write a negative time, so such a start is left out.
	if start < 0 {
		start = math.Inf(-1)
	}
	return analysis.Range{Start: start, End: max(end, 1/scale)}
}

func spellTime(ms float64) string {
	if math.IsInf(ms, 0) {
		return ""
	}
	return strconv.FormatFloat(ms, 'f', -1, 64)
}

// switches are the filters that are either on or off.
var switches = []struct {
	flag  string
	field func(*analysis.Query) *bool
}{
	{"--own-code", func(q *analysis.Query) *bool { return &q.OwnCode }},
	{"--no-inlines", func(q *analysis.Query) *bool { return &q.NoInlines }},
	{"--no-idle", func(q *analysis.Query) *bool { return &q.NoIdle }},
	{"--fold-unnamed", func(q *analysis.Query) *bool { return &q.FoldUnnamed }},
}

// The words of the flags that take one of a few. The default of each has none.
var (
	implementationWords = map[analysis.Implementation]string{analysis.JSFrames: "js", analysis.NativeFrames: "native"}
	cpuWords            = map[analysis.CPUState]string{analysis.Running: "on", analysis.Waiting: "off"}
	sourceWords         = map[analysis.Source]string{
		analysis.JSAllocations:       "js",
		analysis.NativeAllocations:   "native",
		analysis.NativeDeallocations: "freed",
		analysis.RetainedAllocations: "retained",
		analysis.FreedAllocations:    "freed-origins",
	}
)

// FilterFlags spells the filters of a query that act on samples and frames. It also returns the query that
// those flags give by themselves, which lacks whatever has no flag.
func FilterFlags(profile *model.Profile, query analysis.Query) (flags []string, spelled analysis.Query) {
	add := func(flag, value string) (added bool) {
		if value == "" || !isTypeable(value) {
			return false
		}
		flags = append(flags, flag, value)
		return true
	}
	if add("--implementation", implementationWords[query.Implementation]) {
		spelled.Implementation = query.Implementation
	}
	if add("--allocations", sourceWords[query.Source]) {
		spelled.Source = query.Source
	}
	if add("--cpu", cpuWords[query.CPU]) {
		spelled.CPU = query.CPU
	}
	if query.Tab != 0 && add("--tab", strconv.FormatUint(query.Tab, 10)) {
		spelled.Tab = query.Tab
	}
	if query.Library != nil && add("--library", libraryName(profile, *query.Library)) {
		spelled.Library = query.Library
	}
	if add("--search", query.Search) {
		spelled.Search = query.Search
	}
	for _, each := range switches {
		if *each.field(&query) {
			flags = append(flags, each.flag)
			*each.field(&spelled) = true
		}
	}
	return flags, spelled
}

// libraryName returns a name that fits this library and no other, or "".
func libraryName(profile *model.Profile, id model.LibID) string {
	lib := &profile.Libs[id]
	for _, name := range []string{lib.Name, lib.ID, lib.Path} {
		if len(app.FindLibs(profile, name)) == 1 {
			return name
		}
	}
	return ""
}

// isTypeable reports whether a text can be pasted into a terminal, which acts on a control character
// whatever quotes surround it.
func isTypeable(text string) bool { return !strings.ContainsFunc(text, unicode.IsControl) }
