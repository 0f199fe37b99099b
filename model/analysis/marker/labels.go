package marker

import (
	"cmp"
	"slices"
	"strings"

	"tokay/model"
)

// labels name the processes and threads that payloads refer to by ID.
type labels struct {
	byPID, byTID map[string]string
	// all holds the text of every label in lower case, for searches.
	all string
}

func (x *Index) labelThreads() labels {
	l := labels{byPID: map[string]string{}, byTID: map[string]string{}}
	var all []string
	// Go backward, so that the first thread with an ID wins.
	for i := range slices.Backward(x.profile.Threads) {
		t := &x.profile.Threads[i]
		l.byTID[t.TID] = threadLabel(t)
		if t.ProcessName != "" {
			l.byPID[t.PID] = t.ProcessName + " (" + t.PID + ")"
		}
		all = append(all, l.byTID[t.TID], l.byPID[t.PID])
	}
	l.all = strings.ToLower(strings.Join(all, " "))
	return l
}

func (x *Index) processLabel(pid string) string { return cmp.Or(x.labels().byPID[pid], "process "+pid) }

func (x *Index) threadLabelOf(tid string) string { return cmp.Or(x.labels().byTID[tid], "thread "+tid) }

func threadLabel(t *model.Thread) string {
	name := t.Name
	if t.IsMain {
		name = cmp.Or(t.ProcessName, name)
	}
	return name + " (" + t.TID + ")"
}
