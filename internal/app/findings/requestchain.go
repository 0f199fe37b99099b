package findings

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"sort"
	"strings"

	"tokay/internal/app/report"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/analysis/marker"
)

// requestChain finds requests that each waited for the one before. Firefox records no initiator,
// so a chain is inferred from the timing. Its cost leaves out the longest request, which would remain.
var requestChain = rule{
	name: "request-chain",
	find: findRequestChains,
	title: func(c *cause) string {
		return fmt.Sprintf("%s made %s requests one after another, which took %s longer than making them at once.",
			c.who("The page"), report.Count(c.count), c.cost())
	},
	advice:        "Start the requests together, or ask for everything in one.",
	evidence:      (*cause).inNetwork,
	loses:         networkTime,
	effect:        countedAs("request in a chain", "requests in a chain"),
	yieldsToCover: true,
}

const (
	chainLength = 4
	chainMs     = 200
	// chainGapMs is the longest time between the end of a request and the start of the one that waited for it.
	chainGapMs = 50
	// longPollMs is the duration from which a request is taken to be waiting for news.
	longPollMs = 5 * second
)

func findRequestChains(t *thread) []incident {
	// Requests of different kinds follow each other in every page's load, so each kind is searched by itself.
	byKind := map[string][]marker.Request{}
	for _, request := range t.finishedRequests() {
		if request.Duration() < longPollMs {
			kind := kindOfRequest(request)
			byKind[kind] = append(byKind[kind], request)
		}
	}
	var incidents []incident
	for _, kind := range []string{"data", "script", "style", "image"} {
		for _, chain := range linkRequests(byKind[kind]) {
			in := chainIncident(chain)
			if in.count >= chainLength && in.ms >= chainMs && !isPolling(chain) && standsOut(chain, byKind[kind]) {
				in.culprit = t.blameChain(chain)
				incidents = append(incidents, in)
			}
		}
	}
	return joinSimultaneous(incidents)
}

// joinSimultaneous makes one incident of a function's chains that ran side by side, so that their time counts once.
func joinSimultaneous(chains []incident) []incident {
	longestRequest := func(chain incident) float64 { return totalOf(chain.spans) - chain.ms }
	slices.SortStableFunc(chains, func(a, b incident) int { return cmp.Compare(a.spans[0].Start, b.spans[0].Start) })
	var joined []incident
	latestOf := map[analysis.FuncID]int{}
	for _, chain := range chains {
		at, hasEarlier := latestOf[chain.culprit.function]
		if !hasEarlier || hull(joined[at].spans).End <= chain.spans[0].Start {
			latestOf[chain.culprit.function] = len(joined)
			joined = append(joined, chain)
			continue
		}
		both := &joined[at]
		longest := max(longestRequest(*both), longestRequest(chain))
		both.spans = union(slices.Concat(both.spans, chain.spans))
		both.ms = totalOf(both.spans) - longest
		both.count += chain.count
	}
	return joined
}

// finishedRequests returns, in order of start, those that the thread itself asked for and got an answer to.
func (t *thread) finishedRequests() []marker.Request {
	if !t.index.HasRequests(t.id) {
		return nil
	}
	var own []marker.Request
	for _, request := range t.index.Requests() {
		if int(request.Thread) == t.id && request.Outcome == marker.Finished && !request.Incomplete {
			own = append(own, request)
		}
	}
	return own
}

// kindOfRequest returns "" for documents, fonts and streamed media, which are meant to load in turn.
func kindOfRequest(request marker.Request) string {
	contentType := strings.ToLower(request.ContentType)
	switch {
	case containsAny(contentType, []string{"javascript", "ecmascript"}):
		return "script"
	case contentType == "text/css":
		return "style"
	case strings.HasPrefix(contentType, "image/"):
		return "image"
	case containsAny(contentType, []string{"video/", "audio/", "font", "mpegurl", "dash+xml", "event-stream"}):
		return ""
	case contentType == "text/html" && request.Page == "":
		return ""
	}
	return "data"
}

// linkRequests puts each request behind the one that ended last before it, if that was a moment ago.
func linkRequests(requests []marker.Request) [][]marker.Request {
	var chains [][]marker.Request
	var open []int // the chains that a later request may still continue
	end := func(chain int) float64 { return chains[chain][len(chains[chain])-1].End }
	for _, request := range requests {
		open = slices.DeleteFunc(open, func(chain int) bool { return end(chain) < request.Start-chainGapMs })
		// A script can have its answer, and ask again, just before the marker ends.
		const early = 2
		best := model.None
		for _, chain := range open {
			if end(chain) <= request.Start+early && (best == model.None || end(chain) > end(best)) {
				best = chain
			}
		}
		if best == model.None {
			best = len(chains)
			chains = append(chains, nil)
			open = append(open, best)
		}
		chains[best] = append(chains[best], request)
	}
	return chains
}

func chainIncident(chain []marker.Request) incident {
	in := incident{count: len(chain), detail: chain[0].URL}
	longest := 0.0
	for _, request := range chain {
		in.spans = extend(in.spans, spanOf(request.Marker))
		longest = max(longest, request.Duration())
	}
	in.ms = totalOf(in.spans) - longest
	return in
}

// cacheBuster matches a query's value that is a time since 1970, in seconds or milliseconds, or a random fraction.
var cacheBuster = regexp.MustCompile(`[?&=](\d{10}|\d{13}|0\.\d{6,})\b`)

func withoutCacheBuster(url string) string { return cacheBuster.ReplaceAllString(url, "") }

// isPolling reports whether a chain reads one address again and again, which it could not do all at once.
func isPolling(chain []marker.Request) bool {
	first := withoutCacheBuster(chain[0].URL)
	differs := func(request marker.Request) bool {
		return withoutCacheBuster(request.URL) != first || request.Method == http.MethodPost
	}
	return !slices.ContainsFunc(chain, differs)
}

// standsOut reports whether a chain has at least half of the requests that started during it.
// Among many requests that run side by side, some always follow each other by chance.
func standsOut(chain, all []marker.Request) bool {
	first := sort.Search(len(all), func(i int) bool { return all[i].Start >= chain[0].Start })
	after := sort.Search(len(all), func(i int) bool { return all[i].Start > chain[len(chain)-1].Start })
	return after-first <= 2*len(chain)
}

// blameChain looks for samples in which a script sends the next request. The loop is in the outermost
// function of such a stack, because only that one was resumed; the inner ones are helpers.
func (t *thread) blameChain(chain []marker.Request) culprit {
	var b ballot
	for _, request := range chain[1:] {
		// The marker starts inside the call that sends the request, or soon after it.
		const near = 5
		for s := range t.samples(analysis.Range{Start: request.Start - near, End: request.Start + near}) {
			if s.traits.has(sendsFetch|sendsXHR) && s.rank == ownCode {
				b.add(culprit{call: t.outermostOwnCall(s.stack), ms: s.ms, lineMs: s.ms}, s.ms)
			}
		}
	}
	return b.winner(t.stacks)
}

// outermostOwnCall takes a stack that has own code.
func (t *thread) outermostOwnCall(leaf model.StackID) call {
	outermost := leaf
	for stack := leaf; t.stacks.facts(stack).rank == ownCode; stack = t.profile.Stacks.Parent[stack] {
		outermost = stack
	}
	return t.stacks.callAt(outermost, leaf)
}
