package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/analysis/marker"
)

// RequestRow is a network request with the words for its columns. A word is empty if its fact was not recorded.
type RequestRow struct {
	*marker.Request
	// Status is the HTTP status, or a word if that would not tell how the request ended.
	Status string
	Tone   Tone
	// Type is short for the content type, as in "js" or "png".
	Type         string
	PriorityWord string
	CacheWord    string
}

// Requests lists, in order of start, the requests of a query's processes that touch its range and match a search.
// Commas separate alternatives, "COLUMN:text" looks in one column, and "-COLUMN:text" leaves rows out.
// The first call for a profile may be slow.
func Requests(index *marker.Index, query analysis.Query, search string) []RequestRow {
	terms := parseRequestSearch(search)
	requests := index.Requests(query.Threads...)
	inTab := index.InTab(query.Tab)
	var rows []RequestRow
	for i := range requests {
		request := &requests[i]
		inRange := request.Start < query.Range.End && request.End >= query.Range.Start
		if !inRange && query.Range != (analysis.Range{}) {
			continue
		}
		row := RequestRowOf(request)
		if inTab(&request.Marker) && row.matches(terms) {
			rows = append(rows, row)
		}
	}
	return rows
}

// RequestRowOf words one request.
func RequestRowOf(request *marker.Request) RequestRow {
	row := RequestRow{Request: request, Type: shortType(request.ContentType), CacheWord: cacheWord(request.Cache)}
	row.Status, row.Tone = requestStatus(request)
	if request.HasPriority {
		row.PriorityWord = priorityWord(request.Priority)
	}
	return row
}

func requestStatus(request *marker.Request) (string, Tone) {
	code := request.HTTPStatus
	isRedirectCode := code >= 300 && code < 400
	switch {
	case request.Outcome == marker.Unfinished:
		return "Unfinished", Doubtful
	case request.Outcome == marker.Cancelled:
		return "Cancelled", Doubtful
	case request.Outcome == marker.Failed:
		return "Failed", Bad
	case request.Outcome == marker.Redirected && !isRedirectCode:
		return "Redirect", Neutral
	case code == 0:
		return "Finished", Neutral
	case code >= 400:
		return strconv.Itoa(code), Bad
	}
	return strconv.Itoa(code), Neutral
}

var shortTypes = map[string]string{
	"javascript": "js", "ecmascript": "js", "plain": "text", "octet-stream": "binary", "svg+xml": "svg",
	"icon": "ico", "vnd.microsoft.icon": "ico", "event-stream": "events", "unknown-content-type": "",
}

func shortType(contentType string) string {
	mediaType, _, _ := strings.Cut(strings.ToLower(contentType), ";")
	subtype := strings.TrimSpace(mediaType[strings.IndexByte(mediaType, '/')+1:])
	subtype = strings.TrimPrefix(subtype, "x-")
	subtype = strings.TrimPrefix(subtype, "font-")
	short, known := shortTypes[subtype]
	if known {
		return short
	}
	// A suffix names the syntax, as in "ld+json".
	return subtype[strings.LastIndexByte(subtype, '+')+1:]
}

// priorityWord follows Firefox's nsISupportsPriority, whose named levels are 10 apart.
func priorityWord(priority int) string {
	switch {
	case priority < -10:
		return "Highest"
	case priority < 0:
		return "High"
	case priority == 0:
		return "Normal"
	case priority <= 10:
		return "Low"
	}
	return "Lowest"
}

var cacheWords = map[string]string{
	"Hit":            "Hit",
	"HitViaReval":    "Checked",
	"MissedViaReval": "Stale",
	"Missed":         "Miss",
	"Unresolved":     "",
	"Unknown":        "",
}

func cacheWord(recorded string) string {
	word, known := cacheWords[recorded]
	if !known {
		return recorded
	}
	return word
}

var cacheMeanings = map[string]string{
	"Checked": "Hit, after the server confirmed the stored copy",
	"Stale":   "Miss, because the stored copy was out of date",
}

// Name returns the end of the URL, which tells requests apart in a narrow column, and the host.
func (r RequestRow) Name() (name, host string) {
	_, address, hasHost := strings.Cut(r.URL, "://")
	if !hasHost {
		return r.URL, ""
	}
	address, query, hasQuery := strings.Cut(address, "?")
	host, path, _ := strings.Cut(address, "/")
	const longestWholePath = 24
	name = "/" + path
	if len(name) > longestWholePath {
		name = LastPart(name)
	}
	if hasQuery {
		name += "?" + query
	}
	return name, host
}

// Notice explains a request that did not simply begin and end within the recording. It is empty for the others.
func (r RequestRow) Notice() string {
	var outcome, start string
	switch r.Outcome {
	case marker.Unfinished:
		return "No end was recorded for this request, so its duration is a lower bound."
	case marker.Cancelled:
		outcome = "The request was cancelled."
	case marker.Failed:
		outcome = "The request failed with " + r.Error + "."
	case marker.Redirected:
		outcome = "The request was redirected to " + cmp.Or(r.RedirectURL, "a URL that was not recorded") + "."
	}
	if r.Incomplete {
		start = "Its start was not recorded, so its duration is a lower bound."
	}
	return sentences(outcome, start)
}

// Facts lists what was recorded of the request, besides its URL and its times.
func (r RequestRow) Facts(p *model.Profile) []Fact {
	var status, size string
	if r.HTTPStatus != 0 {
		status = strconv.Itoa(r.HTTPStatus)
	}
	if r.HasBytes {
		size = ByteSize(r.Bytes)
	}
	facts := []Fact{
		{Label: "Request", Value: Joined(r.Method, r.Protocol)},
		{Label: "Response", Value: Joined(status, r.ContentType, size)},
		{Label: "Priority", Value: r.PriorityWord},
		{Label: "Cache", Value: cmp.Or(cacheMeanings[r.CacheWord], r.CacheWord)},
		{Label: "Page", Value: r.Page},
		{Label: "Process", Value: ProcessName(&p.Threads[r.Thread])},
	}
	return slices.DeleteFunc(facts, func(fact Fact) bool { return fact.Value == "" })
}

// SummarizeRequests counts rows, their bytes, and those that did not end well.
func SummarizeRequests(rows []RequestRow) string {
	var bytes float64
	outcomes := map[marker.Outcome]int{}
	for _, row := range rows {
		bytes += row.Bytes
		outcomes[row.Outcome]++
	}
	parts := []string{Counted(len(rows), "request", "requests")}
	if bytes > 0 {
		parts = append(parts, ByteSize(bytes))
	}
	for _, outcome := range []marker.Outcome{marker.Failed, marker.Cancelled, marker.Unfinished} {
		if outcomes[outcome] > 0 {
			parts = append(parts, Count(outcomes[outcome])+" "+string(outcome))
		}
	}
	return Joined(parts...)
}

// WhyNoRequests explains why Requests returned no row for the same arguments.
func WhyNoRequests(index *marker.Index, query analysis.Query, search string) string {
	everywhere := len(index.Requests())
	switch {
	case everywhere == 0:
		return "No network request was recorded in this profile."
	case len(index.Requests(query.Threads...)) == 0:
		return "The selected threads' processes made no network request. " +
			"Other processes made " + Count(everywhere) + "."
	case len(Requests(index, analysis.Query{Threads: query.Threads, Tab: query.Tab}, "")) == 0:
		return "The chosen tab made no network request here."
	case len(Requests(index, query, "")) == 0:
		return "No request lies in the selected range."
	}
	return cmp.Or(BadSearch(search), fmt.Sprintf("No request matches “%s”.", search))
}

var phaseColors = map[string]string{
	"DNS lookup":                    "purple",
	"TCP connection":                "orange",
	"TLS handshake":                 "magenta",
	"Request and wait for response": "green",
	"Response":                      "blue",
	"Waiting for the main thread":   "yellow",
	"Sending":                       "green",
	"In transit":                    "blue",
	"Waiting for the receiver":      "yellow",
}

// PhaseColor returns the name of a phase's colour. The waits inside the browser's network code are grey.
func PhaseColor(phase marker.Phase) string { return cmp.Or(phaseColors[phase.Name], "grey") }
