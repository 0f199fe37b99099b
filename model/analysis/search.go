package analysis

import (
	"bytes"
	"regexp"
	"slices"
	"unicode"
	"unicode/utf8"

	"tokay/internal/searchterm"
)

// searchTerm is one part of a search for functions.
type searchTerm struct {
	text       []byte         // in lower case
	expression *regexp.Regexp // nil for plain text
}

func searchTerms(search string) []searchTerm {
	var terms []searchTerm
	for _, term := range searchterm.Split(search) {
		terms = append(terms, searchTerm{appendLower(nil, term), searchterm.Expression(term)})
	}
	return terms
}

// matches reports whether a function's name, file or library holds the term. It reuses a scratch buffer.
func (t *searchTerm) matches(fn *Function, scratch *[]byte) bool {
	for _, field := range [...]string{fn.Name, fn.File, fn.Library} {
		*scratch = appendLower((*scratch)[:0], field)
		if bytes.Contains(*scratch, t.text) {
			return true
		}
		if t.expression != nil && field != "" && t.expression.MatchString(field) {
			return true
		}
	}
	if t.matchesDisplayName(fn, scratch) {
		return true
	}
	if t.expression == nil {
		return false
	}
	// An expression that ends in $ should not have to spell out the parameters.
	short := fn.ShortName()
	return short != fn.Name && t.expression.MatchString(short)
}

// matchesDisplayName finds what the user reads on screen, such as "vector::push_back", which the full name lacks.
func (t *searchTerm) matchesDisplayName(fn *Function, scratch *[]byte) bool {
	// A single word of the short name is in the full name too.
	isOneWord := t.expression == nil && !bytes.ContainsAny(t.text, ":.<>)} ")
	if isOneWord || !fn.hasSignature() {
		return false
	}
	// Shortening is slow, and only leaves out letters.
	*scratch = appendLower((*scratch)[:0], fn.Name)
	if t.expression == nil && !holdsInOrder(*scratch, t.text) {
		return false
	}
	name := fn.DisplayName()
	*scratch = appendLower((*scratch)[:0], name)
	return bytes.Contains(*scratch, t.text) || t.expression != nil && t.expression.MatchString(name)
}

// functionsMatching marks the functions that hold a term. It reads only the selection's.
func (s *shape) functionsMatching(term searchTerm) []bool {
	is := make([]bool, s.functions.Len())
	for _, id := range s.rows.chains.funcs {
		is[id] = true
	}
	inParallel(len(is), func(lo, hi int) {
		var scratch []byte
		for id := lo; id < hi; id++ {
			fn := s.functions.all[id]
			if is[id] || fn.Folded || fn.collapsed || fn.otherCode {
				is[id] = term.matches(fn, &scratch)
			}
		}
	})
	return is
}

// appendLower is strings.ToLower without a new string for each of half a million names.
func appendLower(lower []byte, text string) []byte {
	for _, r := range text {
		switch {
		case r >= utf8.RuneSelf:
			lower = utf8.AppendRune(lower, unicode.ToLower(r))
		case 'A' <= r && r <= 'Z':
			lower = append(lower, byte(r-'A'+'a'))
		default:
			lower = append(lower, byte(r))
		}
	}
	return lower
}

// Matcher returns a test of whether a function holds any term of a search, for highlighting.
func Matcher(search string) func(*Function) bool {
	terms := searchTerms(search)
	return func(fn *Function) bool {
		var scratch []byte
		return slices.ContainsFunc(terms, func(term searchTerm) bool { return term.matches(fn, &scratch) })
	}
}
