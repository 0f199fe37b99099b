package chrome

import (
	"cmp"
	"math"
	"net/url"
	"slices"
	"sort"
	"strconv"

	"tokay/model"
)

// The events that say which document a frame shows, and how far it has loaded.
const (
	tracingStarted  = "TracingStartedInBrowser"
	navigationStart = "navigationStart"
	commitLoad      = "CommitLoad"
	firstPaint      = "firstContentfulPaint"
	largestPaint    = "largestContentfulPaint::Candidate"
	contentLoaded   = "MarkDOMContent"
	pageLoaded      = "MarkLoad"
)

// pageEvent is one of those events.
type pageEvent struct {
	name   string
	thread *thread
	time   float64

	Frame     string  `json:"frame"`
	URL       string  `json:"url"`
	Parent    string  `json:"parent"` // the frame around this one
	ProcessID int     `json:"processId"`
	LoaderURL *string `json:"documentLoaderURL"`
	// Frames are those that were open when the recording began.
	Frames []pageEvent `json:"frames"`
}

func (t *trace) readPageEvent(e *event, on *thread, time float64) (bool, error) {
	err := t.budget.Spend(recordMemory + profileMemory(e.args()))
	if err != nil {
		return false, err
	}
	decoded := pageEvent{name: string(unquote(e.get(nameField))), thread: on, time: time}
	err = e.decodeArgs(&decoded)
	if err == nil {
		t.pageEvents = append(t.pageEvents, decoded)
	}
	return false, nil
}

// document is what a frame showed from some time on.
type document struct {
	model.Page
	since float64
	// navigationStart is NaN if it was not recorded.
	navigationStart float64
}

// pages knows the documents of all frames.
type pages struct {
	byFrame       map[string][]document // in order of time
	tabs          map[string]uint64     // by outermost frame
	siteOfProcess map[string]string
	all           []model.Page
}

// at returns what a frame showed at some time. Its InnerWindowID is 0 if that is unknown.
func (p *pages) at(frame string, time float64) document {
	shown := p.byFrame[frame]
	count := sort.Search(len(shown), func(i int) bool { return shown[i].since > time })
	if count == 0 {
		return document{navigationStart: math.NaN()}
	}
	return shown[count-1]
}

func (p *pages) add(e pageEvent, pid string, navigationStart float64) document {
	page := model.Page{InnerWindowID: uint64(len(p.all) + 1), URL: e.URL}
	embedder := p.at(e.Parent, e.time)
	if e.Parent != "" {
		page.TabID = embedder.TabID
		// An unknown embedder gets an ID that no page has.
		page.EmbedderInnerWindowID = cmp.Or(embedder.InnerWindowID, math.MaxUint32)
	} else {
		page.TabID = cmp.Or(p.tabs[e.Frame], uint64(len(p.tabs)+1))
		p.tabs[e.Frame] = page.TabID
	}
	address, err := url.Parse(e.URL)
	if err == nil && (address.Scheme == "http" || address.Scheme == "https") && p.siteOfProcess[pid] == "" {
		p.siteOfProcess[pid] = address.Scheme + "://" + address.Hostname()
	}
	added := document{Page: page, since: e.time, navigationStart: navigationStart}
	p.all = append(p.all, page)
	p.byFrame[e.Frame] = append(p.byFrame[e.Frame], added)
	return added
}

// addPages lists the documents, and marks the steps of their loading as Firefox does.
func (t *trace) addPages() *pages {
	slices.SortStableFunc(t.pageEvents, func(a, b pageEvent) int { return cmp.Compare(a.time, b.time) })
	found := &pages{byFrame: map[string][]document{}, tabs: map[string]uint64{}, siteOfProcess: map[string]string{}}
	navigations := map[string]float64{} // by frame, until they are committed
	for _, e := range t.pageEvents {
		switch e.name {
		case tracingStarted:
			for _, frame := range e.Frames {
				frame.time = e.time
				found.add(frame, strconv.Itoa(frame.ProcessID), math.NaN())
			}
		case navigationStart:
			// The empty document that every frame begins with has a navigation too.
			if e.LoaderURL == nil || *e.LoaderURL != "" {
				navigations[e.Frame] = e.time
			}
		case commitLoad:
			start, isRecorded := navigations[e.Frame]
			if !isRecorded {
				start = math.NaN()
			}
			delete(navigations, e.Frame)
			added := found.add(e, e.thread.PID, start)
			e.thread.Windows = append(e.thread.Windows, added.InnerWindowID)
			addMilestones(e, added)
		default:
			addMilestones(e, found.at(e.Frame, e.time))
		}
	}
	t.builder.Profile().Pages = found.all
	return found
}

// addMilestones adds the markers for one event of a document whose navigation was recorded.
func addMilestones(e pageEvent, of document) {
	if math.IsNaN(of.navigationStart) {
		return
	}
	add := func(name string, start float64, isInstant bool) {
		e.thread.addDerived(derived{
			name: name, category: model.CategoryDOM, start: start, end: e.time, isInstant: isInstant,
			payloadType: asyncEventType, payload: map[string]any{"category": "Navigation", "innerWindowID": of.InnerWindowID},
		})
	}
	switch e.name {
	case commitLoad:
		add("Navigation::Start", of.navigationStart, true)
	case firstPaint:
		add("FirstContentfulPaint", of.navigationStart, false)
	case largestPaint:
		add("LargestContentfulPaint", of.navigationStart, false)
	case contentLoaded:
		add("DOMContentLoaded", e.time, true)
	case pageLoaded:
		add("Load", e.time, true)
		add("DocumentLoad", of.navigationStart, false)
	}
}
