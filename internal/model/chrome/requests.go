package chrome

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"tokay/model"
)

// The events of a network request. A redirect sends the request again, under the same ID.
const (
	sendRequest     = "ResourceSendRequest"
	receiveResponse = "ResourceReceiveResponse"
	finishRequest   = "ResourceFinish"
)

// requestStep is one of those events.
type requestStep struct {
	name   string
	thread *thread
	time   float64

	RequestID string `json:"requestId"`

	Frame          string `json:"frame"`
	URL            string `json:"url"`
	Method         string `json:"requestMethod"`
	Priority       string `json:"priority"`
	ResourceType   string `json:"resourceType"`
	RenderBlocking string `json:"renderBlocking"`

	StatusCode int    `json:"statusCode"`
	MimeType   string `json:"mimeType"`
	Protocol   string `json:"protocol"`
	FromCache  bool   `json:"fromCache"`
	// Timing has "requestTime" in seconds. The other times are in milliseconds since then, or -1.
	Timing map[string]any `json:"timing"`

	DidFail    bool    `json:"didFail"`
	Bytes      float64 `json:"encodedDataLength"`
	FinishTime float64 `json:"finishTime"` // in seconds
}

func (t *trace) readRequestStep(e *event, on *thread, time float64) (bool, error) {
	err := t.budget.Spend(2*recordMemory + 8*len(e.args()))
	if err != nil {
		return false, err
	}
	step := requestStep{name: string(unquote(e.get(nameField))), thread: on, time: time}
	err = e.decodeArgs(&step)
	if err == nil && step.RequestID != "" {
		t.requestSteps = append(t.requestSteps, step)
	}
	return false, nil
}

// request is what became of one sending. response and end are nil if they were not recorded.
type request struct{ sent, response, end *requestStep }

// addRequests adds the two markers that Firefox writes for each request. Those sent before the recording
// began have no URL, and are left out.
func (t *trace) addRequests(found *pages) {
	slices.SortStableFunc(t.requestSteps, func(a, b requestStep) int { return cmp.Compare(a.time, b.time) })
	var requests []*request
	open := map[string]*request{}
	for i := range t.requestSteps {
		step := &t.requestSteps[i]
		current := open[step.RequestID]
		if current != nil && step.name == receiveResponse {
			current.response = step
		} else if current != nil {
			current.end = step
			delete(open, step.RequestID)
		}
		if step.name == sendRequest {
			open[step.RequestID] = &request{sent: step}
			requests = append(requests, open[step.RequestID])
		}
	}
	for i, r := range requests {
		r.addMarkers(i+1, found.at(r.sent.Frame, r.sent.time))
	}
}

// priorities has Firefox's numbers for Chrome's priorities.
var priorities = map[string]int{"VeryHigh": -20, "High": -10, "Medium": 0, "Low": 10, "VeryLow": 20}

// timingKeys has Firefox's key for each time of a response.
var timingKeys = map[string]string{
	"dnsStart": "domainLookupStart", "dnsEnd": "domainLookupEnd", "connectStart": "connectStart",
	"sslStart": "secureConnectionStart", "connectEnd": "connectEnd", "sendStart": "requestStart",
	"receiveHeadersEnd": "responseStart",
}

const msPerSecond = 1000

func (r *request) addMarkers(id int, page document) {
	start := r.sent.time
	// The browser asks for a page's document before the page's process hears of it.
	asked, isTimed := r.timing("requestTime")
	if isTimed {
		start = min(start, asked*msPerSecond)
	}
	payload := map[string]any{
		"id": id, "URI": r.sent.URL, "requestMethod": r.sent.Method, "status": "STATUS_START",
		"startTime": start, "endTime": start,
	}
	priority, isKnown := priorities[r.sent.Priority]
	if isKnown {
		payload["pri"] = priority
	}
	if r.sent.RenderBlocking != "" {
		payload["renderBlocking"] = r.sent.RenderBlocking
	}
	if page.InnerWindowID != 0 && r.sent.ResourceType != "Document" {
		payload["innerWindowID"] = page.InnerWindowID
	}
	r.describeResponse(payload)
	marker := derived{
		name: fmt.Sprintf("Load %d: %s", id, r.sent.URL), category: model.CategoryNetwork, start: start, end: start,
		payloadType: networkType, payload: payload,
	}
	r.sent.thread.addDerived(marker)
	if r.end == nil {
		return
	}
	marker.end = r.end.time
	marker.payload = maps.Clone(payload)
	r.describeEnd(marker.payload)
	r.sent.thread.addDerived(marker)
}

// timing returns one of the response's times, and reports whether it was recorded.
func (r *request) timing(key string) (float64, bool) {
	if r.response == nil {
		return 0, false
	}
	time, isNumber := r.response.Timing[key].(float64)
	return time, isNumber && time > 0 && time < largestNumber
}

func (r *request) describeResponse(payload map[string]any) {
	if r.response == nil {
		return
	}
	payload["responseStatus"] = r.response.StatusCode
	payload["contentType"] = r.response.MimeType
	payload["httpVersion"] = r.response.Protocol
	payload["cache"] = "Missed"
	if r.response.FromCache {
		payload["cache"] = "Hit"
	}
	asked, isTimed := r.timing("requestTime")
	for chromeKey, key := range timingKeys {
		offset, isRecorded := r.timing(chromeKey)
		if isTimed && isRecorded {
			payload[key] = asked*msPerSecond + offset
		}
	}
}

func (r *request) describeEnd(payload map[string]any) {
	payload["endTime"] = r.end.time
	if r.end.name == sendRequest {
		payload["status"] = "STATUS_REDIRECT"
		payload["RedirectURI"] = r.end.URL
		return
	}
	payload["status"] = "STATUS_STOP"
	if r.end.DidFail {
		payload["requestStatus"] = "NET_ERROR" // The trace does not say which.
		return
	}
	payload["count"] = r.end.Bytes
	if r.end.FinishTime > 0 {
		payload["responseEnd"] = min(r.end.FinishTime*msPerSecond, r.end.time)
	}
}
