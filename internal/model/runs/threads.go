package runs

import (
	"cmp"
	"regexp"
	"slices"

	"tokay/model"
	"tokay/model/analysis"
)

// ThreadKind is what a thread has in common with its partners in other runs. Threads of one kind are summed.
type ThreadKind struct {
	Name, ProcessType, ProcessName string
	// Site has no port, because a test server may get another each time.
	Site string
}

var portAtEnd = regexp.MustCompile(`:\d+(\^|$)`)

// KindOf returns a thread's kind.
func KindOf(thread *model.Thread) ThreadKind {
	site := portAtEnd.ReplaceAllString(thread.Site, "$1")
	return ThreadKind{Name: thread.Name, ProcessType: thread.ProcessType, ProcessName: thread.ProcessName, Site: site}
}

// HasPartner reports whether one of a side's kinds has its like on the other side. A kind that does the same job
// for another site will do, as when each build has a host of its own, unless that kind is on both sides.
func (k ThreadKind) HasPartner(own, other []ThreadKind) bool {
	standsIn := func(candidate ThreadKind) bool {
		return candidate.Name == k.Name && candidate.ProcessType == k.ProcessType && !slices.Contains(own, candidate)
	}
	return slices.Contains(other, k) || slices.ContainsFunc(other, standsIn)
}

// Compare orders kinds by their process, and then by name.
func (k ThreadKind) Compare(other ThreadKind) int {
	return cmp.Or(
		cmp.Compare(k.ProcessType, other.ProcessType),
		cmp.Compare(k.ProcessName, other.ProcessName),
		cmp.Compare(k.Site, other.Site),
		cmp.Compare(k.Name, other.Name),
	)
}

// Thread says in how many runs of each side a kind of thread was compared.
type Thread struct {
	ThreadKind
	Runs [2]int
	// HasPartner is false if the other side has no thread that does its job.
	HasPartner bool
}

func sampledKinds(analyzer *analysis.Analyzer, query analysis.Query) []ThreadKind {
	var kinds []ThreadKind
	threads := analyzer.Profile().Threads
	omitted := analyzer.OmittedThreads(query)
	for i := range threads {
		isChosen := len(query.Threads) == 0 || slices.Contains(query.Threads, i)
		hasSamples := len(query.Source.Of(&threads[i]).Stack) > 0
		if isChosen && hasSamples && !slices.Contains(omitted, i) {
			kinds = append(kinds, KindOf(&threads[i]))
		}
	}
	slices.SortFunc(kinds, ThreadKind.Compare)
	return slices.Compact(kinds)
}

func listThreads(sides [2]*Side) []Thread {
	runsOf := map[ThreadKind][2]int{}
	var kinds [2][]ThreadKind
	for side := range sides {
		for _, each := range sides[side].runs {
			for _, kind := range each.threads {
				counts := runsOf[kind]
				if counts[side] == 0 {
					kinds[side] = append(kinds[side], kind)
				}
				counts[side]++
				runsOf[kind] = counts
			}
		}
	}
	var threads []Thread
	for kind, counts := range runsOf {
		side := Before
		if counts[Before] == 0 {
			side = After
		}
		hasPartner := kind.HasPartner(kinds[side], kinds[1-side])
		threads = append(threads, Thread{ThreadKind: kind, Runs: counts, HasPartner: hasPartner})
	}
	slices.SortFunc(threads, func(a, b Thread) int { return a.Compare(b.ThreadKind) })
	return threads
}
