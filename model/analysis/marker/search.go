package marker

import (
	"bytes"
	"context"
	"runtime"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"tokay/model"
	"tokay/model/internal/rawjson"
)

// term is one part of a search, in lower case.
type term struct {
	whole      []byte // as typed, for text with a colon of its own, such as a URL
	key        string // empty if there is no colon
	restricted []byte // what follows the colon
	excludes   bool
}

func parseSearch(search string) (terms []term) {
	for part := range strings.SplitSeq(strings.ToLower(search), ",") {
		if part = strings.TrimSpace(part); part == "" {
			continue
		}
		t := term{whole: []byte(part), restricted: []byte(part)}
		if key, text, _ := strings.Cut(part, ":"); text != "" && text[0] != ':' {
			t.key, t.excludes = strings.CutPrefix(key, "-")
			t.restricted = []byte(text)
		}
		terms = append(terms, t)
	}
	return terms
}

// Search returns the markers whose name, category, type or any field holds the text, in
// any case. Commas separate alternatives. "KEY:text" looks only in the field KEY or in
// "name", "cat" or "type", and "-KEY:text" leaves such markers out.
func (x *Index) Search(ctx context.Context, markers []Marker, search string) ([]Marker, error) {
	terms := parseSearch(search)
	if len(terms) == 0 {
		return markers, nil
	}
	const chunkSize = 1 << 14
	found := make([][]Marker, (len(markers)+chunkSize-1)/chunkSize)
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range found {
		group.Go(func() error {
			if ctx.Err() == nil {
				s := searcher{Index: x, terms: terms}
				found[i] = filter(markers[i*chunkSize:min(len(markers), (i+1)*chunkSize)], s.matches)
			}
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return slices.Concat(found...), nil
}

type searcher struct {
	*Index
	terms   []term
	scratch []byte
}

func (s *searcher) matches(m *Marker) bool {
	wanted, found := false, false
	for i := range s.terms {
		t := &s.terms[i]
		if t.excludes && s.holds(m, t) {
			return false
		}
		if !t.excludes && !found {
			wanted, found = true, s.holds(m, t)
		}
	}
	return found || !wanted
}

func (s *searcher) holds(m *Marker, t *term) bool {
	schema := s.schemaOf(m)
	if in(s, t, "name", m.Name) || in(s, t, "cat", s.profile.Categories[m.Category].Name) || in(s, t, "type", schema.Name) {
		return true
	}
	for _, payload := range s.payloads(m) {
		// Most payloads spell their text out, so one that lacks it anywhere need not be taken apart.
		if len(schema.indexKeys) == 0 && bytes.IndexByte(payload, '\\') < 0 && !bytes.Contains(lower(s, payload), t.restricted) {
			continue
		}
		for key, value := range rawjson.Members(payload) {
			if s.inField(m, t, schema, key, value) {
				return true
			}
		}
	}
	return false
}

func (s *searcher) inField(m *Marker, t *term, schema *schema, key, value []byte) bool {
	switch {
	case !slices.Contains(schema.indexKeys, string(key)):
		return !rawjson.IsNull(value) && in(s, t, string(key), rawjson.Unquote(value))
	case schema.Name == model.ScreenshotType:
		return false // every short word occurs in an encoded image
	}
	return in(s, t, string(key), s.stringAt(m.Thread, value))
}

func in[Text string | []byte](s *searcher, t *term, key string, text Text) bool {
	wanted := t.whole
	if t.key != "" && strings.EqualFold(t.key, key) {
		wanted = t.restricted
	}
	return len(text) >= len(wanted) && bytes.Contains(lower(s, text), wanted)
}

// lower returns text in lower case, valid until the next call.
func lower[Text string | []byte](s *searcher, text Text) []byte {
	s.scratch = append(s.scratch[:0], text...)
	lowered := s.scratch
	for i, b := range lowered {
		if b-'A' <= 'Z'-'A' {
			lowered[i] = b + 'a' - 'A'
		} else if b >= utf8.RuneSelf {
			return bytes.ToLower(lowered)
		}
	}
	return lowered
}
