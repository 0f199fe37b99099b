package marker

import (
	"fmt"
	"strings"
	"testing"
)

// inPage makes a raw thread one of a content process. Any other is one of the parent process.
func inPage(thread string) string { return `{"processType":"tab",` + thread[1:] }

// networkRow returns a row of a request for "/ID". More holds further members, each after a comma.
func networkRow(id int, start, end float64, status, more string) string {
	return fmt.Sprintf(`[0,%g,%g,1,{"type":"Network","id":%d,"URI":"/%[3]d","status":"STATUS_%s"%s}]`,
		start, end, id, status, more)
}

func spellRequests(requests []Request) string {
	var parts []string
	for _, r := range requests {
		parts = append(parts, fmt.Sprintf("%s %s %s x%d", r.URL, spell([]Marker{r.Marker}), r.Outcome, len(r.Copies)))
	}
	return strings.Join(parts, "\n")
}

func TestParentAndPageShareOneRequest(t *testing.T) {
	x := indexOf(t,
		thread(1, 1,
			networkRow(7, 12, 13, "START", ""),
			networkRow(7, 13, 28, "STOP", `,"cache":"Missed","pri":-20,"count":94,"responseStatus":200`),
			networkRow(8, 40, 41, "START", ""),
			networkRow(8, 41, 45, "STOP", "")),
		inPage(thread(2, 2,
			networkRow(7, 10, 15, "START", `,"contentType":null,"innerWindowID":5`),
			networkRow(7, 15, 30, "STOP", `,"pri":0,"count":242,"contentType":"text/html"`))),
		thread(2, 3),
		thread(4, 4))
	prints(t, spellRequests(x.Requests()), "/7 A 10-30 finished x2\n/8 A 40-45 finished x1")
	prints(t, spellRequests(x.Requests(0)), spellRequests(x.Requests()))
	prints(t, spellRequests(x.Requests(2)), "/7 A 10-30 finished x2")
	prints(t, len(x.Requests(3)), "0")
	r := x.Requests()[0]
	prints(t, []any{r.Cache, r.Priority, r.Bytes, r.HTTPStatus, r.ContentType, r.Page},
		"[Missed -20 242 200 text/html https://a.test/]")
	other := x.Requests()[1]
	prints(t, []any{other.HasBytes, other.HasPriority, other.ContentType == ""}, "[false false true]")
}

func TestRequestsThatShareAnIDStayApart(t *testing.T) {
	x := indexOf(t,
		thread(1, 1,
			networkRow(1, 10, 11, "START", ""), networkRow(1, 11, 20, "REDIRECT", ""),
			networkRow(1, 20, 21, "START", ""), networkRow(1, 21, 30, "STOP", "")),
		thread(2, 2, networkRow(1, 60, 61, "START", ""), networkRow(1, 61, 70, "STOP", "")))
	prints(t, spellRequests(x.Requests()), "/1 A 10-20 redirected x1\n/1 A 20-30 finished x1\n/1 A 60-70 finished x1")
}

func TestRequestOutcomes(t *testing.T) {
	for _, c := range []struct{ status, more, want string }{
		{"STOP", `,"requestStatus":"NS_OK","responseStatus":404`, "finished"},
		{"STOP", `,"requestStatus":"NS_ERROR_PARSED_DATA_CACHED"`, "finished"},
		{"STOP", `,"requestStatus":"NS_ERROR_UNKNOWN_HOST"`, "failed"},
		{"STOP", `,"requestStatus":"SEC_ERROR_EXPIRED_CERTIFICATE"`, "failed"},
		{"STOP", `,"requestStatus":"NS_BINDING_ABORTED"`, "cancelled"},
		{"CANCEL", "", "cancelled"},
		{"REDIRECT", `,"RedirectURI":"/2"`, "redirected"},
	} {
		x := indexOf(t, thread(1, 1, networkRow(1, 10, 11, "START", ""), networkRow(1, 11, 20, c.status, c.more)))
		prints(t, spellRequests(x.Requests()), "/1 A 10-20 "+c.want+" x1")
	}
	x := indexOf(t, thread(1, 1, networkRow(1, 10, 11, "START", ""), networkRow(2, 11, 20, "STOP", "")))
	prints(t, spellRequests(x.Requests()), "/2 A 0-20? finished x1\n/1 A 10-100? unfinished x1")
}
