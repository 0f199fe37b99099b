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

// IsPartnerOf reports whether two kinds do the same job, even if for another site.
func (k ThreadKind) IsPartnerOf(other ThreadKind) bool {
	return k.Name == other.Name && k.ProcessType == other.ProcessType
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
	jobs := [2]map[ThreadKind]bool{{}, {}}
	jobOf := func(kind ThreadKind) ThreadKind { return ThreadKind{Name: kind.Name, ProcessType: kind.ProcessType} }
	for side := range sides {
		for _, each := range sides[side].runs {
			for _, kind := range each.threads {
				counts := runsOf[kind]
				counts[side]++
				runsOf[kind] = counts
				jobs[side][jobOf(kind)] = true
			}
		}
	}
	var threads []Thread
	for kind, counts := range runsOf {
		hasPartner := jobs[Before][jobOf(kind)] && jobs[After][jobOf(kind)]
		threads = append(threads, Thread{ThreadKind: kind, Runs: counts, HasPartner: hasPartner})
	}
	slices.SortFunc(threads, func(a, b Thread) int { return a.Compare(b.ThreadKind) })
	return threads
}
