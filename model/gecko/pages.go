package gecko

import (
	"bytes"
	"strconv"

	"tokay/model"
	"tokay/model/internal/rawjson"
)

// page is one element of "pages".
type page struct {
	model.Page
	old oldPageID
}

// oldPageID names a page up to Gecko 16 and processed 24: by its tab, and its place in that tab's history.
type oldPageID struct{ docShell, history string }

func (s *scanner) page() page {
	var p page
	for key := range s.members() {
		switch key {
		case "tabID", "browsingContextID":
			p.TabID = identifier(s.float())
		case "innerWindowID":
			p.InnerWindowID = identifier(s.float())
		case "embedderInnerWindowID":
			p.EmbedderInnerWindowID = identifier(s.float())
		case "url":
			p.URL = s.text()
		case "isPrivateBrowsing":
			p.Private = s.flag()
		case "favicon":
			p.Favicon = s.text()
		case "docshellId":
			p.old.docShell = s.text()
		case "historyId":
			p.old.history = s.text()
		}
	}
	return p
}

// addPages adds the pages of all processes, once every thread has been added. Pages with old IDs
// are numbered from 1, and the markers that name them get those numbers.
func (b *builder) addPages(pages []page) {
	tabs := map[string]uint64{}
	windows := map[oldPageID]uint64{}
	for _, p := range pages {
		if p.InnerWindowID == 0 && p.old.docShell != "" {
			p.TabID = numberOf(tabs, p.old.docShell)
			p.InnerWindowID = numberOf(windows, p.old)
		}
		b.profile.Pages = append(b.profile.Pages, p.Page)
	}
	if len(windows) == 0 {
		return
	}
	for i := range b.profile.Threads {
		markers := &b.profile.Threads[i].Markers
		var payloads model.Payloads
		cursor := markers.Payloads.Cursor()
		for row := range markers.Len() {
			payloads.Append(withWindowID(cursor.At(row), windows))
		}
		payloads.Finish()
		markers.Payloads = payloads
	}
}

// numberOf gives each distinct key a number from 1 on.
func numberOf[K comparable](numbers map[K]uint64, key K) uint64 {
	if numbers[key] == 0 {
		numbers[key] = uint64(len(numbers) + 1)
	}
	return numbers[key]
}

// withWindowID returns a payload in which "innerWindowID" takes the place of the old ID of a listed page.
func withWindowID(payload []byte, windows map[oldPageID]uint64) []byte {
	const docShellKey, historyKey = "docShellId", "docshellHistoryId"
	if !bytes.Contains(payload, []byte(docShellKey)) {
		return payload
	}
	window := windows[oldPageID{
		docShell: scanBytes(rawjson.Get(payload, docShellKey)).text(),
		history:  scanBytes(rawjson.Get(payload, historyKey)).text(),
	}]
	if window == 0 {
		return payload
	}
	edited := []byte("{")
	for key, value := range rawjson.Members(payload) {
		if string(key) != docShellKey && string(key) != historyKey {
			edited = append(rawjson.AppendKey(edited, key), value...)
		}
	}
	edited = strconv.AppendUint(rawjson.AppendKey(edited, "innerWindowID"), window, 10)
	return append(edited, '}')
}
