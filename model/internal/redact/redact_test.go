package redact

import (
	"cmp"
	"strings"
	"testing"

	"tokay/model"
)

var visited = &model.Profile{Pages: []model.Page{{URL: "https://www.shop.example/"}}}

func TestText(t *testing.T) {
	r := New(visited, Options{URLs: true, Paths: true})
	for text, want := range map[string]string{
		"Load 2: https://a.test/x?y=(1)&z took long":  "Load 2: <URL> took long",
		"f (resource://gre/modules/A.sys.mjs:1:2)":    "f (<URL>)",
		"webIsolated=HTTPS://a.test^userContextId=1":  "webIsolated=<URL>",
		`{"u":"https:\/\/a.test\/b","n":1}`:           `{"u":"<URL>","n":1}`,
		"next=https%3A%2F%2Fa.test%2Fb":               "next=<URL>",
		"^partitionKey=(https,a.test)":                "^partitionKey=(<URL>)",
		"^partitionKey=%28https%2Ca.test%29":          "^partitionKey=<URL>",
		"in https+++a.test":                           "in <URL>",
		"showing about:blank and blob:null/1-2":       "showing <URL> and <URL>",
		`img data:image/svg+xml,<svg a="b c"/>`:       "img <URL>",
		"resolve CDN.shop.example:443 now":            "resolve <URL> now",
		"view-source:file:///home/a b/c.html":         "<path>",
		"read /Users/a/Application Support/my file":   "read <path>",
		`open "C:\Users\Some One\x.txt" failed`:       `open "<path>" failed`,
		`\\server\share\x`:                            "<path>",
		`%APPDATA%\Mozilla`:                           "<path>",
		"~/x":                                         "<path>",
		"at:/tmp":                                     "at:<path>",
		"in storage/default/x and backups/a.jsonlz4":  "in <path> and <path>",
		"call<(lambda at /builds/a.cpp:1:2)>(int)":    "call<(lambda at <path>)>(int)",
		"GC / CC, text/html over http/1.0, data: 1.5": "GC / CC, text/html over http/1.0, data: 1.5",
		"mozilla::data::file::operator/(a, b)":        "mozilla::data::file::operator/(a, b)",
		"browser.startup.page and libxul.so":          "browser.startup.page and libxul.so",
		"file:// Content":                             "file:// Content",
		"to a.b+c@shop.example, or a%40b.org":         "to <address>, or <address>",
		"memcpy@GLIBC_2.2.5 and div@7f00":             "memcpy@GLIBC_2.2.5 and div@7f00",
		"payroll.corp.example,klinik.de/termine":      "<URL>",
		"from 10.0.0.7:80 and [2001:db8::7]:443":      "from <URL> and [<URL>",
		"Face::add at 12:30:45 in 1.5.2":              "Face::add at 12:30:45 in 1.5.2",
	} {
		if got := r.Text(text); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestNamesAndFiles(t *testing.T) {
	both, paths, urls := New(visited, Options{URLs: true, Paths: true}), New(visited, Options{Paths: true}), New(visited, Options{URLs: true})
	for _, c := range [][2]string{
		{both.FuncName("init/this.start/<"), "init/this.start/<"},
		{both.FuncName("load/promise</request.onerror"), "load/promise</request.onerror"},
		{both.FuncName("call</home/a/b>"), "call<<path>>"},
		{both.FuncName("node_modules/a/index.js/<"), "<path><"},
		{both.File("https://a.test/a b.js"), "<URL 1>"},
		{both.File("main.cpp"), "<path 2>"},
		{both.File("https://a.test/a b.js"), "<URL 1>"},
		{both.File("self-hosted"), "self-hosted"},
		{both.Func(model.Script, "(root scope) https://a.test/a b.js"), "(root scope) <URL 1>"},
		{urls.Text("key_https://a.test/b and x%3Dhttp%3A%2F%2Fa.test"), "<URL> and <URL>"},
		{paths.Text("https://a.test/b/c.js /b/c.js"), "https://a.test/b/c.js <path>"},
		{paths.File("https://a.test/b/c.js"), "https://a.test/b/c.js"},
		{urls.Text("/usr/b/c.js https://a.test/b/c.js"), "/usr/b/c.js <URL>"},
		{urls.File("file:///b/c.js"), "<path 1>"},
		{both.PayloadText(Marker{Type: "Any"}, "RedirectURI", "elsewhere"), "<URL>"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func check(t *testing.T, redact func(string) string, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		if got := redact(text); got != cmp.Or(want, text) {
			t.Errorf("%s\n got %s\nwant %s", text, got, cmp.Or(want, text))
		}
	}
}

// unchanged is the expected value of text that stays.
const unchanged = ""

func TestRelativeURLs(t *testing.T) {
	r := New(&model.Profile{Meta: model.Meta{Format: "gecko"}}, Options{URLs: true})
	check(t, r.Text, map[string]string{
		"fetch /api/patients/12 now":       "fetch <URL> now",
		"fetch ../a/b and img/scan.png":    "fetch <URL> and <URL>",
		"go to ?user=7 or search?q=a":      "go to <URL> or <URL>",
		`<script src="a b" async>`:         "<script <URL> async>",
		"background: url(scan) no-repeat":  "background: <URL> no-repeat",
		"is it text/html? 1 / 2, http/1.0": unchanged,
		"read /home/a/notes.js":            unchanged,
	})
	check(t, func(label string) string { return r.Func(model.Label, label) }, map[string]string{
		"WorkerThreadPrimaryRunnable::Run sync": "WorkerThreadPrimaryRunnable::Run <URL>",
		"Later::Label sync.js":                  "Later::Label <URL>",
		"Response.json":                         unchanged,
		"Layout flush":                          unchanged,
	})
	check(t, r.File, map[string]string{"sync.js?ticket=1": "<path 1>", "main.cpp": unchanged})
}

func TestPathsInsideURLs(t *testing.T) {
	check(t, New(visited, Options{Paths: true}).Text, map[string]string{
		"about:neterror?e=x&u=file%3A///home/a/b.html": "about:neterror?<path>",
		"about:reader?url=%252Fwork%252Fa%252Fb":       "about:reader?<path>",
		"https://a.test/open?f=C%3A%5CUsers%5Ca":       "https://a.test/open?<path>",
		"https://a.test/open?f=/Users/a b/c":           "https://a.test/open?<path>",
		"http://localhost:5173/@fs/work/a/main.js":     "<path>",
		"webpack:///home/a/main.js":                    "<path>",
		"https://a.test/home/feed?next=/inbox/1":       unchanged,
		"resource:///modules/A.sys.mjs":                unchanged,
	})
}

func TestLabelsLoseTheirFreeText(t *testing.T) {
	r := New(&model.Profile{Meta: model.Meta{Format: "gecko"}}, Options{URLs: true, FreeText: true})
	check(t, func(label string) string { return r.Func(model.Label, label) }, map[string]string{
		"querySelector #patient-7":                       "querySelector <text>",
		"Connection::executeSql SELECT count(*)":         "Connection::executeSql <text>",
		"SVG Image drawing 16x16 https://a.test/b":       "SVG Image drawing <text>",
		"EventDispatcher::Dispatch two words":            "EventDispatcher::Dispatch <text>",
		"EventDispatcher::Dispatch click":                unchanged,
		"get Element.clientWidth":                        unchanged,
		"setTimeout handler":                             unchanged,
		"mozilla::Vector<int, 0>::grow(int, char) const": unchanged,
		"bool js::Call<js::Value>(JSContext*)":           unchanged,
		"-[NSView drawRect:]":                            unchanged,
	})
	imported := New(&model.Profile{Meta: model.Meta{Format: "folded"}}, Options{FreeText: true})
	check(t, func(label string) string { return imported.Func(model.Label, label) }, map[string]string{"any name": unchanged})
}

func TestAddOns(t *testing.T) {
	p := &model.Profile{Meta: model.Meta{Extensions: []model.Extension{
		{ID: "diary@addons.example", Name: "Glucose Diary", BaseURL: "moz-extension://3b1f-7d0e/"},
		{ID: "theme@addons.example", Name: "Default"},
	}}}
	r := New(p, Options{Extensions: true})
	check(t, r.Text, map[string]string{
		"Glucose Diary (diary@addons.example)":      "<add-on> (<add-on>)",
		"https://a.test/?id=diary%40addons.example": "https://a.test/?id=<add-on>",
		"run moz-extension://unlisted/sugar.js":     "run <URL>",
		"uuids 3b1f-7d0e, unlisted@jetpack":         "uuids <add-on>, <address>",
		"{0099907d-123c-4853-a46a-43098b5fb68c}":    "<add-on>",
		"theme Default, not Defaults":               "theme <add-on>, not Defaults",
		"https://a.test/ and /home/a stay":          unchanged,
	})
	check(t, r.Name, map[string]string{"Default": unchanged})
	check(t, New(p, Options{URLs: true}).Text, map[string]string{"diary@addons.example": unchanged})
}

func TestPayloads(t *testing.T) {
	p := &model.Profile{Schemas: []model.MarkerSchema{{Name: "New", Fields: []model.MarkerField{
		{Key: "who", Format: "string", Private: []string{"extension-id"}},
		{Key: "setting", Format: "integer", Private: []string{"preference-value"}},
		{Key: "later", Format: "string", Private: []string{"a-later-kind"}},
		{Key: "flow", Format: "flow-id"},
		{Key: "Plain Note", Format: "string"},
	}}}}
	const newPayload = `{"who":"a","setting":7,"later":"a","flow":"7f00","Plain Note":"a"}`
	for _, c := range []struct {
		Options
		Marker
		payload, want string
	}{
		{Options{Extensions: true}, Marker{Type: "New"}, newPayload,
			`{"who":"<add-on>","setting":7,"later":"<add-on>","flow":"7f00","Plain Note":"a"}`},
		{Options{Preferences: true}, Marker{Type: "New"}, newPayload,
			`{"who":"a","setting":"<value>","later":"<value>","flow":"7f00","Plain Note":"a"}`},
		{Options{FreeText: true}, Marker{Type: "New"}, newPayload,
			`{"who":"<text>","setting":7,"later":"<text>","flow":"7f00","Plain Note":"<text>"}`},
		{Options{Preferences: true}, Marker{Type: "PreferenceRead"},
			`{"prefName":"print.printer_Ward 7.scale","prefValue":true}`,
			`{"prefName":"print.printer_<value>.scale","prefValue":"<value>"}`},
		{Options{Preferences: true}, Marker{Type: "StringLikeMetric"},
			`{"id":"client_id","val":"6f1c"}`, `{"id":"client_id","val":"<value>"}`},
		{Options{Extensions: true}, Marker{"ExtensionChild", "Text"},
			`{"name":"odd id, api_event: tabs.onUpdated"}`, `{"name":"<add-on>, api_event: tabs.onUpdated"}`},
		{Options{Extensions: true}, Marker{"Extension Canceled", "Text"},
			`{"name":"onBeforeRequest https://a.test/ by odd id"}`, `{"name":"onBeforeRequest https://a.test/ by <add-on>"}`},
		{Options{FreeText: true}, Marker{Type: "Network"},
			`{"URI":"https://a.test/","status":"STATUS_STOP","cache":"a b","new":{"a b":1,"n":[2,"a"]},"stack":"a"}`,
			`{"URI":"https://a.test/","status":"STATUS_STOP","cache":"<text>","new":{"n":[2,"<text>"]},"stack":"<text>"}`},
		{Options{FreeText: true}, Marker{Type: "DOMEvent"},
			`{"eventType":"click","target":"div@7f00 id=\"ward-7\""}`, `{"eventType":"click","target":"div@7f00 <text>"}`},
	} {
		if got := string(New(p, c.Options).AppendPayload(nil, []byte(c.payload), c.Marker)); got != c.want {
			t.Errorf("%+v\n got %s\nwant %s", c.Options, got, c.want)
		}
	}
}

func TestDataThatCannotBeSearchedIsLeftOut(t *testing.T) {
	r := New(visited, Options{Paths: true})
	redact := func(part *Field) func(string) string {
		return func(value string) string { return string(r.AppendValue(nil, []byte(value), part)) }
	}
	check(t, redact(Thread), map[string]string{
		`{"name":"a","tracedValues":"AAAA","tracedObjectShapes":[["key"]]}`: `{"name":"a"}`,
	})
	const schema = `{"sources":{"schema":{"sourceMapURL":0,"content":1},"data":`
	check(t, redact(Process), map[string]string{
		schema + `[["data:application/json;base64,AAAA","let a"],["https://a.test/a.map"]]}}`: schema +
			`[["",null],["https://a.test/a.map"]]}}`,
	})
}

func FuzzText(f *testing.F) {
	f.Add("a", "b")
	f.Add("/x (", ")")
	r := New(visited, Options{URLs: true, Paths: true})
	f.Fuzz(func(t *testing.T, before, after string) {
		const secret = "qzjxk"
		for _, hidden := range []string{"https://" + secret + ".test/", "/home/" + secret + "/"} {
			if got := r.Text(before + " " + hidden + after); strings.Contains(got, secret) && !strings.Contains(before+after, secret) {
				t.Fatal(got)
			}
		}
	})
}
