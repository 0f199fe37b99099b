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
func identityOf(fn *analysis.Function) identity {
	key := identity{fn.Name, fn.Library}
	if fn.Lib != model.None {
		return key
	}
	if fn.Kind == model.Script {
		key.library = fileName(fn.File)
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

// oneSidedNames warns of libraries whose functions cannot match, because most of their
// samples have names on one side only.
func oneSidedNames(sides *[2]side) []string {
	from, to := namedLibraries(sides[before].list), namedLibraries(sides[after].list)
	var warnings []string
	for _, library := range slices.Sorted(maps.Keys(from)) {
		if named, sampled := to[library]; sampled && named != from[library] {
			with := "before"
			if named {
				with = "after"
			}
			warnings = append(warnings, fmt.Sprintf("%s has names only in the %q profile, so its functions cannot be matched", library, with))
		}
	}
	return warnings
}

// namedLibraries reports, for each sampled library, whether named functions outweigh the rest.
func namedLibraries(list []analysis.FuncWeights) map[string]bool {
	balance := map[string]float64{}
	for _, fn := range list {
		if weight := fn.Total; fn.Function.Lib != model.None && !fn.Function.Collapsed {
			if fn.Function.Unnamed() {
				weight = -weight
			}
			balance[fn.Function.Library] += weight
		}
	}
	named := map[string]bool{}
	for library, sum := range balance {
		named[library] = sum > 0
	}
	return named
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
