package diff

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"tokay/internal/model/match"
	"tokay/model"
	"tokay/model/analysis"
)

// oneSidedNames warns of libraries whose functions cannot match for want of names on one side.
func oneSidedNames(sides *[2]side) []string {
	from := sides[before].naming()
	to := sides[after].naming()
	var warnings []string
	for _, library := range slices.Sorted(maps.Keys(from)) {
		warn := func(side string) {
			warnings = append(warnings,
				fmt.Sprintf("%s has names only in the %q profile, so its functions cannot be matched", library, side))
		}
		if other, sampled := to[library]; sampled && from[library].outnames(other) {
			warn("before")
		} else if sampled && other.outnames(from[library]) {
			warn("after")
		}
	}
	return warnings
}

// oneSidedMaps warns of scripts that have their original names on one side, and minified ones on the other.
func oneSidedMaps(sides *[2]side) []string {
	var mapped, minified [2]map[string]bool
	for i := range sides {
		mapped[i], minified[i] = sides[i].scripts()
	}
	var warnings []string
	for i, side := range []string{"before", "after"} {
		for _, script := range slices.Sorted(maps.Keys(mapped[i])) {
			if minified[1-i][script] && !mapped[1-i][script] {
				warnings = append(warnings, fmt.Sprintf(
					"%s has a source map only in the %q profile, so its functions cannot be matched", script, side))
			}
		}
	}
	return warnings
}

// scripts returns those in a side's samples that have a function from a source map, and those with a minified one.
func (s *side) scripts() (mapped, minified map[string]bool) {
	const longestWrittenLine = 500
	mapped = map[string]bool{}
	minified = map[string]bool{}
	for _, listed := range s.list {
		fn := listed.Function
		switch {
		case fn.Script == "":
		case fn.File != fn.Script:
			mapped[match.ScriptName(fn.Script)] = true
		case fn.Column > longestWrittenLine:
			minified[match.ScriptName(fn.Script)] = true
		}
	}
	return mapped, minified
}

// naming is how well one library is named.
type naming struct {
	addresses int
	share     float64 // of the addresses, those with a name
	lookedUp  bool
}

// outnames takes a large gap, and enough addresses to trust it: a stripped library names
// only its exports, so the share in a few samples is a matter of chance.
func (n naming) outnames(other naming) bool {
	const gap, enough = 0.5, 20
	return n.share-other.share >= gap && (!other.lookedUp || min(n.addresses, other.addresses) >= enough)
}

// naming describes each library in a side's samples.
func (s *side) naming() map[string]naming {
	a := s.view.Analyzer()
	libraries := map[string]naming{}
	for _, fn := range s.list {
		id := fn.Function.Lib
		if _, known := libraries[fn.Function.Library]; known || id == model.None {
			continue
		}
		n := naming{addresses: len(a.Profile().Libs[id].Addresses)}
		names := a.Symbols().Of(a.Profile(), id)
		if n.addresses == 0 { // The profile names its functions itself.
			n.share = 1
			n.lookedUp = true
		} else if names != nil {
			n.lookedUp = true
			for _, location := range names.Locations {
				n.share += float64(min(1, len(location.Calls))) / float64(n.addresses)
			}
		}
		libraries[fn.Function.Library] = n
	}
	return libraries
}

// Pair is a thread of each profile. One of them is None if the other has no partner.
type Pair struct{ Before, After int }

// PairThreads matches threads by name and process type. Among several alike it pairs those of
// the same site first, then of the same process name, and always the busiest with the busiest.
// Pairs come in the order of the earlier profile's threads.
func PairThreads(from, to *analysis.Analyzer) []Pair {
	type likeness struct{ name, processType, processName, site string }
	pairs := make([]Pair, len(from.Threads()))
	taken := make([]bool, len(to.Threads()))
	for thread := range pairs {
		pairs[thread] = Pair{thread, model.None}
	}
	for _, likenessOf := range []func(*model.Thread) likeness{
		func(t *model.Thread) likeness { return likeness{t.Name, t.ProcessType, t.ProcessName, t.Site} },
		func(t *model.Thread) likeness { return likeness{t.Name, t.ProcessType, t.ProcessName, ""} },
		func(t *model.Thread) likeness { return likeness{t.Name, t.ProcessType, "", ""} },
	} {
		free := map[likeness][]int{}
		for _, thread := range busiestFirst(to) {
			if key := likenessOf(&to.Profile().Threads[thread]); !taken[thread] {
				free[key] = append(free[key], thread)
			}
		}
		for _, thread := range busiestFirst(from) {
			key := likenessOf(&from.Profile().Threads[thread])
			if pairs[thread].After == model.None && len(free[key]) > 0 {
				pairs[thread].After = free[key][0]
				taken[free[key][0]] = true
				free[key] = free[key][1:]
			}
		}
	}
	for thread, paired := range taken {
		if !paired {
			pairs = append(pairs, Pair{model.None, thread})
		}
	}
	return pairs
}

func busiestFirst(a *analysis.Analyzer) []int {
	summaries := a.Threads()
	threads := make([]int, len(summaries))
	for thread := range threads {
		threads[thread] = thread
	}
	slices.SortStableFunc(threads, func(x, y int) int { return cmp.Compare(summaries[y].Busy, summaries[x].Busy) })
	return threads
}
