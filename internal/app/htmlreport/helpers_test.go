package htmlreport

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tokay/app"
	"tokay/internal/app/workspace"
	"tokay/model/analysis"
	"tokay/model/export"
)

type (
	object = map[string]any
	list   = []any
)

// slowPage describes a recording of one page. In a task of 400 ms, main calls the culprit for 300 ms and
// then draw for 100 ms. Before that, the culprit reads a file for 80 ms, which no sample saw.
type slowPage struct {
	host, culprit, script, file string
	isPrivate                   bool
}

var plainPage = slowPage{host: "shop.test", culprit: "sortRows", script: "app.js", file: "/tmp/rows.csv"}

func (p slowPage) thread() object {
	url := "https://" + p.host + "/" + p.script
	var samples list
	for ms := range 400 {
		stack := 2
		if ms >= 300 {
			stack = 3
		}
		samples = append(samples, list{stack, 100 + ms})
	}
	cause := object{"samples": object{"schema": object{"stack": 0, "time": 1}, "data": list{list{2, 10}}}}
	return object{
		"name": "GeckoMain", "processType": "tab", "processName": "Isolated Web Content",
		"eTLD+1": "https://" + p.host, "pid": 10, "tid": 10,
		"stringTable": list{
			"(root)", "main (" + url + ":1:1)", p.culprit + " (" + url + ":5:1)", "draw (" + url + ":9:1)",
			"MainThreadLongTask", "FileIO",
		},
		"frameTable": object{
			"schema": object{"location": 0, "category": 1, "innerWindowID": 2},
			"data":   list{list{0, 0, 0}, list{1, 1, 7}, list{2, 1, 7}, list{3, 1, 7}},
		},
		"stackTable": object{
			"schema": object{"prefix": 0, "frame": 1},
			"data":   list{list{nil, 0}, list{0, 1}, list{1, 2}, list{1, 3}},
		},
		"samples": object{"schema": object{"stack": 0, "time": 1}, "data": samples},
		"markers": object{
			"schema": object{"name": 0, "startTime": 1, "endTime": 2, "phase": 3, "category": 4, "data": 5},
			"data": list{
				list{5, 10, 90, 1, 0, object{"type": "FileIO", "filename": p.file, "stack": cause}},
				list{4, 99.5, 499.5, 1, 0, object{"type": "MainThreadLongTask"}},
			},
		},
	}
}

func (p slowPage) open(t *testing.T) *app.Document {
	t.Helper()
	text, err := json.Marshal(object{
		"meta": object{
			"version": 36, "interval": 1, "product": "Firefox", "startTime": 1790000000000,
			"categories": list{
				object{"name": "Other", "color": "grey", "subcategories": list{"Other"}},
				object{"name": "JavaScript", "color": `yellow" onclick="alert(1)`, "subcategories": list{"Other"}},
			},
		},
		"pages": list{
			object{"tabID": 1, "innerWindowID": 7, "url": "https://" + p.host + "/", "isPrivateBrowsing": p.isPrivate},
		},
		"libs":    list{},
		"threads": list{p.thread()},
	})
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), p.host+".json")
	err = os.WriteFile(path, text, 0o600)
	if err != nil {
		t.Fatal(err)
	}
	document, err := app.Open(t.Context(), app.Input{Path: path}, app.Options{NoSymbols: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { document.Close() })
	return document
}

// reportOf returns the page for a whole recording.
func reportOf(t *testing.T, page slowPage, remove export.Removal, notes ...workspace.Note) string {
	t.Helper()
	report := New(remove)
	wanted := Profile{Document: page.open(t), Query: analysis.Query{Threads: []int{0}}, Notes: notes}
	err := report.AddProfile(t.Context(), wanted)
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	err = report.Write(&text)
	if err != nil {
		t.Fatal(err)
	}
	return text.String()
}
