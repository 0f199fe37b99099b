package marker

import (
	"slices"
	"strings"

	"tokay/model/internal/rawjson"
)

// Outcome says how a network request ended.
type Outcome string

// The outcomes.
const (
	Finished   Outcome = "finished" // a response arrived, whatever its HTTP status
	Redirected Outcome = "redirected"
	Cancelled  Outcome = "cancelled"
	Failed     Outcome = "failed"
	Unfinished Outcome = "unfinished" // the recording ended first
)

// Request is one network request. Firefox records it in the process that asked for it and again in the
// parent process, which does the work. Each step of a redirect is a request of its own.
//
// Text that was not recorded is empty.
type Request struct {
	// Marker gives the times and the phases. It is that of the process that asked, if that was recorded.
	Marker
	// Copies are the markers of all threads that recorded the request, in order of start.
	Copies []Marker

	URL         string
	Method      string
	ContentType string
	Outcome     Outcome
	HTTPStatus  int    // 0 if not recorded
	Error       string // Firefox's name for the error of a failed request
	RedirectURL string
	Protocol    string
	Cache       string // in Firefox's words, such as "Missed"
	Page        string // the URL of the page that asked

	Bytes    float64
	HasBytes bool
	// Priority is lower for a more urgent request, and 0 for a normal one.
	Priority    int
	HasPriority bool
}

// HasRequests reports whether a thread recorded any network request. It is cheap.
func (x *Index) HasRequests(thread int) bool {
	return slices.Contains(x.profile.Threads[thread].Markers.Types, networkType)
}

// Requests returns, in order of start, the requests that the processes of some threads took part in.
// Given no thread, it returns all. Callers must not change the list.
func (x *Index) Requests(threads ...int) []Request {
	if len(threads) == 0 {
		return x.requests()
	}
	chosen := x.processesOf(threads)
	inChosenProcess := func(m Marker) bool { return chosen[x.profile.Threads[m.Thread].PID] }
	var requests []Request
	for _, request := range x.requests() {
		if slices.ContainsFunc(request.Copies, inChosenProcess) {
			requests = append(requests, request)
		}
	}
	return requests
}

// processesOf returns the set of some threads' process IDs.
func (x *Index) processesOf(threads []int) map[string]bool {
	processes := map[string]bool{}
	for _, thread := range threads {
		processes[x.profile.Threads[thread].PID] = true
	}
	return processes
}

func (x *Index) joinRequests() []Request {
	var lists [][]Marker
	for thread := range x.profile.Threads {
		if x.HasRequests(thread) {
			lists = append(lists, filter(x.Markers(thread), func(m *Marker) bool { return x.Type(*m) == networkType }))
		}
	}

	// An ID alone is not enough, since old versions of Firefox count from 1 in each process.
	type identity struct{ id, url string }
	latest := map[identity]int{}
	var joined [][]Marker
	for _, m := range mergeAll(lists) {
		key := identity{x.text(&m, "id"), x.text(&m, "URI")}
		position, seen := latest[key]
		if seen && repeats(m, joined[position]) {
			joined[position] = append(joined[position], m)
			continue
		}
		latest[key] = len(joined)
		joined = append(joined, []Marker{m})
	}

	requests := make([]Request, len(joined))
	for i, copies := range joined {
		requests[i] = x.readRequest(copies)
	}
	slices.SortStableFunc(requests, func(a, b Request) int { return byStart(&a.Marker, &b.Marker) })
	return requests
}

// repeats reports whether a marker is another thread's record of the request that some earlier markers record.
func repeats(m Marker, earlier []Marker) bool {
	onSameThread := func(other Marker) bool { return other.Thread == m.Thread }
	overlaps := func(other Marker) bool { return m.Start <= other.End+clockSkew }
	return slices.ContainsFunc(earlier, overlaps) && !slices.ContainsFunc(earlier, onSameThread)
}

func (x *Index) readRequest(copies []Marker) Request {
	var inParent, elsewhere []Marker
	for _, m := range copies {
		if x.profile.Threads[m.Thread].ProcessType == "default" {
			inParent = append(inParent, m)
		} else {
			elsewhere = append(elsewhere, m)
		}
	}
	askerFirst := slices.Concat(elsewhere, inParent)
	// Only the parent process knows the cache, and the priority that was used.
	parentFirst := slices.Concat(inParent, elsewhere)

	request := Request{
		Marker:      askerFirst[0],
		Copies:      copies,
		URL:         x.firstText(askerFirst, "URI"),
		Method:      x.firstText(askerFirst, "requestMethod"),
		ContentType: x.firstText(askerFirst, "contentType"),
		RedirectURL: x.firstText(askerFirst, "RedirectURI"),
		Protocol:    x.firstText(askerFirst, "httpVersion"),
		Cache:       x.firstText(parentFirst, "cache"),
	}
	request.Outcome, request.Error = x.outcomeOf(&request.Marker)
	request.Bytes, request.HasBytes = x.firstNumber(askerFirst, "count")
	status, _ := x.firstNumber(askerFirst, "responseStatus")
	request.HTTPStatus = int(status)
	priority, hasPriority := x.firstNumber(parentFirst, "pri")
	request.Priority = int(priority)
	request.HasPriority = hasPriority
	page := x.pageOf(&request.Marker)
	if page != nil {
		request.Page = page.URL
	}
	return request
}

func (x *Index) outcomeOf(m *Marker) (outcome Outcome, errorName string) {
	status := x.text(m, "status")
	result := x.text(m, "requestStatus")
	// Firefox stops reading with this error when it already has the decoded content.
	const alreadyDecoded = "NS_ERROR_PARSED_DATA_CACHED"
	switch {
	case status == "STATUS_START":
		return Unfinished, ""
	case status == "STATUS_REDIRECT":
		return Redirected, ""
	case strings.Contains(result, "ERROR") && result != alreadyDecoded:
		return Failed, result
	case status == "STATUS_CANCEL" || result == "NS_BINDING_ABORTED":
		return Cancelled, ""
	}
	return Finished, ""
}

// text returns a field as it was recorded, or "" if it is absent or null.
func (x *Index) text(m *Marker, key string) string {
	value := x.value(m, key)
	if rawjson.IsNull(value) {
		return ""
	}
	return rawjson.Text(value)
}

// firstText returns a field of the first of some markers that has it.
func (x *Index) firstText(markers []Marker, key string) string {
	for i := range markers {
		text := x.text(&markers[i], key)
		if text != "" {
			return text
		}
	}
	return ""
}

// firstNumber is firstText for a number.
func (x *Index) firstNumber(markers []Marker, key string) (float64, bool) {
	for i := range markers {
		number, ok := rawjson.Number(x.value(&markers[i], key))
		if ok {
			return number, true
		}
	}
	return 0, false
}
