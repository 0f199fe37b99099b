package marker

import (
	"bytes"
	"cmp"
	"context"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"tokay/internal/crash"
	"tokay/internal/searchterm"
	"tokay/model"
	"tokay/model/internal/rawjson"
)

// term is one part of a search.
type term struct {
	whole      pattern // as typed, for text with a colon of its own, such as a URL
	key        string  // empty if there is no colon
	restricted pattern // what follows the colon
	excludes   bool
	// word is a part of restricted that every match holds; see longestWord. An expression has none.
	word []byte
}

// pattern is text to look for, in lower case, together with the regular expression that it spells, if any.
type pattern struct {
	text       []byte
	expression *regexp.Regexp
}

func newPattern(typed string) pattern {
	return pattern{[]byte(strings.ToLower(typed)), searchterm.Expression(typed)}
}

func parseSearch(search string) []term {
	var terms []term
	for _, part := range searchterm.Split(search) {
		t := term{whole: newPattern(part)}
		t.restricted = t.whole
		key, text, _ := strings.Cut(part, ":")
		if t.whole.expression == nil && text != "" && text[0] != ':' {
			t.key, t.excludes = strings.CutPrefix(key, "-")
			t.restricted = newPattern(text)
		}
		if t.restricted.expression == nil {
			t.word = longestWord(t.restricted.text)
		}
		terms = append(terms, t)
	}
	return terms
}

// Search returns the markers that hold the text, in any case. It looks in their names, categories and types,
// in their fields both as stored and as shown, and in their labels for the table and the chart.
// Commas separate alternatives. "KEY:text" looks only in the field KEY or in "name", "cat" or "type",
// and "-KEY:text" leaves such markers out. Text between slashes is also a regular expression.
func (x *Index) Search(ctx context.Context, markers []Marker, search string) ([]Marker, error) {
	terms := parseSearch(search)
	if len(terms) == 0 {
		return markers, nil
	}
	const chunkSize = 1 << 14
	chunks := slices.Collect(slices.Chunk(markers, chunkSize))
	found := make([][]Marker, len(chunks))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, chunk := range chunks {
		group.Go(crash.Catching(func() error {
			if ctx.Err() == nil {
				found[i] = filter(chunk, x.newSearcher(terms).matches)
			}
			return ctx.Err()
		}))
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return slices.Concat(found...), nil
}

// searcher matches markers on one goroutine.
type searcher struct {
	*Index
	terms []term
	// supplied remembers, for each term, which schemas can supply its word.
	supplied []map[*schema]bool
	scratch  []byte
}

func (x *Index) newSearcher(terms []term) *searcher {
	s := &searcher{Index: x, terms: terms}
	for range terms {
		s.supplied = append(s.supplied, map[*schema]bool{})
	}
	return s
}

func (s *searcher) matches(m *Marker) bool {
	wanted := false
	found := false
	for i := range s.terms {
		switch {
		case !s.terms[i].excludes:
			wanted = true
			found = found || s.holds(m, i)
		case s.holds(m, i):
			return false
		}
	}
	return found || !wanted
}

// holds reports whether a marker holds the term with some index.
func (s *searcher) holds(m *Marker, index int) bool {
	t := &s.terms[index]
	schema := s.schemaOf(m)
	category := s.profile.Categories[m.Category].Name
	if in(s, t, "name", m.Name) || in(s, t, "cat", category) || in(s, t, "type", schema.Name) {
		return true
	}
	// Taking a payload apart and formatting it is slow, so it is done only if the word can occur at all.
	possible := s.schemaSupplies(schema, index) || s.payloadMayHold(m, schema, t.word) ||
		schema.added.repeatsName && (contains(s, m.Name, t.word) || contains(s, category, t.word))
	return possible && (s.inStored(m, t, schema) || s.inShown(m, t, schema))
}

func (s *searcher) schemaSupplies(schema *schema, index int) bool {
	supplies, ok := s.supplied[index][schema]
	if !ok {
		supplies = s.canSupply(&schema.added, string(s.terms[index].word))
		s.supplied[index][schema] = supplies
	}
	return supplies
}

// payloadMayHold reports false only if no key or value of a marker's payloads holds a word.
func (s *searcher) payloadMayHold(m *Marker, schema *schema, word []byte) bool {
	for _, payload := range s.payloads(m) {
		// Only this kind of escape can stand for a letter or a digit.
		hasEscapes := bytes.Contains(payload, []byte(`\u`))
		if hasEscapes || contains(s, payload, word) {
			return true
		}
		if len(schema.indexKeys) == 0 || schema.Name == model.ScreenshotType {
			continue
		}
		for key, value := range rawjson.Members(payload) {
			if slices.Contains(schema.indexKeys, string(key)) && contains(s, s.stringAt(m.Thread, value), word) {
				return true
			}
		}
	}
	return false
}

// inStored looks in the values of a marker's payloads as they were recorded.
func (s *searcher) inStored(m *Marker, t *term, schema *schema) bool {
	for _, payload := range s.payloads(m) {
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
		return false // Every short word occurs in an encoded image.
	}
	return in(s, t, string(key), s.stringAt(m.Thread, value))
}

// inShown looks in a marker's formatted fields and in its labels.
func (s *searcher) inShown(m *Marker, t *term, schema *schema) bool {
	details := s.payloadDetails(m)
	for _, d := range details {
		if in(s, t, d.Key, d.Value) {
			return true
		}
	}
	for _, place := range searchedPlaces {
		var label string
		if schema.labels[place] != nil {
			label = s.fill(m, schema.labels[place])
		} else {
			label = cmp.Or(s.gcLabel(m, place), labelFromDetails(details, place))
		}
		if matches(s, label, t.whole) {
			return true
		}
	}
	return false
}

// in reports whether the text that a marker has under some key holds a term.
func in[Text string | []byte](s *searcher, t *term, key string, text Text) bool {
	if t.key != "" && strings.EqualFold(t.key, key) {
		return matches(s, text, t.restricted)
	}
	return matches(s, text, t.whole)
}

func matches[Text string | []byte](s *searcher, text Text, wanted pattern) bool {
	if contains(s, text, wanted.text) {
		return true
	}
	return wanted.expression != nil && len(text) > 0 && wanted.expression.MatchString(string(text))
}

// contains reports whether text, in any case, holds wanted, which is in lower case.
func contains[Text string | []byte](s *searcher, text Text, wanted []byte) bool {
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
