package redact

import (
	"regexp"
	"strings"

	"tokay/model/internal/fixnote"
	"tokay/model/internal/rawjson"
)

// The parts of a profile outside its markers' payloads, raw or processed. Text in a member that is not
// listed here is free text, so a field that a later Firefox adds is safe until someone describes it.
var (
	// Unknown is a value of which nothing is known.
	Unknown = freeText

	// Process is a raw profile, or a wrapper around one.
	Process = &Field{members: members{
		"pages":        Pages,
		"counters":     Counter,
		"sources":      sources,
		"pausedRanges": pausedRange,
		"jsSources":    opaque,
		"format":       anyName,
		"fileType":     anyName,
	}}

	// Meta is the description of a recording.
	Meta = &Field{members: members{
		"product":       {edit: (*Redactor).product},
		"extensions":    extensions,
		"extra":         {where: inName, coversMembers: true, hides: (*Redactor).hidesSection},
		"configuration": {members: fields(anyName, "features threads")},
		"tokayImport":   {members: members{"warnings": {edit: (*Redactor).warning}}.with(anyName, "event counts")},
	}.with(anyName, `
		platform oscpu misc abi toolkit appBuildID updateChannel CPUName importedFrom
		sampleUnits categories markerSchema`)}

	// Library is an entry of "libs". Lib judges its names and paths.
	Library = &Field{members: fields(symbol, "breakpadId codeId arch pdbSignature pdbAge start end offset")}

	// Pages is the list of documents.
	Pages = &Field{hides: (*Redactor).hidesPage, members: members{
		"favicon": {omittedFor: aboutURLs | aboutExtensions | aboutText},
	}.with(uuid, "docshellId")}

	// Counter is a counter, or the list of them.
	Counter = &Field{members: fields(anyName, "name category description pid color graphType display")}

	// Thread is a thread without its tables, or the stub of one that holds a marker's stack.
	Thread = &Field{members: members{
		"eTLD+1":       wholeURL,
		"pausedRanges": pausedRange,
		"markers":      listedMarker,
		"samples":      {members: members{"frames": listedFrame}},
	}.with(anyName, "name processName processType pid tid").with(opaque, `
		tracedValues tracedValuesBuffer tracedObjectShapes jsTracerEvents jsTracerDictionary`)}

	// ListedSample is a sample of the first versions, which lists its frames and markers.
	ListedSample = &Field{members: members{"name": anyName, "marker": listedMarker, "extraInfo": {
		members: members{"marker": listedMarker},
	}}}

	// ListedFrame is a frame of a ListedSample, without its location.
	ListedFrame = listedFrame
)

var (
	pausedRange  = &Field{members: members{"reason": symbol}}
	listedMarker = &Field{where: inName, members: members{"name": anyName, "data": {isPayload: true, about: aboutText}}}
	listedFrame  = &Field{about: aboutText, members: fields(symbol, "lr implementation")}

	extensions = &Field{isTable: true, omittedFor: aboutExtensions, members: fields(anyName, "id name")}
	sources    = &Field{isTable: true, members: members{
		"filename":     scriptFile,
		"sourceMapURL": {edit: (*Redactor).SourceMapURL},
	}.with(symbol, "id uuid").with(opaque, "content sourceText")}
)

// fields returns members that all hold the same. Their keys are separated by blank space.
func fields(f *Field, keys string) members { return members{}.with(f, keys) }

// with adds members that all hold the same.
func (m members) with(f *Field, keys string) members {
	for key := range strings.FieldsSeq(keys) {
		m[key] = f
	}
	return m
}

// recordedOn is how samply adds the machine's name to that of the product, when it converts a perf recording.
var recordedOn = regexp.MustCompile(` on [^(]*[^( ]`)

func (r *Redactor) product(name string) string {
	if r.FreeText {
		name = recordedOn.ReplaceAllLiteralString(name, " on "+removedText)
	}
	return r.Name(name)
}

// hidesSection keeps only Tokay's own section of meta.extra. Other tools put whatever they like there.
func (r *Redactor) hidesSection(section []byte) bool {
	isSection := rawjson.Get(section, "entries") != nil
	return r.FreeText && isSection && rawjson.Text(rawjson.Get(section, "label")) != fixnote.Heading
}
