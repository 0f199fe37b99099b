package sourcemap

import (
	"bytes"
	"errors"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
)

// Parse reads a map's JSON, and keeps referring to data. Damage in the mappings is found by Lookup.
func Parse(data []byte) (*Map, error) {
	if len(data) > MaxSize {
		return nil, ErrTooLarge
	}
	data = withoutPreamble(data)
	if !bytes.HasPrefix(data, []byte("{")) {
		return nil, ErrNotMap
	}
	p := &parser{out: &Map{data: data}}
	// The decoder reads a bytes.Buffer in place.
	p.json = jsontext.NewDecoder(bytes.NewBuffer(data),
		jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	fields := p.readMap(0)
	if p.err != nil {
		return nil, p.err
	}
	if len(bytes.TrimSpace(data[p.json.InputOffset():])) > 0 {
		return nil, damagedf("more text follows its end")
	}
	p.out.File = fields.file
	p.out.DebugID = strings.ToLower(fields.debugID)
	return p.out, nil
}

// withoutPreamble takes off a byte order mark, and the line with which servers keep a map from running as a script.
func withoutPreamble(data []byte) []byte {
	if bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")) {
		// The decoder replaces what is invalid, and so cannot fail.
		data, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Bytes(data)
	}
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	if bytes.HasPrefix(data, []byte(")]}")) {
		data = data[max(0, bytes.IndexAny(data, "\r\n")):]
	}
	return bytes.TrimLeft(data, " \t\r\n")
}

// parser keeps its first error, after which its methods read nothing.
type parser struct {
	json *jsontext.Decoder
	out  *Map
	err  error
}

// mapFields are the members of one map's object, which may come in any order.
type mapFields struct {
	version                 string
	file, debugID, root     string
	mappings                span
	sources, content        []span
	ignored, oldIgnored     []int32
	firstName               int
	hasSources, hasSections bool
}

func (p *parser) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

func (p *parser) failJSON(err error) {
	switch {
	case err == nil:
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		p.fail(damagedf("it is cut off"))
	default:
		p.fail(damagedf("its JSON is invalid after byte %d", p.json.InputOffset()))
	}
}

func (p *parser) value() jsontext.Value {
	if p.err != nil {
		return nil
	}
	value, err := p.json.ReadValue()
	p.failJSON(err)
	return value
}

func (p *parser) bracket() {
	if p.err == nil {
		_, err := p.json.ReadToken()
		p.failJSON(err)
	}
}

// members calls read with each key of an object. It must consume the value.
func (p *parser) members(field string, read func(key string)) {
	if p.json.PeekKind() != '{' {
		p.value()
		p.fail(damagedf("%q is not an object", field))
	}
	p.bracket()
	for p.err == nil && p.json.PeekKind() != '}' {
		key := p.text(field)
		read(key)
	}
	p.bracket()
}

// elements calls read for each element of a list, and reports whether there was a list and not null.
func (p *parser) elements(field string, limit int, read func()) bool {
	if p.json.PeekKind() != '[' {
		if p.value().Kind() != 'n' {
			p.fail(damagedf("%q is not a list", field))
		}
		return false
	}
	p.bracket()
	for count := 0; p.err == nil && p.json.PeekKind() != ']'; count++ {
		if count >= limit {
			p.fail(errors.New("it has more entries in " + strconv.Quote(field) + " than a source map may have"))
		}
		read()
	}
	p.bracket()
	return true
}

// span reads a string or null.
func (p *parser) span(field string) span {
	value := p.value()
	switch value.Kind() {
	case '"':
		end := uint32(p.json.InputOffset())
		return span{end - uint32(len(value)), end}
	case 'n':
	default:
		p.fail(damagedf("%q holds something other than text", field))
	}
	return span{}
}

func (p *parser) text(field string) string {
	return p.span(field).textIn(p.out.data)
}

func (p *parser) index(field string) int32 {
	number, err := strconv.ParseFloat(string(p.value()), 64)
	if err != nil || number < 0 || number > math.MaxInt32 || number != math.Trunc(number) {
		p.fail(damagedf("%q holds something other than a count", field))
		return 0
	}
	return int32(number)
}

func (p *parser) indexes(field string) []int32 {
	var list []int32
	p.elements(field, maxSources, func() { list = append(list, p.index(field)) })
	return list
}

// readMap reads a map's object, and adds its parts and sources to the output.
func (p *parser) readMap(nesting int) *mapFields {
	fields := &mapFields{firstName: len(p.out.names)}
	p.members("map", func(key string) { p.readMember(fields, key, nesting) })
	hasMappings := fields.mappings != span{}
	switch {
	case p.err != nil:
	case nesting == 0 && !hasMappings && !fields.hasSections && !fields.hasSources:
		p.fail(ErrNotMap)
	case fields.version != "3" && fields.version != "3.0":
		p.fail(damagedf("its version is not 3"))
	case fields.hasSections && hasMappings:
		p.fail(damagedf(`it has both "sections" and "mappings"`))
	case fields.hasSections:
	case !hasMappings:
		p.fail(damagedf(`it has no "mappings"`))
	case !fields.hasSources:
		p.fail(damagedf(`it has no "sources"`))
	default:
		p.addPart(fields)
	}
	return fields
}

func (p *parser) readMember(fields *mapFields, key string, nesting int) {
	switch key {
	case "version":
		fields.version = string(p.value())
	case "file":
		fields.file = p.text(key)
	case "debugId", "debug_id":
		fields.debugID = p.text(key)
	case "sourceRoot":
		fields.root = p.text(key)
	case "mappings":
		fields.mappings = p.span(key)
	case "sources":
		room := maxSources - len(p.out.Sources) - len(fields.sources)
		fields.hasSources = p.elements(key, room, func() { fields.sources = append(fields.sources, p.span(key)) })
	case "sourcesContent":
		p.elements(key, maxSources-len(fields.content), func() { fields.content = append(fields.content, p.span(key)) })
	case "names":
		p.elements(key, maxNames-len(p.out.names), p.readName)
	case "ignoreList":
		fields.ignored = append([]int32{}, p.indexes(key)...)
	case "x_google_ignoreList":
		fields.oldIgnored = p.indexes(key)
	case "sections":
		fields.hasSections = p.elements(key, maxParts-len(p.out.parts), func() { p.readSection(nesting + 1) })
	default:
		p.value()
	}
}

func (p *parser) readName() {
	name := p.span("names")
	if name == (span{}) {
		p.fail(damagedf(`"names" holds something other than text`))
	}
	p.out.names = append(p.out.names, name)
}

func (p *parser) addPart(fields *mapFields) {
	// The root is copied for each source, so a long one would multiply the map's size.
	const maxRoot = 1024
	if len(fields.root) > maxRoot {
		p.fail(damagedf(`its "sourceRoot" is longer than %d bytes`, maxRoot))
		return
	}
	m := p.out
	added := part{
		mappings:    m.data[fields.mappings.start+1 : fields.mappings.end-1],
		firstSource: len(m.Sources),
		sources:     len(fields.sources),
		firstName:   fields.firstName,
		names:       len(m.names) - fields.firstName,
	}
	// Some writers escape the slash, which is one of the digits.
	if bytes.IndexByte(added.mappings, '\\') >= 0 {
		added.mappings = []byte(fields.mappings.textIn(m.data))
	}
	m.parts = append(m.parts, added)
	for i, url := range fields.sources {
		source := Source{URL: withRoot(fields.root, url.textIn(m.data))}
		if i < len(fields.content) {
			source.content = fields.content[i]
		}
		m.Sources = append(m.Sources, source)
	}
	ignored := fields.ignored
	if ignored == nil {
		ignored = fields.oldIgnored
	}
	for _, index := range ignored {
		if int(index) >= added.sources {
			p.fail(damagedf(`its "ignoreList" names source %d, and it has %d`, index, added.sources))
			return
		}
		m.Sources[added.firstSource+int(index)].Ignored = true
	}
}

func (p *parser) readSection(nesting int) {
	if nesting > maxNesting {
		p.fail(damagedf("its sections are nested more than %d deep", maxNesting))
		return
	}
	first := len(p.out.parts)
	offset := Position{Line: -1, Column: -1}
	hasMap := false
	p.members("sections", func(key string) {
		switch key {
		case "offset":
			offset = p.readOffset()
		case "map":
			hasMap = true
			p.readMap(nesting)
		default:
			p.value()
		}
	})
	if !hasMap || offset.Line < 0 || offset.Column < 0 {
		p.fail(damagedf("a section lacks its map, or the line or column of its offset"))
		return
	}
	for i := first; i < len(p.out.parts); i++ {
		p.moveBy(&p.out.parts[i].offset, offset)
	}
	if first > 0 && first < len(p.out.parts) {
		previous := &p.out.parts[first-1]
		order := p.out.parts[first].offset.Compare(previous.offset)
		// A section that comes before its own offset is known cannot be compared with those of the outer map.
		if nesting == 1 && (order < 0 || order == 0 && len(previous.mappings) > 0) {
			p.fail(damagedf("its sections overlap or are out of order"))
		}
	}
}

func (p *parser) readOffset() Position {
	offset := Position{Line: -1, Column: -1}
	p.members("offset", func(key string) {
		switch key {
		case "line":
			offset.Line = p.index(key)
		case "column":
			offset.Column = p.index(key)
		default:
			p.value()
		}
	})
	return offset
}

// moveBy adds a section's offset, whose column counts on the section's first line only.
func (p *parser) moveBy(at *Position, offset Position) {
	if at.Line == 0 {
		at.Column += offset.Column
	}
	at.Line += offset.Line
	if at.Line < 0 || at.Column < 0 {
		p.fail(damagedf("a section's offset is too large"))
	}
}
