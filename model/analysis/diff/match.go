package diff

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"tokay/model"
	"tokay/model/analysis"
)

// identity is what stays the same about a function from one build or recording to the next.
type identity struct{ name, library string }

// identityOf takes a script's file name as its library, since the line, the port and the
// query of its URL change between runs. Labels that end in a URL lose it for the same reason.
// A script that only one side runs may have been renamed, so there the name alone counts.
func identityOf(fn *analysis.Function, sharedScripts map[string]bool) identity {
	key := identity{fn.Name, fn.Library}
	if fn.Lib != model.None {
		return key
	}
	if fn.Kind == model.Script {
		if key.library = fileName(fn.File); !sharedScripts[key.library] {
			key.library = "?" // no file name holds this
		}
	}
	if at := strings.LastIndexByte(fn.Name, ' ') + 1; strings.Contains(fn.Name[at:], "://") {
		key.name = fn.Name[:at]
		if at == 0 {
			key.name = fileName(fn.Name)
		}
	}
	return key
}

func fileName(url string) string {
	if _, rest, ok := strings.Cut(url, "://"); ok {
		_, url, _ = strings.Cut(rest, "/")
	}
	if end := strings.IndexAny(url, "?#["); end >= 0 {
		url = url[:end]
	}
	return path.Base("/" + url)
}

// sharedScripts returns the file names of the scripts that both sides run.
func sharedScripts(sides *[2]side) map[string]bool {
	earlier, shared := map[string]bool{}, map[string]bool{}
	for i := range sides {
		for _, fn := range sides[i].list {
			if fn.Function.Kind != model.Script {
				continue
			}
			if name := fileName(fn.Function.File); i == before {
				earlier[name] = true
			} else {
				shared[name] = earlier[name]
			}
		}
	}
	return shared
}

// oneSidedNames warns of libraries whose functions cannot match for want of names on one side.
func oneSidedNames(sides *[2]side) []string {
	from, to := sides[before].naming(), sides[after].naming()
	var warnings []string
	for _, library := range slices.Sorted(maps.Keys(from)) {
		warn := func(side string) {
			warnings = append(warnings, fmt.Sprintf("%s has names only in the %q profile, so its functions cannot be matched", library, side))
		}
		if other, sampled := to[library]; sampled && from[library].outnames(other) {
			warn("before")
		} else if sampled && other.outnames(from[library]) {
			warn("after")
		}
	}
	return warnings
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
	a, libraries := s.view.Analyzer(), map[string]naming{}
	for _, fn := range s.list {
		id := fn.Function.Lib
		if _, known := libraries[fn.Function.Library]; known || id == model.None {
			continue
		}
		n := naming{addresses: len(a.Profile().Libs[id].Addresses)}
		if names := a.Symbols().Of(a.Profile(), id); n.addresses == 0 {
			n.share, n.lookedUp = 1, true // the profile names its functions itself
		} else if n.lookedUp = names != nil; n.lookedUp {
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
	pairs, taken := make([]Pair, len(from.Threads())), make([]bool, len(to.Threads()))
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
			if key := likenessOf(&from.Profile().Threads[thread]); pairs[thread].After == model.None && len(free[key]) > 0 {
				pairs[thread].After, taken[free[key][0]], free[key] = free[key][0], true, free[key][1:]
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
