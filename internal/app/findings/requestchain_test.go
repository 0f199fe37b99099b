package findings_test

import (
	"fmt"
	"testing"
)

const jsonType = "application/json"

// chain adds requests that each last some ms, and start a gap after the one before.
func (t *track) chain(count, ms, gap int, contentType string) {
	for i := range count {
		start := t.now()
		t.run(1, "@promise callback;loadAll:5;getJSON;@Window.fetch").idle(ms - 1)
		t.request(fmt.Sprint("api/", i), contentType, start, t.now(), nil)
		t.idle(gap)
	}
}

func TestRequestChainBlamesTheLoop(t *testing.T) {
	page := newPage()
	page.chain(4, 70, 50, jsonType)
	f := page.find(t).want(t, "request-chain loadAll 210×4")
	wantText(t, f.Title, "loadAll made 4 requests one after another, which took 210 ms longer than making them at once.")
	wantText(t, f.Location(), pageURL+"app.js:5")
}

func TestRequestChainWithoutSamplesNamesItsFirstURL(t *testing.T) {
	page := newPage().idle(600)
	for i := range 5 {
		page.request(fmt.Sprint(i, ".js"), "text/javascript", float64(10+100*i), float64(105+100*i), nil)
	}
	f := page.find(t).want(t, "request-chain - 380×5")
	wantText(t, f.Location(), pageURL+"0.js")
}

func TestRequestsThatDifferBesideTheirTimeAreAChain(t *testing.T) {
	page := newPage().idle(600)
	for i := range 5 {
		url := fmt.Sprint("item?id=", i, "&_=", 1798718400000+100*i)
		page.request(url, jsonType, float64(10+100*i), float64(105+100*i), nil)
	}
	page.find(t).want(t, "request-chain - 380×5")
}

func TestNoRequestChain(t *testing.T) {
	// inTurn adds eight requests of 100 ms, one after another.
	inTurn := func(page *track, add func(i int, start float64)) {
		page.idle(1000)
		for i := range 8 {
			add(i, float64(10+105*i))
		}
	}
	nearMisses(t, newPage, map[string]func(*track){
		"too few":        func(page *track) { page.chain(3, 200, 5, jsonType) },
		"too quick":      func(page *track) { page.chain(4, 66, 5, jsonType) },
		"too far apart":  func(page *track) { page.chain(6, 100, 51, jsonType) },
		"streamed media": func(page *track) { page.chain(6, 100, 5, "video/mp4") },
		"polling": func(page *track) {
			inTurn(page, func(_ int, start float64) { page.request("status", jsonType, start, start+100, nil) })
		},
		"polling with the time in its query": func(page *track) {
			inTurn(page, func(i int, start float64) {
				page.request(fmt.Sprint("status?job=7&_=", 1798718400000+105*i), jsonType, start, start+100, nil)
			})
		},
		"polling with a random query": func(page *track) {
			inTurn(page, func(i int, start float64) {
				page.request(fmt.Sprint("status?0.", i, "4629107"), jsonType, start, start+100, nil)
			})
		},
		"retries": func(page *track) {
			inTurn(page, func(i int, start float64) {
				page.request(fmt.Sprint(i), "", start, start+100, fields{"requestStatus": "NS_ERROR_NET_RESET"})
			})
		},
		"six at a time": func(page *track) {
			inTurn(page, func(i int, start float64) {
				for lane := range 6 {
					page.request(fmt.Sprint(i, "/", lane), "image/png", start+float64(lane), start+float64(100+lane), nil)
				}
			})
		},
		"an ordinary load": func(page *track) {
			types := []string{"text/css", "font/woff2", "text/javascript", jsonType, "image/png"}
			inTurn(page, func(i int, start float64) { page.request(fmt.Sprint(i), types[i%5], start, start+100, nil) })
		},
	})
}

func TestChainsSideBySideCostTheirTimeOnce(t *testing.T) {
	page := newPage().idle(600)
	for i := range 5 {
		start := float64(10 + 100*i)
		page.request(fmt.Sprint("api/", i), jsonType, start, start+100, nil)
		page.request(fmt.Sprint(i, ".png"), "image/png", start, start+100, nil)
	}
	// All ten took 500 ms, and would take 100 ms at once.
	page.find(t).want(t, "request-chain - 400×10")
}
