package redact

import (
	"bytes"
	"regexp"
	"strings"

	"tokay/model/internal/rawjson"
)

// A Field says what one place in a profile holds. The elements of an array share its Field.
type Field struct {
	// about is what the text can reveal. If one of these topics is removed, all the text is.
	about topic
	// where is how the text is searched if it stays.
	where textKind
	// shape matches the part of the text that a program chose. The rest is free text.
	shape *regexp.Regexp
	// edit, if set, takes the place of about, where and shape.
	edit func(r *Redactor, text string) string
	// coversNumbers is set if a number or a boolean is removed as text is.
	coversNumbers bool
	// omittedFor are the topics for which the member is left out altogether.
	omittedFor topic

	// members describes the known members of an object.
	members members
	// coversMembers is set if the other members of an object hold what the field does. Otherwise only
	// their keys say what they are.
	coversMembers bool
	// isTable is set if members also describes the columns of an object that has a "schema" and "data".
	isTable bool
	// isPayload is set if the object's "type" says what its members are.
	isPayload bool
	// hides reports whether an element of an array is left out.
	hides func(r *Redactor, element []byte) bool
}

type members map[string]*Field

// deepest is how far values are followed. Profiles nest far less, and each level reads its text again.
const deepest = 32

var (
	// identifier is a name from a program's source, as opposed to something that a person wrote.
	identifier = regexp.MustCompile(`^[\w$#~<>:.+-]*$`)
	plainKey   = regexp.MustCompile(`^[\w$-]*$`)

	urlKeyEndings  = []string{"url", "uri", "href", "src", "host", "hostname", "domain", "origin", "referrer", "etld+1"}
	pathKeyEndings = []string{"path", "filename", "directory", "folder"}
)

// The fields that many places share.
var (
	freeText   = &Field{about: aboutText}
	anyName    = &Field{where: inName, coversMembers: true}
	symbol     = &Field{where: inCode, shape: identifier, coversMembers: true}
	wholeURL   = &Field{about: aboutURLs, coversMembers: true}
	scriptFile = &Field{edit: (*Redactor).File}
	// pathOrURL is a field whose key says "path" or "filename". It may hold a script's URL instead.
	pathOrURL = &Field{edit: func(r *Redactor, text string) string {
		if r.Paths && !strings.Contains(text, "://") {
			return removedPath
		}
		return r.Text(text)
	}}
	// opaque is encoded data or a script's source, which cannot be searched.
	opaque = &Field{omittedFor: aboutAnything}
)

// shaped returns a field whose text a program chose, as far as the pattern matches.
func shaped(pattern string) *Field {
	return &Field{where: inCode, shape: regexp.MustCompile(pattern)}
}

// member returns what a member of an object holds, and whether that is more than a guess from its key.
func (f *Field) member(key string) (field *Field, isKnown bool) {
	if known, ok := f.members[key]; ok {
		return known, true
	}
	if f.coversMembers {
		return f, true
	}
	return fieldOfKey(key), false
}

// fieldOfKey returns what a field holds of which only the key is known.
func fieldOfKey(key string) *Field {
	switch {
	case endsInAny(key, urlKeyEndings):
		return wholeURL
	case endsInAny(key, pathKeyEndings):
		return pathOrURL
	}
	return freeText
}

func endsInAny(key string, endings []string) bool {
	for _, ending := range endings {
		if len(key) >= len(ending) && strings.EqualFold(key[len(key)-len(ending):], ending) {
			return true
		}
	}
	return false
}

// standIn returns what replaces text that is removed for these topics.
func (t topic) standIn() string {
	switch {
	case t&aboutURLs != 0:
		return removedURL
	case t&aboutPaths != 0:
		return removedPath
	case t&aboutPreferences != 0:
		return removedValue
	case t&aboutExtensions != 0:
		return removedAddOn
	}
	return removedText
}

// text returns what is left of a field's text.
func (r *Redactor) text(f *Field, text string) string {
	switch {
	case text == "" || !r.ChangesText():
		return text
	case f.edit != nil:
		return f.edit(r, text)
	case f.about&r.removed != 0:
		return (f.about & r.removed).standIn()
	case r.FreeText && f.members != nil && f.where == inText:
		return removedText // where an object was expected
	}
	return r.keepShape(f.shape, r.search(text, f.where))
}

// keepShape removes the free text before and after the part that a shape matches.
func (r *Redactor) keepShape(shape *regexp.Regexp, text string) string {
	if shape == nil || !r.FreeText {
		return text
	}
	bounds := shape.FindStringIndex(text)
	if bounds == nil {
		return removedText
	}
	kept := text[bounds[0]:bounds[1]]
	if bounds[0] > 0 {
		kept = removedText + " " + kept
	}
	if bounds[1] < len(text) {
		kept += " " + removedText
	}
	return kept
}

// AppendValue appends the JSON of a field without what is to be removed from it, at any depth.
func (r *Redactor) AppendValue(dst, value []byte, f *Field) []byte {
	if r.removed == 0 || len(value) == 0 {
		return append(dst, value...)
	}
	return r.appendValue(dst, value, f, 0)
}

// AppendMember appends a member to the object that dst has open, unless the member is left out.
func (r *Redactor) AppendMember(dst []byte, key string, value []byte, object *Field) []byte {
	if r.removed == 0 || len(value) == 0 {
		return append(rawjson.AppendKey(dst, key), value...)
	}
	return r.appendMember(dst, key, value, object, 0)
}

func (r *Redactor) appendValue(dst, value []byte, f *Field, depth int) []byte {
	switch {
	case depth > deepest || f.omittedFor&r.removed != 0:
		return append(dst, "null"...)
	case rawjson.IsString(value):
		text := rawjson.Text(value)
		left := r.text(f, text)
		if left == text {
			return append(dst, value...)
		}
		return rawjson.AppendString(dst, left)
	case f.coversNumbers && f.about&r.removed != 0 && !rawjson.IsNull(value):
		return rawjson.AppendString(dst, (f.about & r.removed).standIn())
	case bytes.IndexByte(value, '"') < 0:
		return append(dst, value...)
	case value[0] == '[':
		return r.appendArray(dst, value, f, depth+1)
	}
	return r.appendObject(dst, value, f, depth+1)
}

func (r *Redactor) appendArray(dst, array []byte, f *Field, depth int) []byte {
	dst = append(dst, '[')
	for element := range rawjson.Elements(array) {
		if f.hides == nil || !f.hides(r, element) {
			dst = r.appendValue(rawjson.Separate(dst), element, f, depth)
		}
	}
	return append(dst, ']')
}

func (r *Redactor) appendObject(dst, object []byte, f *Field, depth int) []byte {
	if f.isPayload && r.ChangesText() {
		f = r.payloadField(rawjson.Text(rawjson.Get(object, "type")))
	}
	var columns map[int]*Field
	if f.isTable {
		columns = f.columns(rawjson.Get(object, "schema"))
	}
	dst = append(dst, '{')
	for key, value := range rawjson.Members(object) {
		if f.isTable && string(key) == "data" && value[0] == '[' {
			dst = r.appendRows(rawjson.AppendKey(dst, key), value, columns, depth)
		} else {
			dst = r.appendMember(dst, string(key), value, f, depth)
		}
	}
	return append(dst, '}')
}

func (r *Redactor) appendMember(dst []byte, key string, value []byte, object *Field, depth int) []byte {
	f, isKnown := object.member(key)
	// An unknown object may be a map, whose keys are data too.
	hasTextForKey := r.FreeText && !isKnown && !plainKey.MatchString(key)
	if hasTextForKey || f.omittedFor&r.removed != 0 {
		return dst
	}
	if object.members[key] == nil {
		key = r.Name(key)
	}
	return r.appendValue(rawjson.AppendKey(dst, key), value, f, depth)
}

// columns returns the fields of a table, by their positions in its rows.
func (f *Field) columns(schema []byte) map[int]*Field {
	columns := map[int]*Field{}
	for key, value := range rawjson.Members(schema) {
		if position, ok := rawjson.Number(value); ok {
			columns[int(position)], _ = f.member(string(key))
		}
	}
	return columns
}

func (r *Redactor) appendRows(dst, rows []byte, columns map[int]*Field, depth int) []byte {
	dst = append(dst, '[')
	for row := range rawjson.Elements(rows) {
		dst = append(rawjson.Separate(dst), '[')
		position := 0
		for cell := range rawjson.Elements(row) {
			column, ok := columns[position]
			if !ok {
				column = freeText
			}
			dst = r.appendValue(rawjson.Separate(dst), cell, column, depth)
			position++
		}
		dst = append(dst, ']')
	}
	return append(dst, ']')
}
