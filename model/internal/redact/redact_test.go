package redact

import (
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
		"myshop.example and browser.startup.page":     "myshop.example and browser.startup.page",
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
		{both.FuncName("node_modules/a/index.js/<"), "<path><"},
		{both.File("https://a.test/a b.js"), "<URL 1>"},
		{both.File("main.cpp"), "<path 2>"},
		{both.File("https://a.test/a b.js"), "<URL 1>"},
		{both.File("self-hosted"), "self-hosted"},
		{both.Func(model.Script, "(root scope) https://a.test/a b.js"), "(root scope) <URL 1>"},
		{urls.Text("key_https://a.test/b and x%3Dhttp%3A%2F%2Fa.test"), "<URL> and <URL>"},
		{paths.Text("https://a.test/b/c.js /b/c.js"), "https://a.test/b/c.js <path>"},
		{paths.File("https://a.test/b/c.js"), "https://a.test/b/c.js"},
		{urls.Text("/b/c.js https://a.test/b/c.js"), "/b/c.js <URL>"},
		{urls.File("file:///b/c.js"), "<path 1>"},
		{both.Field("Any", "RedirectURI", "elsewhere"), "<URL>"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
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
