package pprof

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/google/pprof/profile"

	"tokay/internal/model/importing"
	"tokay/model"
)

const (
	// maxLabelSets keeps a label that is new for each request, such as a trace's ID, from making a thread of each sample.
	maxLabelSets = 2000
	// maxLabelKeys bounds the work of choosing among them.
	maxLabelKeys = 32
)

// These keys, as plainKey spells them, say which thread a sample really came from.
var (
	nameKeys = []string{"thread", "threadname", "comm"}
	tidKeys  = []string{"tid", "threadid"}
	pidKeys  = []string{"pid", "processid"}
)

// threadTable makes a thread of each set of labels.
type threadTable struct {
	keys     []string // of the labels that count, in order
	byLabels map[string]*model.Thread
}

func newThreadTable(b *importing.Builder, samples []*profile.Sample) *threadTable {
	values := map[string]map[string]bool{}
	for _, sample := range samples {
		for key, value := range labelsOf(sample) {
			if values[key] == nil {
				values[key] = map[string]bool{}
			}
			values[key][value] = true
		}
	}
	// The labels with the most values are given up first.
	keys := slices.SortedFunc(maps.Keys(values), func(a, b string) int {
		return cmp.Or(cmp.Compare(len(values[a]), len(values[b])), cmp.Compare(a, b))
	})
	kept := min(len(keys), maxLabelKeys)
	for hasTooManySets(samples, keys[:kept]) {
		kept--
	}
	if kept < len(keys) {
		b.Warn(fmt.Sprintf("some labels, such as %q, make no threads of their own, because there would be too many",
			importing.Text(keys[len(keys)-1])))
	}
	return &threadTable{keys: slices.Sorted(slices.Values(keys[:kept])), byLabels: map[string]*model.Thread{}}
}

// labelsOf leaves out numbers other than IDs, because those are measurements, such as an allocation's size.
func labelsOf(sample *profile.Sample) map[string]string {
	labels := map[string]string{}
	for key, values := range sample.Label {
		labels[key] = strings.Join(values, "+")
	}
	for key, values := range sample.NumLabel {
		isID := slices.Contains(tidKeys, plainKey(key)) || slices.Contains(pidKeys, plainKey(key))
		if isID && len(values) > 0 {
			labels[key] = strconv.FormatInt(values[0], 10)
		}
	}
	return labels
}

var keyPunctuation = strings.NewReplacer(" ", "", "_", "", ".", "", "-", "")

func plainKey(key string) string { return keyPunctuation.Replace(strings.ToLower(key)) }

// identify returns a text that is equal for equal values of some labels.
func identify(labels map[string]string, keys []string) string {
	var text []byte
	for _, key := range keys {
		text = strconv.AppendQuote(text, labels[key])
	}
	return string(text)
}

func hasTooManySets(samples []*profile.Sample, keys []string) bool {
	if len(keys) == 0 {
		return false
	}
	sets := map[string]bool{}
	for _, sample := range samples {
		sets[identify(labelsOf(sample), keys)] = true
		if len(sets) > maxLabelSets {
			return true
		}
	}
	return false
}

// of returns the thread that a sample belongs to.
func (t *threadTable) of(sample *profile.Sample) *model.Thread {
	labels := labelsOf(sample)
	identity := identify(labels, t.keys)
	thread := t.byLabels[identity]
	if thread == nil {
		thread = t.newThread(labels)
		t.byLabels[identity] = thread
	}
	return thread
}

func (t *threadTable) newThread(labels map[string]string) *model.Thread {
	thread := model.NewThread("")
	var parts []string
	for _, key := range t.keys {
		value := importing.Text(labels[key])
		switch {
		case value == "":
		case slices.Contains(nameKeys, plainKey(key)):
			parts = slices.Insert(parts, 0, value)
		case slices.Contains(tidKeys, plainKey(key)):
			thread.TID = value
		case slices.Contains(pidKeys, plainKey(key)):
			thread.PID = value
		default:
			parts = append(parts, importing.Text(key)+"="+value)
		}
	}
	switch {
	case len(parts) > 0:
		thread.Name = strings.Join(parts, ", ")
	case thread.TID != "":
		thread.Name = "Thread " + thread.TID
	case len(t.keys) > 0:
		thread.Name = "No labels"
	default:
		thread.Name = "All threads"
		thread.IsMain = true
	}
	return &thread
}

// all returns the threads in the order of their labels. There is one even if no sample has a value.
func (t *threadTable) all() []*model.Thread {
	if len(t.byLabels) == 0 {
		return []*model.Thread{t.newThread(nil)}
	}
	var threads []*model.Thread
	for _, identity := range slices.Sorted(maps.Keys(t.byLabels)) {
		threads = append(threads, t.byLabels[identity])
	}
	return threads
}
