// Package server fetches symbols from debuginfod servers, Breakpad and Microsoft stores and
// Mozilla's symbolication API, and keeps the downloads. It fetches source files too. It is the only package
// of the symbolicator that opens connections, and it writes only to the cache's folder.
package server

import (
	"fmt"
	"net/url"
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

// parseAll passes over the URLs that cannot be used.
func parseAll(urls []string, layouts locate.Layout) []Server {
	var servers []Server
	for _, text := range urls {
		server, err := parse(text, layouts)
		if err == nil {
			servers = append(servers, server)
		}
	}
	return servers
}

const (
	// mozillaURL serves the symbols of try builds as well as those of releases.
	mozillaURL   = "https://symbols.mozilla.org/try"
	microsoftURL = "https://msdl.microsoft.com/download/symbols"
)

// Usual returns the servers in DEBUGINFOD_URLS and in the symbol path of Windows debuggers, and then
// Mozilla's and Microsoft's. It opens no connection.
func Usual() []Server {
	environment := locate.ReadEnvironment()
	listed := slices.Concat(
		parseAll(environment.DebuginfodURLs, locate.Debuginfod),
		parseAll(environment.SymstoreURLs, locate.Symstore),
		parseAll([]string{mozillaURL}, locate.BreakpadStore|locate.Symstore),
		parseAll([]string{microsoftURL}, locate.Symstore),
	)
	var servers []Server
	for _, server := range listed {
		repeated := slices.ContainsFunc(servers, func(earlier Server) bool {
			return earlier.layouts == server.layouts && earlier.hasURLOf(server)
		})
		if !repeated {
			servers = append(servers, server)
		}
	}
	return servers
}

func (s Server) hasURLOf(other Server) bool {
	return strings.TrimRight(s.url.String(), "/") == strings.TrimRight(other.url.String(), "/")
}

// urlOf returns the URL of a path in the store, with each of its parts escaped.
func (s Server) urlOf(path string) *url.URL {
	parts := strings.Split(path, "/")
	for i, part := range parts {
		parts[i] = url.PathEscape(part)
	}
	return s.url.JoinPath(parts...)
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
