// Package redact decides what an export leaves out before a profile is shared.
//
// It judges text in two steps. The place of a value says what the value is: the tables in parts.go and
// payloads.go describe every field that Tokay knows, a marker's schema describes the rest of its fields, and
// any other text is free text. What that step keeps is then searched for URLs, paths and names (find.go).
// Where the search cannot tell how far one reaches, it takes too much rather than too little.
//
// The package reads a profile and never changes it. It removes at least what the Firefox Profiler
// removes in src/profile-logic/sanitize.ts.
package redact

import (
	"strconv"
	"strings"
	"sync"

	"tokay/model"
)

// Options say what to remove.
type Options struct {
	URLs        bool // with host names, IP addresses and e-mail addresses
	Paths       bool // file: URLs too
	Screenshots bool
	Preferences bool // their values, and those of telemetry
	Extensions  bool // the names, IDs and URLs of add-ons
	Private     bool // all that private windows did
	FreeText    bool // text in which nothing tells what is personal
}

// A topic is a set of things that text may reveal. Each has an option that removes it.
type topic uint8

const (
	aboutURLs topic = 1 << iota
	aboutPaths
	aboutScreenshots
	aboutPreferences
	aboutExtensions
	aboutPrivate
	aboutText

	aboutAnything = ^topic(0)
)

func (o Options) topics() topic {
	var topics topic
	for t, isOn := range map[topic]bool{
		aboutURLs: o.URLs, aboutPaths: o.Paths, aboutScreenshots: o.Screenshots, aboutPreferences: o.Preferences,
		aboutExtensions: o.Extensions, aboutPrivate: o.Private, aboutText: o.FreeText,
	} {
		if isOn {
			topics |= t
		}
	}
	return topics
}

// What stands in for the text that was removed.
const (
	removedURL     = "<URL>"
	removedPath    = "<path>"
	removedAddress = "<address>"
	removedValue   = "<value>"
	removedAddOn   = "<add-on>"
	removedText    = "<text>"
)

// Redactor rewrites the text of one profile. It is safe for concurrent use.
type Redactor struct {
	Options
	removed topic

	// What the profile says about itself. Each is filled in only if an option needs it.
	payloads     map[string]*Field // by the payload's type
	hosts        hostSet           // those that are removed wherever they stand
	addOns       addOns
	private      privateBrowsing
	labelWords   map[string]bool   // nil if the labels are not Gecko's
	sampleLabels *strings.Replacer // nil if no thread is named by labels
	sourceLibs   map[string]string // the path of each library that is a source file, by its name

	mu    sync.Mutex
	files map[string]string // the stand-in of each file that was removed
}

// New returns a Redactor for a profile. With nothing to remove, it changes no text.
func New(p *model.Profile, opts Options) *Redactor {
	r := &Redactor{Options: opts, removed: opts.topics(), files: map[string]string{}}
	if !r.ChangesText() {
		return r
	}
	r.payloads = describePayloads(p.Schemas)
	r.addOns = addOnsOf(p)
	r.labelWords = labelWordsOf(p)
	r.sourceLibs = sourceLibsOf(p)
	if opts.FreeText {
		r.sampleLabels = sampleLabelsOf(p)
	}
	if opts.Private {
		r.private = privateBrowsingOf(p)
		r.hosts = r.private.hosts
	}
	if opts.URLs {
		r.hosts = hostsOf(p)
	}
	return r
}

// ChangesText reports whether anything is to be removed from text.
func (r *Redactor) ChangesText() bool { return r.removed&^aboutScreenshots != 0 }

// Text returns text of unknown meaning without the URLs, paths and names that can be found in it.
func (r *Redactor) Text(text string) string { return r.search(text, inText) }

// Name is Text for a name that a program gave to something, such as a thread.
func (r *Redactor) Name(name string) string { return r.search(name, inName) }

// Identifier is Name for an ID or a constant. Anything else in its place is free text.
func (r *Redactor) Identifier(text string) string { return r.text(symbol, text) }

// FuncName is Text for the name of a function.
func (r *Redactor) FuncName(name string) string { return r.search(name, inCode) }

// Func returns the name of a function of any kind.
func (r *Redactor) Func(kind model.FuncKind, name string) string {
	const topLevel = "(root scope) "
	if !r.ChangesText() {
		return name
	}
	if script, ok := strings.CutPrefix(name, topLevel); ok {
		return topLevel + r.File(script)
	}
	if r.FreeText && dataInName.MatchString(name) {
		return dataInName.FindString(name) + removedText
	}
	if kind == model.Label {
		return r.label(name)
	}
	return r.FuncName(name)
}

// File returns the name of a script or a source file. Those that are removed are
// numbered, so that functions in different files stay apart.
func (r *Redactor) File(name string) string {
	if !r.ChangesText() || !r.removesFile(name) {
		return name
	}
	standIn := removedPath
	if hasScheme(name) && !fileURL.MatchString(name) {
		standIn = removedURL
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.files[name] == "" {
		r.files[name] = strings.TrimSuffix(standIn, ">") + " " + strconv.Itoa(len(r.files)+1) + ">"
	}
	return r.files[name]
}

func (r *Redactor) removesFile(name string) bool {
	const builtIn = "self-hosted" // the script of JavaScript's built-in functions
	switch {
	case name == "" || name == builtIn:
		return false
	case r.Name(name) != name:
		return true
	case hasScheme(name):
		return false
	case strings.ContainsAny(name, `./\`):
		return r.Paths
	}
	// A page can call a script whatever it likes.
	return r.FreeText && !strings.HasPrefix(name, "<")
}

// SourceMapURL returns the address of a script's source map, or nothing if it is removed.
// The address may be relative to the script, and a data: URL holds the script's whole source.
func (r *Redactor) SourceMapURL(url string) string {
	if !r.ChangesText() {
		return url
	}
	mayBeRemoved := r.URLs || r.Extensions || r.private.wasUsed || endlessURL.MatchString(url)
	if mayBeRemoved || r.removesFile(url) {
		return ""
	}
	return url
}

// Lib returns a library without its folders, if they are to be removed. One with no ID is known by its path,
// so that gets a stand-in of its own.
func (r *Redactor) Lib(lib model.Lib) model.Lib {
	if !r.ChangesText() {
		return lib
	}
	lib.Name = r.LibName(lib.Name)
	lib.DebugName = r.LibName(lib.DebugName)
	if r.removesFolders(lib.DebugPath) {
		lib.DebugPath = lib.DebugName
	}
	if r.removesFolders(lib.Path) && lib.ID == "" {
		lib.Path = r.File(lib.Path)
	} else if r.removesFolders(lib.Path) {
		lib.Path = lib.Name
	}
	lib.ID = r.Identifier(lib.ID)
	lib.CodeID = r.Identifier(lib.CodeID)
	lib.Arch = r.Identifier(lib.Arch)
	return lib
}

func (r *Redactor) removesFolders(path string) bool {
	return path != "" && (r.Paths || r.FuncName(path) != path)
}

// LibName returns the name of a library. Some profilers put its whole path there.
func (r *Redactor) LibName(name string) string {
	source, isSource := r.sourceLibs[name]
	if isSource && r.Paths {
		return r.File(source)
	}
	if !r.removesFolders(name) {
		return name
	}
	if !absolutePath.MatchString(name) {
		name = r.FuncName(name)
	}
	return r.FuncName(name[strings.LastIndexAny(name, `/\`)+1:])
}
