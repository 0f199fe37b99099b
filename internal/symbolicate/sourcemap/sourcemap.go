// Package sourcemap reads source maps as ECMA-426 defines them (https://tc39.es/ecma426/), with the
// proposal for debug IDs.
//
// It works on bytes alone, and opens no file and no connection. Parse only notes where each part of a
// map lies. Lookup then makes one pass over the mappings for any number of positions, and a name or a
// source's text is decoded when it is asked for.
package sourcemap

import (
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// The limits on a map. The maps of the largest web apps have about 100 MB and 50,000 sources.
const (
	// MaxSize is the most bytes that a map may have. JavaScript's own tools end at the same size.
	MaxSize    = 512 << 20
	maxSources = 1_000_000
	maxNames   = 10_000_000
	maxParts   = 1_000_000
	maxNesting = 8
)

// The errors that callers tell apart. Any other error of this package describes damage.
var (
	ErrTooLarge = fmt.Errorf("it is larger than %d MB, the limit for a source map", MaxSize>>20)
	ErrNotMap   = errors.New("it is not a source map")
)

func damagedf(format string, args ...any) error {
	return fmt.Errorf("the source map is damaged: "+format, args...)
}

// Map is a plain map or an index map. It refers to the bytes that it was parsed from, and never changes.
type Map struct {
	// File is the name of the generated script, if the map gives it.
	File string
	// DebugID is in lower case, or empty.
	DebugID string
	// Sources holds those of all sections.
	Sources []Source

	data  []byte
	parts []part
	names []span
}

// Source is one original file.
type Source struct {
	// URL has the sourceRoot before it, and is relative to the map unless it is absolute. It may be empty.
	URL string
	// Ignored is set if the map's ignoreList calls the file someone else's code.
	Ignored bool

	content span
}

// part is a plain map: the whole Map, or one section of an index map.
type part struct {
	offset   Position
	mappings []byte
	// The part's indexes of sources and names count from these places in the Map's lists.
	firstSource, firstName int
	sources, names         int
}

// span is the place of a JSON string, with its quotes. The zero value stands for null.
type span struct{ start, end uint32 }

func (s span) textIn(data []byte) string {
	if s == (span{}) {
		return ""
	}
	// The only possible error is invalid UTF-8, which has been replaced.
	text, _ := jsontext.AppendUnquote(make([]byte, 0, s.end-s.start), data[s.start:s.end])
	return string(text)
}

// Content returns the text of a source, or "" if the map does not carry it.
func (m *Map) Content(source int) string {
	return m.Sources[source].content.textIn(m.data)
}

// Name returns a segment's entry in "names", or "". It names the token there, which need not be a function.
func (m *Map) Name(segment Segment) string {
	if !segment.Mapped || segment.name < 0 {
		return ""
	}
	return m.names[segment.name].textIn(m.data)
}

// withRoot puts a sourceRoot before a source, unless that is absolute.
func withRoot(root, source string) string {
	if root == "" || source == "" || HasScheme(source) {
		return source
	}
	return strings.TrimSuffix(root, "/") + "/" + strings.TrimPrefix(source, "/")
}
