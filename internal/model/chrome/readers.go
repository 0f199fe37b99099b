package chrome

import (
	"encoding/base64"
	"image"
	_ "image/jpeg" // Screenshots come in these formats.
	_ "image/png"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"tokay/model"
)

// eventReader takes from an event what it means, and reports whether that leaves nothing to show as a marker.
// Any program may use any name, so an event whose arguments do not fit stays a plain marker.
type eventReader func(t *trace, e *event, on *thread, time float64) (isUsedUp bool, err error)

// readerOf returns nil for the events that are only markers.
func readerOf(name string) eventReader {
	switch name {
	case "Profile", "ProfileChunk", "CpuProfile":
		return (*trace).readSamples
	case "Screenshot":
		return (*trace).readScreenshot
	case "ScriptCatchup", "LargeScriptCatchup", "ScriptCompiled":
		return (*trace).readScript
	case sendRequest, receiveResponse, finishRequest:
		return (*trace).readRequestStep
	case tracingStarted, navigationStart, commitLoad, firstPaint, largestPaint, contentLoaded, pageLoaded:
		return (*trace).readPageEvent
	}
	return nil
}

func (t *trace) readSamples(e *event, on *thread, time float64) (bool, error) {
	name := string(unquote(e.get(nameField)))
	switch {
	case name == "CpuProfile" && strings.Contains(string(e.args()), `"cpuProfile":`):
		return true, t.addWholeProfile(e, on, time)
	case string(e.get(phaseField)) == `"P"`:
		return true, t.addProfilePart(e, on, time, name == "Profile")
	}
	return false, nil
}

func (t *trace) readScreenshot(e *event, on *thread, time float64) (bool, error) {
	var args struct {
		Snapshot string `json:"snapshot"`
	}
	_ = e.decodeArgs(&args) // What is no text is no image either.
	if args.Snapshot == "" {
		return false, nil
	}
	size, format, err := image.DecodeConfig(base64.NewDecoder(base64.StdEncoding, strings.NewReader(args.Snapshot)))
	if err != nil {
		// As a plain marker, it would survive the removal of screenshots.
		t.builder.Warn("some screenshots are left out, because they are no JPEG or PNG images")
		return true, nil
	}
	url := "data:image/" + format + ";base64," + args.Snapshot
	on.addDerived(derived{
		name: model.ScreenshotType, category: model.CategoryGraphics, start: time, isInstant: true,
		payloadType: model.ScreenshotType,
		payload: map[string]any{
			"url": on.addString(url), "windowID": "0x1", "windowWidth": size.Width, "windowHeight": size.Height,
		},
	})
	return true, t.budget.Spend(recordMemory + len(url))
}

// readScript takes the address of a script's source map. The events that hold a script's text are dropped,
// because that is no marker to read, and no export could tell what is private in it.
func (t *trace) readScript(e *event, _ *thread, _ float64) (bool, error) {
	var args struct {
		URL          string `json:"url"`
		SourceMapURL string `json:"sourceMapUrl"`
		SourceText   string `json:"sourceText"`
	}
	_ = e.decodeArgs(&args) // Whatever fits is used.
	if args.URL == "" || args.SourceMapURL == "" {
		return args.SourceText != "", nil
	}
	t.builder.Source(model.Source{File: args.URL, SourceMapURL: args.SourceMapURL})
	return true, t.budget.Spend(recordMemory + len(e.args()))
}

// readMetadata takes what DevTools saves beside the events: the date, and the source maps if the user asked for them.
func (t *trace) readMetadata(text []byte) error {
	err := t.budget.Spend(profileMemory(text))
	if err != nil {
		return err
	}
	var metadata struct {
		StartTime  string `json:"startTime"`
		SourceMaps []struct {
			URL       string         `json:"url"`
			SourceMap jsontext.Value `json:"sourceMap"`
		} `json:"sourceMaps"`
	}
	_ = json.Unmarshal(text, &metadata, lenient) // Other programs put other things there.
	date, err := time.Parse(time.RFC3339, metadata.StartTime)
	if err == nil {
		t.builder.Profile().Meta.StartTime = float64(date.UnixMilli())
	}
	for _, saved := range metadata.SourceMaps {
		if saved.URL != "" && saved.SourceMap.Kind() == '{' {
			id := t.builder.Source(model.Source{File: saved.URL})
			inline := "data:application/json;base64," + base64.StdEncoding.EncodeToString(saved.SourceMap)
			t.builder.Profile().Sources[id].SourceMapURL = inline
		}
	}
	return nil
}
