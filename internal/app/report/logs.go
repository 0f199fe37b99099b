package report

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"tokay/model"
	"tokay/model/analysis/marker"
)

// LogFilter chooses messages of Firefox's log. The zero value keeps all.
type LogFilter struct {
	// Modules are whole names, in any case.
	Modules []string
	// Level is the least important one that is kept.
	Level marker.LogLevel
}

func (f LogFilter) keeps(entry marker.LogEntry) bool {
	isModule := func(name string) bool { return strings.EqualFold(name, entry.Module) }
	hasModule := len(f.Modules) == 0 || slices.ContainsFunc(f.Modules, isModule)
	return hasModule && (f.Level == 0 || entry.Level <= f.Level)
}

// Logs is the result of filtering a log.
type Logs struct {
	// Markers hold the messages that were kept, in order of time.
	Markers []marker.Marker
	// Modules are sorted, and include those that the filter left out.
	Modules []string
}

// LogThreads returns those of some threads that wrote to the log. No threads means all, as in a query.
func LogThreads(p *model.Profile, index *marker.Index, threads ...int) []int {
	var logging []int
	for thread := range p.Threads {
		if index.HasLogs(thread) && (len(threads) == 0 || slices.Contains(threads, thread)) {
			logging = append(logging, thread)
		}
	}
	return logging
}

// FindLogs returns the messages of some threads that pass a filter and match a search for markers.
// Given no thread, it finds none.
func FindLogs(ctx context.Context, index *marker.Index, threads []int, filter LogFilter, search string) (Logs, error) {
	var logs Logs
	seen := map[string]bool{}
	for _, thread := range threads {
		if ctx.Err() != nil {
			return Logs{}, ctx.Err()
		}
		for _, m := range index.Markers(thread) {
			entry, isMessage := index.Log(m)
			if isMessage && !seen[entry.Module] {
				seen[entry.Module] = true
				logs.Modules = append(logs.Modules, entry.Module)
			}
			if isMessage && filter.keeps(entry) {
				logs.Markers = append(logs.Markers, m)
			}
		}
	}
	slices.Sort(logs.Modules)
	slices.SortStableFunc(logs.Markers, func(a, b marker.Marker) int { return cmp.Compare(a.Start, b.Start) })
	var err error
	logs.Markers, err = index.Search(ctx, logs.Markers, search)
	return logs, err
}

// WhyNoLogs explains why no message is left of a log that has some modules.
func WhyNoLogs(modules []string) string {
	if len(modules) == 0 {
		return "No log message was recorded here. Start Firefox with MOZ_LOG set to a list such as " +
			"\"profilermarkers,nsHttp:4\", or use about:logging, and record the threads that write the messages."
	}
	return "No log message passes the filters. The modules are " + strings.Join(modules, ", ") + "."
}

// LogSource returns what MOZ_LOG writes between a message's time and its text, as in "[Child 12: GeckoMain]: D/nsHttp".
func LogSource(p *model.Profile, m marker.Marker, entry marker.LogEntry) string {
	thread := &p.Threads[m.Thread]
	process := "Child"
	if thread.ProcessType == "default" {
		process = "Parent"
	}
	letter := strings.ToUpper(entry.Level.String()[:1])
	return fmt.Sprintf("[%s %s: %s]: %s/%s", process, thread.PID, thread.Name, letter, entry.Module)
}

// LogLine returns a message as MOZ_LOG writes it. In a profile without a date, its time counts from the start.
func LogLine(p *model.Profile, index *marker.Index, m marker.Marker) string {
	entry, _ := index.Log(m)
	sinceStart := m.Start - p.Meta.Start
	stamp := fmt.Sprintf("%.6f s", sinceStart/1000)
	date, hasDate := p.Date()
	if hasDate {
		moment := time.UnixMicro(int64(math.Round((date + sinceStart) * 1000)))
		stamp = moment.UTC().Format("2006-01-02 15:04:05.000000 UTC")
	}
	return stamp + " - " + LogSource(p, m, entry) + " " + entry.Message
}
