package export

import (
	"errors"
	"io"
	"testing"
)

var withoutPrivate = Removal{Private: true}

func TestPrivateWindowsLeaveNoTrace(t *testing.T) {
	raw := load(t, "testdata/private.json")
	for name, s := range map[string]*sample{"raw": raw, "processed": raw.reopen(t, Options{})} {
		for _, info := range FormatInfos() {
			if !info.Accepts(s.Profile) {
				continue
			}
			if findSecret(s.export(t, Options{Format: info.Format})) == "" {
				t.Errorf("%s as %s: the search finds nothing even without removal", name, info.Format)
			}
			if left := findSecret(s.export(t, Options{Format: info.Format, Remove: withoutPrivate})); left != "" {
				t.Errorf("%s as %s: %q", name, info.Format, left)
			}
		}
	}
}

func TestOrdinaryWindowsStayWhole(t *testing.T) {
	s := load(t, "testdata/private.json")
	before := s.samples()
	for _, format := range recordingFormats {
		again := s.reopen(t, Options{Format: format, Remove: withoutPrivate})
		sameLines(t, again.samples(),
			"10 samples 1.00 (root);read 1",
			"10 samples 2.00  1",
			"10 samples 3.00  1",
			"10 samples 4.00 (root);Reflow <URL> 1",
			"10 samples 5.00  1",
			"10 samples 9.00 (root);read 1",
			"10 bytes 8.00  64")
		sameLines(t, again.markers(), "Task 1-4 public", "Note 5-5 <URL> <URL> https://news.example/today")
		if len(again.Pages) != 1 || again.Pages[0].URL != "https://news.example/today" {
			t.Errorf("%s has the pages %+v", format, again.Pages)
		}
		holds(t, again.source, "https://news.example/a.js")
	}
	sameLines(t, s.samples(), before...)
}

func TestOnlyPrivateThreadsAreRefused(t *testing.T) {
	s := load(t, "testdata/private.json")
	err := Write(t.Context(), io.Discard, s.Profile, nil, Options{Threads: []int{1, 2}, Remove: withoutPrivate})
	if !errors.Is(err, errOnlyPrivate) {
		t.Errorf("got %v", err)
	}
}

func TestWithoutPrivateWindowsNothingIsRemovedForThem(t *testing.T) {
	for _, format := range recordingFormats {
		again := handMade(t).reopen(t, Options{Format: format, Remove: withoutPrivate})
		sameLines(t, again.samples(), handMadeSamples...)
		sameLines(t, again.markers(), handMadeMarkers...)
	}
}
