package redact

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"tokay/model"
	"tokay/model/internal/rawjson"
)

const (
	networkType    = "Network"
	userTimingType = "UserTiming"
)

var (
	measurement = shaped(`^(\(\w+\) )?[\d.,\[\] +-]*(ns|µs|ms|s)?$`)
	uuid        = shaped(`^\{[0-9a-f-]{36}\}$`)
	cssNames    = shaped(`^[a-z-]+(, [a-z-]+)*$`)
	// element keeps the tag and the address of a DOM node, but not its attributes.
	element = &Field{shape: regexp.MustCompile(`^([\w-]+@[0-9a-f]+\b|[\w-]+$)`)}

	preferenceValue = &Field{about: aboutPreferences, coversNumbers: true, coversMembers: true}
	// telemetryValue is a copy of a setting, a list of add-ons, an ID of the installation or the like.
	telemetryValue = &Field{about: aboutPreferences | aboutExtensions | aboutText, coversMembers: true}
	// urlOrText is a URL as a page spelled it, where the marker's type does not say so.
	urlOrText = &Field{about: aboutURLs | aboutText}
)

// everyPayload describes the members that payloads of all types share.
var everyPayload = members{"type": anyName, "stack": Thread, "docShellId": uuid}.
	with(symbol, "category interval eventType color pid tid otherPid threadId")

var (
	preference = members{
		"prefName": {edit: (*Redactor).preferenceName}, "prefValue": preferenceValue,
	}.with(symbol, "prefKind prefType")

	metric = members{"id": shaped(`^[\w./-]*$`)}.
		with(symbol, "cat met obj scalarType").
		with(measurement, "sample samples duration").
		with(telemetryValue, "val value extra")

	priority = fields(symbol, "Priority Before After")
	gc       = members{"nursery": {
		where: inCode, shape: identifier, coversMembers: true,
		members: members{"status": shaped(`^(\w+|nursery \w+|no collection)$`)},
	}, "timings": {
		where: inCode, shape: identifier, coversMembers: true,
		members: members{"budget": shaped(`^([a-z]+ )?(\d+ms|unlimited|work\(\d+\))( \([a-z]+\))?$`)},
	}}
)

// knownPayloads describes the text in Firefox's payloads that is not free text, by the payload's type.
// The schemas do not help here, since they call a constant and a log message alike "string".
var knownPayloads = map[string]members{
	networkType: members{
		"classOfService": shaped(`^\w+( \| \w+)*$`),
		"contentType":    shaped(`^[a-z]+/[\w.+-]+$`),
		"httpVersion":    shaped(`^[a-z\d]+(/[\d.]+)?$`),
		"priorityHeader": shaped(`^u=\d(, i)?$`),
	}.with(symbol, "id status cache requestMethod requestStatus redirectType redirectId"),
	model.ScreenshotType: {"url": {edit: (*Redactor).screenshot}, "windowID": symbol},

	"IPC":            fields(symbol, "direction messageType phase side"),
	"FrameMessage":   fields(symbol, "name"),
	"JSActorMessage": fields(symbol, "actor name"),
	"AddRemoveTimer": fields(symbol, "name"),
	"Task":           fields(symbol, "name priorityName"),
	"DOMEvent":       {"target": element},
	userTimingType:   fields(symbol, "entryType"),
	"FileIO":         {"operation": shaped(`^\w+(/\w+)?$`), "source": symbol},
	"Log":            fields(symbol, "module level"),

	"CSSAnimation":        {"properties": cssNames, "oncompositor": symbol, "Target": element},
	"CSSTransition":       {"property": cssNames, "Target": element},
	"CompositorAnimation": {"property": cssNames},

	"CC": fields(symbol, "mReason"), "GCMajor": gc, "GCMinor": gc, "GCSlice": gc,
	"JS allocation": fields(symbol, "className typeName coarseType"),

	"ProcessPriority": priority, "ProcessPriorityChange": priority,
	"subprocesspriority": priority, "subprocessprioritychange": priority,
	"ProcessingTime": fields(symbol, "label"), "WakeUpCount": fields(symbol, "label"),

	"Preference": preference, "PreferenceRead": preference,

	"BooleanMetric": metric, "DatetimeMetric": metric, "DistMetric": metric, "EventMetric": metric,
	"IntLikeMetric": metric, "ObjectMetric": metric, "StringLikeMetric": metric, "TimespanMetric": metric,
	"TimingDist": metric, "UrlMetric": metric, "Hist": metric, "Scalar": metric, "TEvent": metric,
	"GleanPing": fields(symbol, "id reason"),
}

// markerTexts describes the "name" of a payload by the name of its marker. Hundreds of markers share
// the type Text, and its one field is whatever each of them has to say.
var markerTexts = members{
	"ExtensionParent": extensionText(`api_(call|event): [\w.]+$`),
	"ExtensionChild":  extensionText(`api_(call|event): [\w.]+$`),

	"Bailout":              {shape: regexp.MustCompile(`^\w+ (at|after) \w+ on line \d+`)},
	"Runnable":             {where: inName, shape: regexp.MustCompile(`^[\w:~<>.-]+( - priority: \w+ \(\d+\))?$`)},
	"setTimeout callback":  timerText,
	"setInterval callback": timerText,
	"DocumentLoad":         {shape: regexp.MustCompile(`loaded after \d+ms, load event duration \d+ms`)},
	"FirstNonBlankPaint":   paintText, "FirstContentfulPaint": paintText, "FirstContentfulComposite": paintText,
	"GetService": uuid,

	"Image Load": urlOrText, "Image Paint": urlOrText, "Worker.postMessage": urlOrText, "SubScript": urlOrText,
	"Invalidate": urlOrText, "JS::InterruptCallback": urlOrText,
}.with(symbol, `
	NotifyObservers DoFlushPendingNotifications AdvanceShutdownPhase CacheDisposition SpinEventLoop
	startupIdleTask browserFirstWindowReady delayed-startup-task`)

var (
	timerText = &Field{shape: regexp.MustCompile(`^set\w+ handler with interval \d+ms`)}
	paintText = &Field{shape: regexp.MustCompile(`^[\w-]+ (paint|composite) after \d+ms`)}
	// requestText is the text of "Extension Suspend" and its like: "EVENT URL by ID (chanId: N)".
	requestText = extensionText(`^on[A-Z]\w+\b`)
)

// extensionText returns a field that names an add-on, and of which the pattern matches the rest.
func extensionText(pattern string) *Field {
	shape := regexp.MustCompile(pattern)
	return &Field{edit: func(r *Redactor, text string) string {
		return r.keepShape(shape, r.Text(r.withoutAddOn(text)))
	}}
}

var screenshotImage = regexp.MustCompile(`^data:image/(jpeg|png|webp);base64,`)

// screenshot keeps an image, which has the form of a URL but is removed by dropping its marker.
func (r *Redactor) screenshot(url string) string {
	if screenshotImage.MatchString(url) {
		return url
	}
	return r.text(wholeURL, url)
}

// printerName is the part of a preference's name that says what the user's printer is called.
var printerName = regexp.MustCompile(`\bprinter_.*\.`)

func (r *Redactor) preferenceName(name string) string {
	if r.Preferences || r.FreeText {
		name = printerName.ReplaceAllLiteralString(name, "printer_"+removedValue+".")
	}
	return r.keepShape(identifier, r.Name(name))
}

// describePayloads joins what Tokay knows of each type with what the profile's schemas say.
// The empty type describes the payloads of all others.
func describePayloads(schemas []model.MarkerSchema) map[string]*Field {
	payloads := map[string]*Field{}
	describe := func(payloadType string) members {
		if payloads[payloadType] == nil {
			known := maps.Clone(everyPayload)
			maps.Copy(known, knownPayloads[payloadType])
			payloads[payloadType] = &Field{members: known}
		}
		return payloads[payloadType].members
	}
	describe("")
	for payloadType := range knownPayloads {
		describe(payloadType)
	}
	for _, schema := range schemas {
		known := describe(schema.Name)
		for i := range schema.Fields {
			key := schema.Fields[i].Key
			known[key] = describeField(&schema.Fields[i], known[key])
		}
	}
	return payloads
}

// schemaTopics gives the topic of a field's format, or of a word in its "containsPII".
var schemaTopics = map[string]topic{
	"url":              aboutURLs,
	"file-path":        aboutPaths,
	"sanitized-string": aboutURLs | aboutPaths | aboutText,
	"extension-id":     aboutExtensions,
	"preference-value": aboutPreferences,
}

var textFormats = []string{"", "string", "unique-string", "url", "file-path", "sanitized-string", "list", "table"}

// describeField returns what a field of a schema holds. Known is what Tokay knows of it, or nil.
func describeField(described *model.MarkerField, known *Field) *Field {
	about := schemaTopics[described.Format]
	for _, kind := range described.Private {
		t, ok := schemaTopics[kind]
		if !ok && kind != "private-browsing" {
			t = aboutAnything // a kind of personal data that is newer than Tokay
		}
		about |= t
	}
	for _, column := range described.Columns {
		about |= schemaTopics[column.Format]
	}
	switch {
	case known != nil && known.edit != nil:
		return known
	case known != nil:
		about |= known.about
	case about == 0 && !slices.Contains(textFormats, described.Format):
		return symbol // a flow, a process or a number that is spelled as text
	default:
		known = fieldOfKey(described.Key)
	}
	if about == 0 {
		return known
	}
	// A URL in a list, or in a field of some other format, can have free text beside it.
	if described.Format != "url" && described.Format != "file-path" && about&aboutPreferences == 0 {
		about |= aboutText
	}
	isPreference := known.coversNumbers || slices.Contains(described.Private, "preference-value")
	return &Field{about: about, coversMembers: true, coversNumbers: isPreference && !described.IndexesStrings()}
}

// payloadField returns what the payload of a marker holds.
func (r *Redactor) payloadField(payloadType string) *Field {
	if payload, ok := r.payloads[payloadType]; ok {
		return payload
	}
	return r.payloads[""]
}

// markerText returns what the "name" of a payload holds, if its marker's name tells, or else nil.
func markerText(markerName string, payload *Field) *Field {
	if described := payload.members["name"]; described != nil && described.about&^aboutText != 0 {
		return nil
	}
	if text, ok := markerTexts[markerName]; ok {
		return text
	}
	if strings.HasPrefix(markerName, "Extension ") {
		return requestText
	}
	return nil
}

// A Marker is what says how to judge a payload.
type Marker struct {
	Name string // as it was recorded
	Type string // of its payload
}

// PayloadText returns the text of one member of a marker's payload.
func (r *Redactor) PayloadText(m Marker, key, text string) string {
	if !r.ChangesText() {
		return text
	}
	payload := r.payloadField(m.Type)
	f := markerText(m.Name, payload)
	if key != "name" || f == nil {
		f, _ = payload.member(key)
	}
	return r.text(f, text)
}

// AppendPayload appends a marker's payload without what is to be removed from it.
// The caller passes to PayloadText the strings that its numbers stand for.
func (r *Redactor) AppendPayload(dst, payload []byte, m Marker) []byte {
	if !r.ChangesText() {
		return append(dst, payload...)
	}
	f := r.payloadField(m.Type)
	dst = append(dst, '{')
	for key, value := range rawjson.Members(payload) {
		if string(key) == "name" && rawjson.IsString(value) {
			dst = rawjson.AppendString(rawjson.AppendKey(dst, key), r.PayloadText(m, "name", rawjson.Text(value)))
		} else {
			dst = r.appendMember(dst, string(key), value, f, 0)
		}
	}
	return append(dst, '}')
}
