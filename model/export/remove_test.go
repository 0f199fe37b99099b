package export

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tokay/internal/racetest"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/analysis/marker"
)

// everything is all that the first release could remove. It must do without the removal of free text.
var everything = Removal{URLs: true, Paths: true, Screenshots: true}

func TestRemovalInEveryFormat(t *testing.T) {
	s := handMade(t)
	s.symbols[0].ForcedFile = "/builds/other/libxul.so"
	for _, format := range Formats() {
		t.Run(string(format), func(t *testing.T) {
			text := s.export(t, Options{Format: format, Remove: everything})
			lacks(t, text, ".example", "cart", "someone", "Some One", "notes", "diary", "intranet", "secret", "My Firefox", "/first", "/second",
				"/build", "outer.cpp", "inlined.h", "about:", "4b1d-77", "page.html", "U0NSRUVO")
			holds(t, text, "outer_f(int)", "pay")
		})
	}
}

func TestEachRemovalLeavesTheRest(t *testing.T) {
	const url, path, screenshot = "https://shop.example/a", "/opt/My Firefox/libxul.so", "U0NSRUVO"
	for _, format := range recordingFormats {
		for gone, removal := range map[string]Removal{url: {URLs: true}, path: {Paths: true}, screenshot: {Screenshots: true}} {
			text := handMade(t).export(t, Options{Format: format, Remove: removal})
			for _, part := range []string{url, path, screenshot} {
				if part == gone {
					lacks(t, text, part)
				} else {
					holds(t, text, part)
				}
			}
		}
	}
}

func TestLibrariesWithoutIDsStayApartWithoutTheirPaths(t *testing.T) {
	for _, format := range recordingFormats {
		again := handMade(t).reopen(t, Options{Format: format, Remove: everything})
		if len(again.Libs) != 3 || again.Libs[1].Name != "libz.so" || again.Libs[2].Name != "libz.so" {
			t.Errorf("%s: %+v", format, again.Libs)
		}
	}
}

// urlOrPath is written apart from the redactor's rules. It lets through only the slashes in
// the names of nested script functions and of media types.
var urlOrPath = regexp.MustCompile(`:\\?/|%2F|%3A|(^|[ (=,:'])/[a-zA-Z]\w|\\\\\w+\\\\|/[\w.-]+\.(m?js|json\w*|x?html|css|svg|png|ftl|so|cpp|h|sqlite)\b|` +
	`\b(about|blob|data|jar|file):\w|example\.test|127\.0\.0\.1|\b(home|opt|usr|tmp)/`)

func TestNoURLOrPathIsLeftInRealRecordings(t *testing.T) {
	racetest.Skip(t, "TestRealRecordingsSurviveExport runs the same goroutines")
	for name, formats := range map[string][]Format{
		"firefox-157.json.gz": {Gecko, Pprof, Speedscope, SVG}, "firefox-esr-153.json.gz": recordingFormats,
		"firefox-157-processed.jslb.gz": {Processed, Folded}, "firefox-esr-153-processed-75.json.gz": {Processed},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := load(t, recordings+name).named()
			// Folding leaves out only addresses, which are most of a folded file.
			filters := analysis.Query{FoldUnnamed: true}
			for _, format := range formats {
				if left := urlsAndPaths(s.export(t, Options{Format: format, Remove: everything, Filters: filters})); len(left) > 0 {
					t.Errorf("%s: %q", format, left)
				}
			}
			if found := urlsAndPaths(s.export(t, Options{Format: Pprof, Filters: filters})); len(found) < 100 {
				t.Errorf("the search finds only %d without removal", len(found))
			}
		})
	}
}

// urlsAndPaths searches each distinct piece of text once, since the pattern is too slow for whole files.
func urlsAndPaths(file []byte) (found []string) {
	seen := map[string]bool{"https://www.speedscope.app/file-format-schema.json": true, "http://www.w3.org/2000/svg": true}
	file = bytes.ReplaceAll(file, []byte("&lt;"), []byte("<"))
	for piece := range bytes.FieldsFuncSeq(file, func(r rune) bool { return r < ' ' || r == '"' || r == ';' }) {
		// Tables of numbers and addresses are long, and can hold nothing else.
		isNumbers := len(bytes.Trim(piece, "0123456789abcdefxnul.,:-[]{}")) == 0 && !bytes.HasPrefix(piece, []byte("127.0.0"))
		if !isNumbers && !seen[string(piece)] {
			if seen[string(piece)] = true; urlOrPath.Match(piece) {
				found = append(found, string(piece))
			}
		}
	}
	return found
}

// timings spells what must outlive every removal: each sample's time and weight, each marker's name and
// times, and the name of each sampled function that is not a label.
func (s *sample) timings() (lines []string) {
	index := marker.NewIndex(s.Profile)
	for i, thread := range s.Threads {
		for row, stack := range thread.Samples.Stack {
			line := fmt.Sprintf("%s %.2f", thread.Name, math.Round(thread.Samples.Time[row]*1e6)/1e6)
			if stack != model.None {
				frame := s.Frames[s.Stacks.Frame[stack]]
				if frame.Func == model.None || s.Funcs[frame.Func].Kind != model.Label {
					names := s.names(frame)
					name, _, _ := strings.Cut(names[len(names)-1], "(root scope)")
					line += " " + name
				}
			}
			lines = append(lines, line)
		}
		for _, m := range index.Markers(i) {
			if index.Type(m) != model.ScreenshotType {
				name, _, _ := strings.Cut(m.Name, ": ")
				lines = append(lines, fmt.Sprintf("%s %s %.0f-%.0f", thread.Name, name, m.Start, m.End))
			}
		}
	}
	return slices.Sorted(slices.Values(lines))
}

func TestASharedRecordingStaysUseful(t *testing.T) {
	s := load(t, recordings+"firefox-esr-153.json.gz").named()
	want := s.timings()
	for _, format := range recordingFormats {
		again := s.reopen(t, Options{Format: format, Remove: RemoveAll()})
		sameLines(t, again.timings(), want...)
		holds(t, again.source, "api_call: runtime.getURL", "Style computation", "PContent::Msg_", "DOMContentLoaded")
		lacks(t, again.source, "@mozilla.", "mozilla.org", "moz-extension", "CREATE TABLE")
	}
}
