package server

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"

	"tokay/internal/symbolicate/sources"
)

func TestASourceFromGitilesIsDecoded(t *testing.T) {
	gitiles := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte("aW50IHg7Cg=="))
	}))
	defer gitiles.Close()
	record := sources.Record{URL: gitiles.URL + "/src/+/f00d/a.c?format=TEXT"}
	download := SourceDownloads(nil, Cache{Dir: t.TempDir(), Limit: 100}, "a.c", record)[0]
	content, err := download.Fetch(t.Context(), nil)
	if string(content) != "int x;\n" || string(download.Cached()) != "int x;\n" {
		t.Errorf("got %q (%v), and kept %q", content, err, download.Cached())
	}
}

func TestASourcePathStaysUnderItsBuildID(t *testing.T) {
	server, err := Parse("https://example.test")
	if err != nil {
		t.Fatal(err)
	}
	for recorded, want := range map[string]string{
		"/build/obj/../src/a?b c.c": "https://example.test/buildid/0123abcd/source/build/src/a%3Fb%20c.c",
		"/build/../../../metrics":   "",
		"./relative/a.c":            "",
	} {
		got := ""
		for _, download := range SourceDownloads([]Server{server}, Cache{}, recorded, sources.Record{BuildID: "0123abcd"}) {
			got = download.URL()
		}
		if got != want {
			t.Errorf("%s gives %q", recorded, got)
		}
	}
}

func TestTheRedirectOfASourceNeverLeavesHTTPS(t *testing.T) {
	plain := &url.URL{Scheme: "http", Host: "code.test"}
	encrypted := &url.URL{Scheme: "https", Host: "code.test"}
	if (&sourceFile{url: encrypted}).checkRedirect(plain, 1, nil) == nil {
		t.Error("a redirect from HTTPS to HTTP was followed")
	}
	if err := (&sourceFile{url: plain}).checkRedirect(encrypted, 1, nil); err != nil {
		t.Errorf("a redirect from HTTP to HTTPS was refused: %v", err)
	}
}
