package htmlreport

import (
	"regexp"
	"strings"
	"testing"

	"tokay/app"
	"tokay/internal/app/workspace"
	"tokay/model/analysis"
	"tokay/model/export"
)

var tagsAndSpaces = regexp.MustCompile(`(<[^>]*>|\s)+`)

// textOf returns what a reader sees, with one space between the parts.
func textOf(page string) string { return tagsAndSpaces.ReplaceAllString(page, " ") }

func TestAReportHasTheFindingsTheNotesAndTheTopFunctions(t *testing.T) {
	note := workspace.Note{Title: "The freeze", Text: "It began with the new sort."}
	note.View.Filters.Range = analysis.SavedRange{Start: new(200.0), End: new(300.0)}
	text := textOf(reportOf(t, plainPage, export.Removal{}, note))
	for _, want := range []string{
		"shop.test.json",
		"sortRows blocked the main thread for 80 ms with 1 file operation, the longest on rows.csv.",
		"https://shop.test/app.js:5",
		"The freeze 0.100 s to 0.200 s It began with the new sort.",
		"300 ms 75.0% 300 ms 75.0% sortRows app.js:5",
		"100 ms 25.0% 100 ms 25.0% draw app.js:9",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("the report lacks %q:\n%s", want, text)
		}
	}
}

func TestRemovalReachesEveryPartOfAReport(t *testing.T) {
	const secret = "qzjxk"
	page := slowPage{
		host:    "qzjxk-clinic.de",
		culprit: "load https://qzjxk.org/patients",
		script:  "qzjxk/qzjxk.js?user=qzjxk",
		file:    "/home/qzjxk/qzjxk.ods",
	}
	if !strings.Contains(reportOf(t, page, export.Removal{}), secret) {
		t.Fatal("the secret is absent even without removal")
	}
	shared := reportOf(t, page, export.RemoveAll())
	before, _, isLeft := strings.Cut(shared, secret)
	if isLeft {
		t.Errorf("the secret is left after %q", before[max(0, len(before)-200):])
	}
	if !strings.Contains(shared, "blocked the main thread for 80 ms") {
		t.Error("the finding went with the secret")
	}
}

func TestRemovalTakesOutASiteWithoutADot(t *testing.T) {
	for _, host := range []string{"payroll", "payroll^userContextId=2"} {
		page := plainPage
		page.host = host
		shared := reportOf(t, page, export.Removal{URLs: true})
		before, _, isLeft := strings.Cut(shared, "payroll")
		if isLeft {
			t.Errorf("%s is left after %q", host, before[max(0, len(before)-100):])
		}
		if !strings.Contains(reportOf(t, page, export.Removal{Paths: true}), "GeckoMain in payroll") {
			t.Errorf("%s went although only paths were to be removed", host)
		}
	}
}

func TestNothingOfAPrivateWindowIsReported(t *testing.T) {
	page := plainPage
	page.isPrivate = true
	report := New(export.Removal{Private: true})
	err := report.AddProfile(t.Context(), Profile{Document: page.open(t), Query: analysis.Query{Threads: []int{0}}})
	if err != nil {
		t.Fatal(err)
	}
	var written strings.Builder
	err = report.Write(&written)
	if err != nil {
		t.Fatal(err)
	}
	for _, private := range []string{"sortRows", "app.js", "rows.csv"} {
		if strings.Contains(written.String(), private) {
			t.Errorf("%s is left", private)
		}
	}
	if !strings.Contains(written.String(), "private windows were not checked") {
		t.Error("the report does not say why it has no findings")
	}
}

func TestRemovingAFilesNameLeavesTheRestOfItsSentence(t *testing.T) {
	for _, name := range []string{"main", "0", "s"} {
		page := plainPage
		page.file = "/tmp/" + name
		text := textOf(reportOf(t, page, export.Removal{Paths: true}))
		want := "sortRows blocked the main thread for 80 ms with 1 file operation, the longest on &lt;file&gt;."
		if !strings.Contains(text, want) {
			t.Errorf("with a file called %q, the report lacks %q:\n%s", name, want, text)
		}
	}
}

func TestTheSuggestedNameKeepsTheTimeOfARecording(t *testing.T) {
	document := &app.Document{Input: app.Input{Path: "Firefox 2026-03-04 15.04.05 profile.json.gz"}}
	got := SuggestName(document)
	if got != "Firefox 2026-03-04 15.04.05 profile-report.html" {
		t.Errorf("got %q", got)
	}
}
