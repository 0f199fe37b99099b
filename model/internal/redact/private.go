package redact

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"tokay/model"
	"tokay/model/internal/rawjson"
)

// privateBrowsing is what a profile shows of its private windows. The zero value holds nothing.
//
// Firefox marks the pages, the threads and the requests of private windows. Their URLs also turn up in
// unmarked places, above all in the parent process, so those are collected and removed wherever they stand.
type privateBrowsing struct {
	wasUsed bool
	windows map[uint64]bool // by innerWindowID
	pids    map[string]bool
	// flags are the keys that mark a payload as private, by its type, besides "isPrivateBrowsing".
	flags map[string][]string

	hosts      hostSet         // those that no ordinary window has visited
	resources  map[string]bool // URLs without their queries
	publicURLs map[string]bool // those that an ordinary window has loaded too
}

var (
	// visitedURL leaves out the browser's own pages and scripts, which private windows use too.
	visitedURL = regexp.MustCompile(`^(?i:https?|wss?|ftp|file|blob|data|view-source|about:[a-z]+\?)`)
	// afterURL is what a sentence or a script's position adds to a URL.
	afterURL = regexp.MustCompile(`(:\d+){0,2}[\]).,;']*(\[\d+)?\]?$`)
)

// visits are the URLs of one kind of window.
type visits map[string]bool

func (v visits) add(url string) {
	if !v[url] && visitedURL.MatchString(url) {
		v[url] = true
	}
}

func privateBrowsingOf(p *model.Profile) privateBrowsing {
	b := privateBrowsing{windows: privateWindows(p.Pages), pids: map[string]bool{}, flags: privateFlags(p.Schemas)}
	b.wasUsed = len(b.windows) > 0
	for i := range p.Threads {
		if p.Threads[i].Private {
			b.wasUsed = true
			b.pids[p.Threads[i].PID] = true
		}
	}
	delete(b.pids, "")

	// A URL counts as public only if it belongs to a page that is known not to be private.
	private := visits{}
	public := visits{}
	visitsOf := map[uint64]visits{}
	for _, page := range p.Pages {
		visitsOf[page.InnerWindowID] = public
		if page.Private || b.windows[page.InnerWindowID] {
			visitsOf[page.InnerWindowID] = private
		}
		visitsOf[page.InnerWindowID].add(page.URL)
	}
	delete(visitsOf, 0)
	for _, frame := range p.Frames {
		if frame.Func != model.None && visitsOf[frame.InnerWindowID] != nil {
			visitsOf[frame.InnerWindowID].add(p.Funcs[frame.Func].File)
		}
	}
	for i := range p.Threads {
		b.addVisits(&p.Threads[i], private, visitsOf)
	}
	b.keepVisits(private, public)
	return b
}

// privateWindows returns the pages that are marked as private, and those inside them.
func privateWindows(pages []model.Page) map[uint64]bool {
	embedded := map[uint64][]uint64{}
	var waiting []uint64
	for _, page := range pages {
		embedded[page.EmbedderInnerWindowID] = append(embedded[page.EmbedderInnerWindowID], page.InnerWindowID)
		if page.Private {
			waiting = append(waiting, page.InnerWindowID)
		}
	}
	windows := map[uint64]bool{}
	for i := 0; i < len(waiting); i++ {
		window := waiting[i]
		if window != 0 && !windows[window] {
			windows[window] = true
			waiting = append(waiting, embedded[window]...)
		}
	}
	return windows
}

func privateFlags(schemas []model.MarkerSchema) map[string][]string {
	flags := map[string][]string{}
	for _, schema := range schemas {
		for _, field := range schema.Fields {
			if slices.Contains(field.Private, "private-browsing") {
				flags[schema.Name] = append(flags[schema.Name], field.Key)
			}
		}
	}
	return flags
}

// addVisits notes a thread's site and requests.
func (b *privateBrowsing) addVisits(t *model.Thread, private visits, visitsOf map[uint64]visits) {
	if b.holdsThread(t) {
		private.add(t.Site)
	}
	markers := &t.Markers
	payloads := markers.Payloads.Cursor()
	for row := range markers.Len() {
		if markers.Type[row] == model.None || markers.Types[markers.Type[row]] != networkType {
			continue
		}
		payload := payloads.At(row)
		list := visitsOf[windowOf(payload)]
		if b.holdsThread(t) || b.holdsPayload(networkType, payload) {
			b.wasUsed = true
			list = private
		}
		if list != nil {
			list.add(rawjson.Text(rawjson.Get(payload, "URI")))
			list.add(rawjson.Text(rawjson.Get(payload, "RedirectURI")))
		}
	}
}

func (b *privateBrowsing) keepVisits(private, public visits) {
	b.publicURLs = public
	b.hosts = hostSet{}
	b.resources = map[string]bool{}
	for url := range private {
		b.hosts.collect(url)
		b.resources[resourceOf(url)] = true
	}
	publicHosts := hostSet{}
	for url := range public {
		publicHosts.collect(url)
	}
	for host := range publicHosts {
		delete(b.hosts, host)
	}
}

func resourceOf(url string) string {
	end := strings.IndexAny(url, "?# ")
	if end >= 0 {
		return url[:end]
	}
	return url
}

func windowOf(payload []byte) uint64 {
	window, _ := rawjson.Number(rawjson.Get(payload, "innerWindowID"))
	return uint64(max(0, window))
}

// holdsURL reports whether a URL, perhaps with a position after it, is one that only private windows used.
func (b *privateBrowsing) holdsURL(url string) bool {
	if !b.wasUsed {
		return false
	}
	bare := afterURL.ReplaceAllLiteralString(url, "")
	if b.publicURLs[url] || b.publicURLs[bare] {
		return false
	}
	return b.resources[resourceOf(url)] || b.resources[resourceOf(bare)] || b.hosts.holdsPartOf(url) ||
		strings.Contains(url, "privateBrowsingId=")
}

func (b *privateBrowsing) holdsThread(t *model.Thread) bool { return t.Private || b.pids[t.PID] }

func (b *privateBrowsing) holdsPayload(payloadType string, payload []byte) bool {
	flags := b.flags[payloadType]
	mayBeMarked := bytes.Contains(payload, []byte("WindowID")) || bytes.Contains(payload, []byte("isPrivate"))
	if len(flags) == 0 && !mayBeMarked {
		return false
	}
	for key, value := range rawjson.Members(payload) {
		isFlag := string(key) == "isPrivateBrowsing" || slices.Contains(flags, string(key))
		if isFlag && isTrue(value) {
			return true
		}
	}
	return b.windows[windowOf(payload)]
}

func isTrue(value []byte) bool {
	number, _ := rawjson.Number(value)
	return string(value) == "true" || number != 0
}

// HidesThread reports whether a thread is left out because its process served private windows.
func (r *Redactor) HidesThread(t *model.Thread) bool { return r.Private && r.private.holdsThread(t) }

// HidesPayload reports whether the marker that has this payload is left out.
func (r *Redactor) HidesPayload(payloadType string, payload []byte) bool {
	if payloadType == model.ScreenshotType {
		// Nothing tells which screenshots show a private window.
		return r.Screenshots || r.private.wasUsed
	}
	return r.Private && r.private.holdsPayload(payloadType, payload)
}

// HidesFrames reports whether HidesFrame can be true of any frame.
func (r *Redactor) HidesFrames() bool { return r.private.wasUsed }

// HidesFrame reports whether a frame ran for a private window, so that no stack that holds it may be written.
// The window is 0 if it is not known, and the script is empty if the frame has none.
func (r *Redactor) HidesFrame(window uint64, script string) bool {
	return r.private.windows[window] || script != "" && r.private.holdsURL(script)
}

func (r *Redactor) hidesPage(page []byte) bool {
	return r.Private && r.private.holdsPayload("", page)
}
