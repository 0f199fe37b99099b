package load

import (
	"bytes"
	"io"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// maxLookAhead is how far into a JSON object the key may lie that tells its format.
const maxLookAhead = 256 << 20

func startsObject(head []byte) bool {
	return bytes.HasPrefix(bytes.TrimLeft(head, " \t\r\n"), []byte("{"))
}

// formatByKeys reads a JSON object up to the first key that is among some format's Keys.
// It reports false if the text ends, or is malformed, before any such key.
func formatByKeys(text io.Reader) (Format, bool) {
	decoder := jsontext.NewDecoder(text, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	first, err := decoder.ReadToken()
	if err != nil || first.Kind() != '{' {
		return Format{}, false
	}
	for {
		key, found := nextKey(decoder)
		if !found {
			return Format{}, false
		}
		if decoder.PeekKind() == '{' {
			_, _ = decoder.ReadToken() // PeekKind has seen it.
			innerKey, _ := nextKey(decoder)
			format, found := formatWithKey(key + "." + innerKey)
			if found {
				return format, true
			}
		}
		format, found := formatWithKey(key)
		if found {
			return format, true
		}
		if !skipToNextMember(decoder) {
			return Format{}, false
		}
	}
}

// nextKey reports false, and reads nothing, at the end of an object.
func nextKey(decoder *jsontext.Decoder) (string, bool) {
	if decoder.PeekKind() != '"' {
		return "", false
	}
	key, err := decoder.ReadToken()
	if err != nil {
		return "", false
	}
	return key.String(), true
}

// skipToNextMember reads the rest of the outermost object's current member.
func skipToNextMember(decoder *jsontext.Decoder) bool {
	for {
		_, err := decoder.ReadToken()
		if err != nil {
			return false
		}
		if decoder.StackDepth() == 1 {
			return true
		}
	}
}

func formatWithKey(key string) (Format, bool) {
	index := slices.IndexFunc(formats, func(format Format) bool { return slices.Contains(format.Keys, key) })
	if index < 0 {
		return Format{}, false
	}
	return formats[index], true
}
