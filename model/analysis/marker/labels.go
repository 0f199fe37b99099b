package marker

import (
	"cmp"

	"tokay/model"
)

// labels name the processes and threads that payloads refer to by ID.
type labels struct{ byPID, byTID map[string]string }

func (x *Index) labelThreads() labels {
	l := labels{map[string]string{}, map[string]string{}}
	// Backward, so that the first thread with an ID wins.
	for i := len(x.profile.Threads) - 1; i >= 0; i-- {
		t := &x.profile.Threads[i]
		if l.byTID[t.TID] = threadLabel(t); t.ProcessName != "" {
			l.byPID[t.PID] = t.ProcessName + " (" + t.PID + ")"
		}
	}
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
