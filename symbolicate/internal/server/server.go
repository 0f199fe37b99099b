// Package server fetches symbols from debuginfod servers, Breakpad and Microsoft stores and
// Mozilla's symbolication API, and keeps the downloads.
package server

import (
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"

	"tokay/symbolicate/internal/locate"
)

// Server is one place to ask.
type Server struct {
	url     *url.URL
	layouts locate.Layout // none for the API
}

// Parse takes a URL that the user gave. What lies behind it is not known, so it is asked in
// every layout, unless it names the symbolication API.
func Parse(text string) (Server, error) {
	return parse(text, locate.Debuginfod|locate.BreakpadStore|locate.Symstore)
}

func parse(text string, layouts locate.Layout) (Server, error) {
	u, err := url.Parse(strings.TrimSpace(text))
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return Server{}, fmt.Errorf("the symbol server %q is not an http:// or https:// URL", text)
	}
	if strings.HasSuffix(strings.TrimSuffix(u.Path, "/"), "/symbolicate/v5") {
		layouts = 0
	}
	return Server{u, layouts}, nil
}

// Usual returns the servers in DEBUGINFOD_URLS, then Mozilla's and Microsoft's.
func Usual() []Server {
	var servers []Server
	add := func(text string, layouts locate.Layout) {
		// The variable may also hold options and file: URLs, which are for other clients.
		if server, err := parse(text, layouts); err == nil {
			servers = append(servers, server)
		}
	}
	for text := range strings.FieldsSeq(os.Getenv("DEBUGINFOD_URLS")) {
		add(text, locate.Debuginfod)
	}
	add("https://symbols.mozilla.org", locate.BreakpadStore|locate.Symstore)
	add("https://msdl.microsoft.com/download/symbols", locate.Symstore)
	return servers
}

// Host is the server's host name, with its port if the URL has one.
func (s Server) Host() string { return s.url.Host }

// String is the server's URL without its password.
func (s Server) String() string { return s.url.Redacted() }

// IsAPI reports whether the server names addresses instead of serving files.
func (s Server) IsAPI() bool { return s.layouts == 0 }

// MayServe reports whether the server could be asked about a module. It allows for the IDs
// that a local binary may supply where the profile records none.
func (s Server) MayServe(m locate.Module) bool {
	if m.Windows() {
		return s.layouts != locate.Debuginfod
	}
	return s.layouts != locate.Symstore
}

func (s Server) files(m locate.Module) []locate.StoreFile {
	return slices.DeleteFunc(m.StoreFiles(), func(f locate.StoreFile) bool { return f.Layout&s.layouts == 0 })
}
