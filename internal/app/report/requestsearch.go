package report

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tokay/internal/searchterm"
)

// RequestColumn is a column of the list of requests.
type RequestColumn struct {
	// Key names the column in a search, and on the command line.
	Key string
	// Compare puts rows in ascending order.
	Compare func(a, b *RequestRow) int
	// searched returns the text that a search looks in. It is nil for a column of figures.
	searched func(*RequestRow) string
}

// RequestColumns are the columns that requests can be sorted by.
var RequestColumns = []RequestColumn{
	{Key: "start", Compare: func(a, b *RequestRow) int { return cmp.Compare(a.Start, b.Start) }},
	{Key: "duration", Compare: func(a, b *RequestRow) int { return cmp.Compare(a.Duration(), b.Duration()) }},
	{Key: "size", Compare: func(a, b *RequestRow) int { return cmp.Compare(a.Bytes, b.Bytes) }},
	textColumn("url", func(r *RequestRow) string { return r.URL }),
	textColumn("method", func(r *RequestRow) string { return r.Method }),
	{
		Key:      "status",
		Compare:  func(a, b *RequestRow) int { return cmp.Compare(a.Status, b.Status) },
		searched: searchedStatus,
	},
	{
		Key:      "type",
		Compare:  func(a, b *RequestRow) int { return cmp.Compare(a.Type, b.Type) },
		searched: func(r *RequestRow) string { return r.Type + " " + r.ContentType },
	},
	{
		Key:      "priority",
		Compare:  func(a, b *RequestRow) int { return cmp.Compare(a.Priority, b.Priority) },
		searched: func(r *RequestRow) string { return r.PriorityWord },
	},
	textColumn("cache", func(r *RequestRow) string { return r.CacheWord }),
}

func textColumn(key string, text func(*RequestRow) string) RequestColumn {
	compare := func(a, b *RequestRow) int { return cmp.Compare(text(a), text(b)) }
	return RequestColumn{Key: key, Compare: compare, searched: text}
}

// RequestColumnOf returns the column with a key, or the zero column if there is none.
func RequestColumnOf(key string) RequestColumn {
	for _, column := range RequestColumns {
		if column.Key == key {
			return column
		}
	}
	return RequestColumn{}
}

// searchedStatus also holds what the status column has no room for.
func searchedStatus(r *RequestRow) string {
	text := r.Status + " " + string(r.Outcome) + " " + r.Error
	if r.HTTPStatus != 0 {
		text += " " + strconv.Itoa(r.HTTPStatus)
	}
	return text
}

// requestTerm is one part of a search.
type requestTerm struct {
	text       string         // in lower case
	expression *regexp.Regexp // nil for plain text
	columns    []RequestColumn
	excludes   bool
}

func parseRequestSearch(search string) []requestTerm {
	var terms []requestTerm
	for _, part := range searchterm.Split(search) {
		term := requestTerm{text: part, columns: RequestColumns}
		key, text, hasKey := strings.Cut(term.text, ":")
		key, excludes := strings.CutPrefix(key, "-")
		column := RequestColumnOf(strings.ToLower(key))
		// A colon after any other word is part of the text, as in a URL.
		if hasKey && column.searched != nil {
			term = requestTerm{text: strings.TrimSpace(text), columns: []RequestColumn{column}, excludes: excludes}
		}
		term.expression = searchterm.Expression(term.text)
		term.text = strings.ToLower(term.text)
		if term.text != "" {
			terms = append(terms, term)
		}
	}
	return terms
}

func (t *requestTerm) isIn(text string) bool {
	return strings.Contains(strings.ToLower(text), t.text) || t.expression != nil && t.expression.MatchString(text)
}

func (r RequestRow) matches(terms []requestTerm) bool {
	wanted := false
	found := false
	for _, term := range terms {
		holds := slices.ContainsFunc(term.columns, func(column RequestColumn) bool {
			return column.searched != nil && term.isIn(column.searched(&r))
		})
		if term.excludes && holds {
			return false
		}
		if !term.excludes {
			wanted = true
			found = found || holds
		}
	}
	return found || !wanted
}
