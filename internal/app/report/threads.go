package report

import (
	"cmp"
	"strings"

	"tokay/model"
	"tokay/model/analysis"
)

var processTypeNames = map[string]string{
	"default": "Parent Process",
	"tab":     "Content Process",
	"gpu":     "GPU Process",
	"rdd":     "Media Decoder",
	"socket":  "Socket Process",
	"plugin":  "Plugin Process",
	"utility": "Utility Process",
}

// ProcessName names a thread's process for people: by its site if it has one.
func ProcessName(thread *model.Thread) string {
	site := strings.TrimPrefix(thread.Site, "https://")
	site = strings.TrimPrefix(site, "http://")
	return cmp.Or(site, thread.ProcessName, processTypeNames[thread.ProcessType], "Process "+thread.PID)
}

// ThreadsLabel names one thread with its process, and counts several. No threads means all, as in a query.
func ThreadsLabel(p *model.Profile, threads []int) string {
	switch len(threads) {
	case 0:
		return "All threads"
	case 1:
		thread := &p.Threads[threads[0]]
		if thread.PID == "" && p.Meta.IsImported() {
			return thread.Name // The format knows no processes.
		}
		if thread.Name == ProcessName(thread) {
			return thread.Name // Linux names a program's first thread after the program.
		}
		return thread.Name + " in " + ProcessName(thread)
	}
	return Counted(len(threads), "thread", "threads")
}

// ThreadsOf spells out a query's threads, which are all of them if it names none.
func ThreadsOf(p *model.Profile, query analysis.Query) []int {
	if len(query.Threads) > 0 {
		return query.Threads
	}
	all := make([]int, len(p.Threads))
	for i := range all {
		all[i] = i
	}
	return all
}
