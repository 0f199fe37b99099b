package findings

import (
	"cmp"
	"slices"

	"tokay/internal/app/report"
	"tokay/internal/model/perfdata"
	"tokay/internal/model/perfscript"
	"tokay/model"
	"tokay/model/analysis"
)

// Unchecked is something that the recording does not allow to be checked. Both parts are sentences.
type Unchecked struct {
	// What says what was not checked, and why.
	What string
	// How names the recording option, or the other step, that would allow it.
	How string
	// whatPattern is What with a slot in place of a file's name. It is empty if What names no file.
	whatPattern string
}

// WhatWith returns What with other words for the file that it names, if it names one.
func (u Unchecked) WhatWith(file string) string {
	return cmp.Or(fillSlots(u.whatPattern, "", file), u.What)
}

// unchecked lists the gaps in a report.
func (r *recording) unchecked(result *Report) []Unchecked {
	if len(result.Threads) == 0 {
		return uncheckedWithoutDurations(r.profile)
	}
	if result.LacksSamples {
		return r.uncheckedWithoutSamples(result.Threads)
	}
	if r.profile.Meta.NoTimes {
		return []Unchecked{uncheckedWithoutTimes}
	}
	var list []Unchecked
	add := func(applies bool, what, how string) {
		if applies {
			list = append(list, Unchecked{What: what, How: how})
		}
	}
	anyThread := func(test func(id int) bool) bool { return slices.ContainsFunc(result.Threads, test) }
	// Old profiles list no features, and then none is known to be missing.
	features := r.profile.Meta.Features
	lacks := func(feature string) bool { return len(features) > 0 && !slices.Contains(features, feature) }
	hasFeature := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(features, name) })
	}

	hasMarkers := anyThread(func(id int) bool { return r.profile.Threads[id].Markers.Len() > 0 })
	add(r.isFirefox && !hasMarkers,
		"Tasks, interactions, reflows, garbage collection and requests were not checked, because there are no markers.",
		"Record with Firefox's own profiler, and keep the markers.")
	isCollector := func(fn model.Func) bool { return labelTraits[fn.Name].has(collectsGarbage) }
	switch {
	case r.isTrace && slices.Contains(r.servesPage, true):
		add(true, "Waits for files and for synchronous requests were not checked.",
			"They need what Firefox's own profiler records.")
	case !r.isFirefox && slices.ContainsFunc(r.profile.Funcs, isCollector):
		add(true, "Tasks, interactions, reflows, files and requests were not checked.",
			"They need a browser's recording of a page, with its markers or trace events.")
	case !r.isFirefox && anyThread(r.hasSwitchEvents):
		add(true, "Tasks, interactions, reflows, garbage collection and requests were not checked.",
			"They need the markers that Firefox's own profiler records.")
	case !r.isFirefox:
		add(true, "Tasks, interactions, reflows, garbage collection, files and requests were not checked.",
			"They need the markers that Firefox's own profiler records.")
	}
	isOwnAndNamed := func(fn *analysis.Function, of rank) bool { return of == ownCode && !fn.Unnamed() }
	add(!r.isFirefox && !r.isTrace && !r.sawFunction(isOwnAndNamed),
		"Hot functions may have been missed, because no sample has a named function of your own.",
		"Supply the program's symbols.")
	add(lacks("js"), "No script can be blamed, because scripts were not sampled.", turnOn("js"))
	add(r.isFirefox && !hasFeature("mainthreadio", "fileio", "fileioall") && !anyThread(r.hasFileMarkers) &&
		!anyThread(r.hasSwitchEvents),
		"Blocking file I/O was not checked.", turnOn("mainthreadio"))

	seesWaits := anyThread(r.measuresWaits)
	isPerf := r.profile.Meta.Format == perfdata.Format
	isLockWait := func(f Finding) bool { return f.Rule == lockWait.name && f.Function != nil }
	isScript := func(fn model.Func) bool { return fn.Kind == model.Script }
	isOfScripts := r.isTrace || len(r.profile.Libs) == 0 && slices.ContainsFunc(r.profile.Funcs, isScript)
	switch {
	case isOfScripts && r.profile.Meta.IsImported():
		// V8 samples only scripts, and a script cannot take a mutex.
	case lacks("stackwalk"):
		add(true, "Waits for locks were not checked, because there are no native stacks.", turnOn("stackwalk"))
	case !seesWaits && isPerf:
		add(true, "Waits for locks and for files were not checked, because the samples show only running threads.",
			"Add --switch-events -e context-switches/period=1/ to perf record, and look at the event wall-time.")
	case !seesWaits && r.profile.Meta.Format == perfscript.Format:
		add(true, "Waits for locks and for files were not checked, because the samples show only running threads.",
			"Add --switch-events -e context-switches/period=1/ to perf record and --show-switch-events to perf script, "+
				"and look at the event wall-time.")
	case isPerf && r.profile.Meta.StackBytes == 0 && !slices.ContainsFunc(result.Findings, isLockWait):
		add(true, "Waits for locks, or who waited, may have been missed, because frame pointers skip some callers.",
			"Record with --call-graph dwarf.")
	case !seesWaits:
		add(true, "Waits for locks were not checked, because the recording does not tell waiting from running.",
			"Record with a current Firefox, or with samply, which note each sample's use of the CPU.")
	case !r.sawFunction(func(fn *analysis.Function, _ rank) bool { return fn.Kind == model.Native }):
		add(true, "Waits for locks were not checked, because no native function has a name.",
			"Supply the symbols of the program and of the system's libraries.")
	}

	for _, script := range minifiedScripts(result.Findings) {
		const pattern = "Your code could not be told from its packages in " + fileSlot + ", which is minified."
		list = append(list, Unchecked{
			What:        fillSlots(pattern, "", script),
			How:         "Supply its source map, in a folder of symbols.",
			whatPattern: pattern,
		})
	}
	add(!r.threadsChosen && slices.Contains(r.servesPage, true) && slices.Contains(r.servesPage, false),
		"The browser's own threads were not checked.", "Choose one of them to check it.")
	return list
}

func turnOn(feature string) string {
	return "Record with the profiler's " + feature + " feature, which 'tokay record --features' can list."
}

func (r *recording) hasFileMarkers(id int) bool {
	return slices.Contains(r.profile.Threads[id].Markers.Types, fileMarker)
}

// sawFunction reports whether the rules came across a frame whose main function passes a test.
func (r *recording) sawFunction(test func(*analysis.Function, rank) bool) bool {
	for _, frame := range r.stacks.frames {
		if frame.known && test(r.stacks.functions.At(frame.function), frame.rank) {
			return true
		}
	}
	return false
}

// minifiedScripts names the scripts without a source map in which a blamed function starts far into its line.
func minifiedScripts(findings []Finding) []string {
	var scripts []string
	for _, f := range findings {
		fn := f.Function
		if fn == nil || fn.Kind != model.Script || fn.File != fn.Script || fn.Column <= longestWrittenLine {
			continue
		}
		name := report.LastPart(fn.File)
		if !slices.Contains(scripts, name) {
			scripts = append(scripts, name)
		}
	}
	return scripts
}
