// Package redact takes URLs, file paths and screenshots out of what an export writes.
// Where it cannot tell how far one reaches, it takes too much rather than too little.
package redact

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"sync"

	"tokay/model"
	"tokay/model/internal/rawjson"
)

// Options say what to remove.
type Options struct {
	URLs        bool // with the hosts that they name, wherever those stand alone
	Paths       bool // file: URLs too
	Screenshots bool
}

// What stands in for the text that was removed.
const (
	removedURL  = "<URL>"
	removedPath = "<path>"
)

// Redactor rewrites the text of one profile. It is safe for concurrent use.
type Redactor struct {
	Options
	hosts  map[string]bool
	fields map[field]*model.MarkerField

	mu    sync.Mutex
	files map[string]string
}

type field struct{ payloadType, key string }

// New returns a Redactor for a profile. With nothing to remove, it changes no text.
func New(p *model.Profile, opts Options) *Redactor {
	r := &Redactor{Options: opts, fields: map[field]*model.MarkerField{}, files: map[string]string{}}
	for _, schema := range p.Schemas {
		for i := range schema.Fields {
			r.fields[field{schema.Name, schema.Fields[i].Key}] = &schema.Fields[i]
		}
	}
	if opts.URLs {
		r.hosts = hostsOf(p)
	}
	return r
}

// ChangesText reports whether anything is to be removed from text.
func (r *Redactor) ChangesText() bool { return r.URLs || r.Paths }

// Text returns free text without the URLs and paths in it.
func (r *Redactor) Text(text string) string { return r.replace(text, isRelativePath) }

// FuncName is Text for the name of a function. Those of scripts hold slashes that are
// no paths, as in "outer/inner/<".
func (r *Redactor) FuncName(name string) string { return r.replace(name, isSourcePath) }

// Func is Text for a label and FuncName for any other kind of function.
func (r *Redactor) Func(kind model.FuncKind, name string) string {
	const topLevel = "(root scope) "
	if script, ok := strings.CutPrefix(name, topLevel); ok {
		return topLevel + r.File(script)
	}
	if kind == model.Label {
		return r.Text(name)
	}
	return r.FuncName(name)
}

// File returns the name of a script or a source file. Those that are removed are
// numbered, so that functions in different files stay apart.
func (r *Redactor) File(name string) string {
	if !r.ChangesText() {
		return name
	}
	standIn := removedPath
	if hasScheme(name) && !strings.HasPrefix(name, "file:") {
		standIn = removedURL
	}
	removed := r.Text(name) != name || standIn == removedPath && r.Paths && strings.ContainsAny(name, `./\`)
	if !removed {
		return name
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.files[name] == "" {
		r.files[name] = strings.TrimSuffix(standIn, ">") + " " + strconv.Itoa(len(r.files)+1) + ">"
	}
	return r.files[name]
}

// Lib returns a library without its folders. One with no ID is known by its path,
// so that gets a stand-in of its own.
func (r *Redactor) Lib(lib model.Lib) model.Lib {
	if !r.Paths && r.Text(lib.Path) == lib.Path {
		return lib
	}
	lib.Name, lib.DebugName, lib.DebugPath = baseName(lib.Name), baseName(lib.DebugName), baseName(lib.DebugPath)
	if lib.ID == "" {
		lib.Path = r.File(lib.Path)
	} else {
		lib.Path = baseName(lib.Path)
	}
	return lib
}

func baseName(path string) string { return path[strings.LastIndexAny(path, `/\`)+1:] }

// Field returns the text of a payload's field. All of it goes if the schema or the key
// says that it is a URL or a path, whatever it looks like.
func (r *Redactor) Field(payloadType, key, text string) string {
	// A screenshot has the form of a URL, but is removed by dropping its marker.
	if text == "" || !r.ChangesText() || payloadType == model.ScreenshotType && strings.HasPrefix(text, "data:image/") {
		return text
	}
	var format string
	var private []string
	if described := r.fields[field{payloadType, key}]; described != nil {
		format, private = described.Format, described.Private
	}
	switch {
	case r.URLs && (format == "url" || format == "sanitized-string" || slices.Contains(private, "url") ||
		endsInAny(key, "url", "uri", "host", "hostname", "origin", "eTLD+1")):
		return removedURL
	case r.Paths && (format == "file-path" || format == "sanitized-string" ||
		endsInAny(key, "path", "filename", "directory") && !strings.Contains(text, "://")):
		return removedPath
	}
	return r.Text(text)
}

func endsInAny(key string, endings ...string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool {
		return len(key) >= len(ending) && strings.EqualFold(key[len(key)-len(ending):], ending)
	})
}

// AppendJSON appends a value with every string in it redacted, keys too, at any depth.
// payloadType selects the schema if the value is a marker's payload.
func (r *Redactor) AppendJSON(dst, value []byte, payloadType string) []byte {
	var key string
	for r.ChangesText() {
		start := bytes.IndexByte(value, '"')
		if start < 0 {
			break
		}
		end := rawjson.StringEnd(value, start)
		text := rawjson.Text(value[start:end])
		var redacted string
		if rawjson.IsKey(value[end:]) {
			key, redacted = text, r.Text(text)
		} else {
			redacted = r.Field(payloadType, key, text)
		}
		if redacted == text {
			dst = append(dst, value[:end]...)
		} else {
			dst = rawjson.AppendString(append(dst, value[:start]...), redacted)
		}
		value = value[end:]
	}
	return append(dst, value...)
}
