package export

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// secretWord is in every secret, and in no recording.
const secretWord = "qzjxk"

// findableSecrets show by their form, or by a list in the profile, what they are. None may be left anywhere.
var findableSecrets = map[string]string{
	"e-mail address":         "qzjxk.lee@qzjxk-mail.net",
	"escaped e-mail address": "qzjxk%40mail.example",
	"Linux path":             "/home/qzjxk/My Notes/qzjxk",
	"macOS path":             "/Users/qzjxk/Library/Application Support/qzjxk",
	"Windows path":           `C:\Users\Lee qzjxk\qzjxk.docx`,
	"network share":          `\\qzjxk\files\qzjxk`,
	"file URL":               "file:///C:/Users/qzjxk/a%20qzjxk.html",
	"web URL":                "https://qzjxk:qzjxk@wiki/qzjxk?q=qzjxk#qzjxk",
	"escaped URL":            "https%3A%2F%2Fqzjxk.org%2Fqzjxk",
	"data URL":               "data:text/plain;base64," + encoded("a qzjxk", false),
	"relative URL":           "qzjxk/load?user=qzjxk",
	"host of a page":         "cdn.qzjxk-clinic.de",
	"add-on's name":          "Diary of qzjxk",
	"add-on's ID":            "{qzjxk-4ee8-9d43}",
}

// plainSecrets look like any other text. They may be left only in the names that the manual says stay.
var plainSecrets = map[string]string{
	"device name":    "qzjxk's Kitchen laptop",
	"user name":      "qzjxk",
	"unvisited host": "payroll.qzjxk.health",
	"file name":      "qzjxk.ods",
	"base64":         encoded("https://qzjxk.org/", false),
	"gzip":           encoded("https://qzjxk.org/", true),
}

// keptNames are the keys under which a profile has names that a program chose.
var keptNames = []string{
	"libs", "markerSchema", "categories", "configuration", "sampleUnits", "counters",
	"product", "platform", "oscpu", "misc", "abi", "toolkit", "appBuildID", "updateChannel", "CPUName",
	"processName", "processType", "pid", "tid",
}

func encoded(text string, compress bool) string {
	data := []byte(text)
	if compress {
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		_, _ = w.Write(data)
		_ = w.Close()
		data = packed.Bytes()
	}
	return base64.StdEncoding.EncodeToString(data)
}

var (
	base64Run   = regexp.MustCompile(`[A-Za-z0-9+/]{8,}`)
	escapedByte = regexp.MustCompile(`%[0-9A-Fa-f]{2}`)
)

// findSecret returns the text around the secret word, which may be inside percent-encoding, base64 and gzip.
func findSecret(data []byte) string {
	data = escapedByte.ReplaceAllFunc(data, func(escape []byte) []byte {
		plain, _ := url.PathUnescape(string(escape))
		return []byte(plain)
	})
	lower := bytes.ToLower(data)
	if at := bytes.Index(lower, []byte(secretWord)); at >= 0 {
		return string(lower[max(0, at-150):min(len(lower), at+50)])
	}
	if unpacked, err := gzip.NewReader(bytes.NewReader(data)); err == nil {
		inner, _ := io.ReadAll(unpacked)
		return findSecret(inner)
	}
	seen := map[string]bool{}
	for _, run := range base64Run.FindAll(data, -1) {
		if seen[string(run)] {
			continue
		}
		seen[string(run)] = true
		inner, _ := base64.RawStdEncoding.DecodeString(string(run))
		if bytes.Contains(inner, []byte(secretWord)) || gunzipsToSecret(inner) {
			return "inside " + string(run)
		}
	}
	return ""
}

func gunzipsToSecret(packed []byte) bool {
	if !bytes.HasPrefix(packed, []byte("\x1f\x8b")) {
		return false
	}
	unpacked, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return false
	}
	inner, _ := io.ReadAll(unpacked)
	return bytes.Contains(inner, []byte(secretWord))
}

type (
	jsonObject = map[string]any
	jsonArray  = []any
)

func decode(t *testing.T, text []byte) jsonObject {
	t.Helper()
	var profile jsonObject
	if err := json.Unmarshal(text, &profile); err != nil {
		t.Fatal(err)
	}
	return profile
}

func encode(t *testing.T, profile jsonObject) []byte {
	t.Helper()
	text, err := json.Marshal(profile)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func eachProcess(process jsonObject, visit func(jsonObject)) {
	visit(process)
	children, _ := process["processes"].(jsonArray)
	for _, child := range children {
		eachProcess(child.(jsonObject), visit)
	}
}

func eachThread(profile jsonObject, visit func(jsonObject)) {
	eachProcess(profile, func(process jsonObject) {
		for _, thread := range process["threads"].(jsonArray) {
			visit(thread.(jsonObject))
		}
	})
}

func rowsOf(table any) jsonArray { return table.(jsonObject)["data"].(jsonArray) }

// thinned returns a real recording with one marker of each kind and a few samples, which is small enough
// to export a hundred times. It gains the pages, add-ons and unknown members that the secrets need.
func thinned(t *testing.T, name string) []byte {
	s := load(t, recordings+name)
	profile := decode(t, s.source)
	seen := map[string]bool{}
	eachThread(profile, func(thread jsonObject) {
		texts := thread["stringTable"].(jsonArray)
		thread["markers"].(jsonObject)["data"] = slices.DeleteFunc(rowsOf(thread["markers"]), func(row any) bool {
			cells := row.(jsonArray)
			kind, _, _ := strings.Cut(texts[int(cells[0].(float64))].(string), ": ")
			kind = strings.TrimRight(kind, "0123456789")
			if payload, ok := cells[len(cells)-1].(jsonObject); ok {
				kind += fmt.Sprint(payload["type"], len(payload))
			}
			isRepeated := seen[kind]
			seen[kind] = true
			return isRepeated
		})
		var samples jsonArray
		for run := range slices.Chunk(rowsOf(thread["samples"]), 1000) {
			samples = append(samples, run[0])
		}
		thread["samples"].(jsonObject)["data"] = append(jsonArray{}, samples...)
	})
	// An export that removes something drops the stacks and strings that are no longer used.
	compacting := Options{Format: Gecko, Remove: Removal{Screenshots: true}}
	profile = decode(t, open(t, encode(t, profile)).export(t, compacting))

	eachProcess(profile, func(process jsonObject) {
		process["libs"] = process["libs"].(jsonArray)[:3]
		delete(process, "profilingLog")
		for _, counter := range process["counters"].(jsonArray) {
			counter.(jsonObject)["samples"].(jsonObject)["data"] = jsonArray{jsonArray{1, 1, 1}}
		}
		process["fromALaterVersion"] = jsonObject{"list": jsonArray{"text"}}
		process["meta"].(jsonObject)["device"] = "text"
		process["meta"].(jsonObject)["extra"] = jsonArray{jsonObject{"label": "text", "entries": jsonArray{}}}
	})
	eachThread(profile, func(thread jsonObject) { thread["fromALaterVersion"] = "text" })
	profile["pages"] = append(profile["pages"].(jsonArray),
		jsonObject{"innerWindowID": 1e6, "url": "https://qzjxk-clinic.de/", "favicon": "text"})
	return encode(t, profile)
}

// planter adds a secret to every string of a raw profile.
type planter struct {
	secret      string
	sparesNames bool
}

var scriptLocation = regexp.MustCompile(`:\d+:\d+\)(\[\d+\])?$`)

func (p planter) plant(key string, value any) any {
	// These say what the other strings are, and are not text themselves.
	isStructure := key == "type" || key == "key" || key == "format"
	// The reader cuts this down to a file's name, and the names of libraries stay.
	isFileName := key == "debugName"
	if isStructure || isFileName || p.sparesNames && slices.Contains(keptNames, key) {
		return value
	}
	switch value := value.(type) {
	case string:
		return p.addTo(value)
	case jsonArray:
		for i := range value {
			value[i] = p.plant(key, value[i])
		}
	case jsonObject:
		p.plantInObject(key, value)
	}
	return value
}

func (p planter) addTo(text string) string {
	if position := scriptLocation.FindString(text); position != "" {
		return strings.TrimSuffix(text, position) + " " + p.secret + position
	}
	if text == "" || strings.HasPrefix(text, "0x") {
		return text
	}
	if text == "EventDispatcher::Dispatch" {
		text += " click" // the names of events stay
	}
	return text + " " + p.secret
}

func (p planter) plantInObject(key string, object jsonObject) {
	_, isThread := object["processType"]
	var markerNames map[int]any
	if texts, ok := object["stringTable"].(jsonArray); ok && p.sparesNames {
		markerNames = map[int]any{}
		for _, row := range rowsOf(object["markers"]) {
			index := int(row.(jsonArray)[0].(float64))
			markerNames[index] = texts[index]
		}
	}
	for member, value := range object {
		isKeptName := member == "name" && (key == "markerSchema" || isThread && p.sparesNames)
		if !isKeptName {
			object[member] = p.plant(member, value)
		}
	}
	for index, name := range markerNames {
		object["stringTable"].(jsonArray)[index] = name
	}
	if _, isPayload := object["type"]; isPayload && key == "data" {
		object["fromALaterVersion"] = jsonObject{"about " + p.secret: jsonArray{p.secret}}
	}
}

func (p planter) plantIn(t *testing.T, source []byte) *sample {
	profile := p.plant("", decode(t, source)).(jsonObject)
	profile["meta"].(jsonObject)["extensions"] = jsonObject{
		"schema": jsonObject{"id": 0, "name": 1, "baseURL": 2},
		"data": jsonArray{
			jsonArray{findableSecrets["add-on's ID"], findableSecrets["add-on's name"], "moz-extension://qzjxk/"},
		},
	}
	s := open(t, encode(t, profile)).named()
	if !p.sparesNames {
		s.symbols[0].ForcedFile = p.secret
		for _, location := range s.symbols[0].Locations {
			call := &location.Calls[0]
			call.Name += " " + p.secret
			call.RawName += " " + p.secret
			call.File += " " + p.secret
		}
	}
	return s
}

func TestNoSecretIsLeftInARealRecording(t *testing.T) {
	var planters []planter
	for _, secret := range findableSecrets {
		planters = append(planters, planter{secret: secret})
	}
	for _, secret := range plainSecrets {
		planters = append(planters, planter{secret: secret, sparesNames: true})
	}
	source := thinned(t, "firefox-157.json.gz")
	for _, p := range planters {
		t.Run(p.secret, func(t *testing.T) {
			t.Parallel()
			s := p.plantIn(t, source)
			if findSecret(s.export(t, Options{Format: Folded})) == "" {
				t.Error("the search finds nothing even without removal")
			}
			for _, format := range Formats() {
				if left := findSecret(s.export(t, Options{Format: format, Remove: RemoveAll()})); left != "" {
					t.Errorf("%s: %q", format, left)
				}
			}
			// A processed source has the same text in other places.
			if left := findSecret(s.reopen(t, Options{}).export(t, Options{Remove: RemoveAll()})); left != "" {
				t.Errorf("from a processed profile: %q", left)
			}
		})
	}
}
