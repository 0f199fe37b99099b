package redact

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tokay/model"
)

// sampleLabelsOf returns what numbers the threads that were made from pprof's labels, such as "user=ann".
// A label's value is a program's data, and not a name that it chose. The result is nil if there are no such threads.
func sampleLabelsOf(p *model.Profile) *strings.Replacer {
	var labelled []int
	for i := range p.Threads {
		if p.Meta.NoTimes && strings.Contains(p.Threads[i].Name, "=") {
			labelled = append(labelled, i)
		}
	}
	if len(labelled) == 0 {
		return nil
	}
	// One name may be the start of another, so the longest must be tried first.
	slices.SortStableFunc(labelled, func(a, b int) int { return cmp.Compare(len(p.Threads[b].Name), len(p.Threads[a].Name)) })
	var pairs []string
	for _, thread := range labelled {
		pairs = append(pairs, p.Threads[thread].Name, fmt.Sprintf("<labels %d>", thread))
	}
	return strings.NewReplacer(pairs...)
}
