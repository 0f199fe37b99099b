package marker

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"tokay/model"
	"tokay/model/analysis"
)

// withSchema returns the index of one marker "A" with a payload of the given schema.
func withSchema(t *testing.T, s model.MarkerSchema, members string) *Index {
	p := indexOf(t, thread(1, 1, `[0,1,2,1,{"type":"S",`+members+`}]`)).profile
	s.Name = "S"
	p.Schemas = append(p.Schemas, s)
	return NewIndex(p)
}

func TestATableLabelDoesNotStartWithTheName(t *testing.T) {
	for label, want := range map[string]string{
		"{marker.name} - {marker.data.k}":   "v",
		"{marker.name} — {marker.data.k}":   "v",
		"{marker.name} (k={marker.data.k})": "A (k=v)",
		"{marker.data.k} - {marker.name}":   "v - A",
	} {
		x := withSchema(t, model.MarkerSchema{TableLabel: label}, `"k":"v"`)
		prints(t, x.Label(x.Markers()[0], InTable), want)
	}
}

func TestSearchFindsShownText(t *testing.T) {
	fields := []model.MarkerField{
		field("size", "Size", "bytes"), field("on", "Owner", "tid"), field("n", "", "integer"),
	}
	for label, searches := range map[string]map[string]bool{
		"evicted {marker.data.size} by {marker.name}": {
			"evicted": true, "2.38": true, "MiB": true, "2500000": true, "evicted 2.38 mib": true, "by a": true,
			"size:2.38": true, "on:t1": true, "t1 (1)": true, "n:2.38": false, "GiB": false, "-size:mib": false,
		},
		"{marker.data.n ? 're' : ''}loaded": {"reloaded": true, "unloaded": false},
		"":                                  {"Owner: T1": true, "size: 2.38": true, "evicted": false},
	} {
		x := withSchema(t, model.MarkerSchema{TableLabel: label, Fields: fields}, `"size":2500000,"on":1,"n":7`)
		for search, want := range searches {
			found, err := x.Search(t.Context(), x.Markers(), search)
			if err != nil || (len(found) == 1) != want {
				t.Errorf("with the label %q, %q finds %d markers (%v)", label, search, len(found), err)
			}
		}
	}
}

// The search skips markers without formatting them. It must never skip one whose label holds the text.
func TestAnyPieceOfALabelFindsItsMarker(t *testing.T) {
	x := NewIndex(realRecording(t))
	markers := x.Markers()
	random := rand.New(rand.NewPCG(2, 2))
	for range 5000 {
		m := markers[random.IntN(len(markers))]
		label := []rune(x.Label(m, searchedPlaces[random.IntN(len(searchedPlaces))]))
		start := random.IntN(len(label) + 1)
		piece, _, _ := strings.Cut(string(label[start:min(len(label), start+1+random.IntN(20))]), ",")
		piece = strings.TrimLeft(piece, "- ")
		found, err := x.Search(t.Context(), []Marker{m}, piece)
		if err != nil || len(found) != 1 {
			t.Fatalf("%q does not find the label %q (%v)", piece, string(label), err)
		}
	}
}

func TestValuesAreAsRecorded(t *testing.T) {
	x := indexOf(t, thread(1, 1, `[0,1,2,1,`+fullPayload+`]`, `[1,3,0,0,{"type":"New","a":{"b":9007199254740993}}]`))
	prints(t, fmt.Sprintf("%s", x.Values(x.Markers()[0])),
		`map[b:1536 d:0.25 i:1234567 innerWindowID:5 l:["a",1] p:0.125 s:2500 t:[[10,"x"]] tid:1 u:"Größe" x:255]`)
	prints(t, fmt.Sprintf("%s", x.Values(x.Markers()[1])), "map[a.b:9007199254740993]")
}

func TestIncompleteDurationsAreLowerBounds(t *testing.T) {
	x := indexOf(t, thread(1, 1, `[0,0,5,3]`, `[1,10,20,1]`, `[1,30,0,0]`, `[0,60,0,2]`),
		thread(1, 2, messageRows("sending", "endpoint", 70)...))
	var texts []string
	for _, m := range x.Markers() {
		texts = append(texts, m.DurationText(formatDuration))
	}
	prints(t, strings.Join(texts, "|"), "at least 5 ms|10 ms||at least 40 ms|unknown")
	groups, _ := x.Group(t.Context(), x.Markers(0), ByName)
	prints(t, groups[0].TotalText(formatDuration), "at least 45 ms")
	prints(t, groups[0].LongestText(formatDuration), "at least 40 ms")
	prints(t, groups[1].TotalText(formatDuration), "10 ms")
}

func TestJankIsAMarker(t *testing.T) {
	p := indexOf(t, thread(1, 1, `[0,50,0,0]`)).profile
	p.Threads[0].Samples.EventDelay = []float32{0, 60}
	x := NewIndex(p)
	found, _ := x.Search(t.Context(), x.Markers(), "jank")
	prints(t, spell(found), "Jank 39-99")
	prints(t, spell(x.ShownIn(x.ShownIn(x.Markers(), InTable), InChart)), "Jank 39-99, A 50")
	prints(t, spell(x.Marks(0).Jank.Markers), "Jank 39-99")
	prints(t, fmt.Sprint(x.Fields(found[0]), x.CauseNames(found[0], nil)), "[] []")
	// An export has the samples, so it needs no row for jank.
	prints(t, x.Rows(0, analysis.Range{Start: 1040, End: 1060}), "[0]")
}

func TestListedJankIsWhatTheTimelineDraws(t *testing.T) {
	p := realRecording(t)
	drawn := analysis.New(p, nil).Track(14).Jank
	x := NewIndex(p)
	found, _ := x.Search(t.Context(), x.Markers(14), "type:jank")
	if len(drawn) == 0 || len(found) != len(drawn) || !slices.Equal(Covered(found), drawn) {
		t.Errorf("the markers are %s, and the track has %v", spell(found), drawn)
	}
}
