// Package searchterm reads the text of a search box: it cuts it into terms, and compiles those that are
// /regular expressions/. It uses only the standard library, and knows nothing of what is searched.
//
// A path such as /usr/lib/ also lies between slashes. So every term is looked for as plain text, and an
// expression only adds to what that finds.
package searchterm

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"strings"
)

// operators have a meaning in an expression. The dot is left out, since most paths have one.
const operators = `\^$*+?()[]{}|`

// keyPrefix matches the name of a field at the start of a term, as in "name:" or "-url:".
var keyPrefix = regexp.MustCompile(`^-?\w+:`)

// Split returns the terms of a search, without the spaces around them. Commas separate terms, except inside
// an expression, which may follow the name of a field. No term is empty.
func Split(search string) []string {
	var terms []string
	for search != "" {
		search = strings.TrimSpace(search)
		key := keyPrefix.FindString(search)
		protected := len(key) + expressionLength(search[len(key):])
		tail, rest, _ := strings.Cut(search[protected:], ",")
		term := strings.TrimSpace(search[:protected] + tail)
		if term != "" {
			terms = append(terms, term)
		}
		search = rest
	}
	return terms
}

// expressionLength returns the length of the expression that a text starts with, or 0. Text that has both a
// slash and a comma outside all brackets is a list of paths, as in "/src/a.c, /usr/lib/".
func expressionLength(text string) int {
	if !strings.HasPrefix(text, "/") {
		return 0
	}
	depth := 0
	hasSlash := false
	hasComma := false
	for at := 1; at < len(text) && (!hasSlash || !hasComma); at++ {
		switch text[at] {
		case '\\':
			at++
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth = max(0, depth-1)
		case ',':
			hasComma = hasComma || depth == 0
		case '/':
			rest := strings.TrimSpace(text[at+1:])
			if rest == "" || rest[0] == ',' && depth == 0 {
				return at + 1
			}
			hasSlash = hasSlash || depth == 0
		}
	}
	return 0
}

// Expression returns the expression that a term spells, which ignores case. It returns nil if the term is
// plain text, or an expression that does not compile.
func Expression(term string) *regexp.Regexp {
	expression, _ := compile(term) // Check reports the error.
	return expression
}

func compile(term string) (*regexp.Regexp, error) {
	if len(term) < len("/x/") || term[0] != '/' || term[len(term)-1] != '/' {
		return nil, nil
	}
	source := term[1 : len(term)-1]
	isPath := strings.Contains(source, "/") && !strings.ContainsAny(source, operators)
	if isPath {
		return nil, nil
	}
	// The source is parsed by itself first, so that an error quotes only what the user typed.
	_, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		return nil, err
	}
	return regexp.Compile("(?i)" + source)
}

// BadExpression is the error for a term between slashes that does not compile.
type BadExpression struct {
	// Term is the whole term, with the name of its field if it has one.
	Term   string
	reason string
}

func (e *BadExpression) Error() string {
	return fmt.Sprintf("%s is not a valid regular expression: %s", e.Term, e.reason)
}

// Check returns the first bad expression in a search, or nil. Such a term may be a path, as /c++/ is,
// so the user should be told of it only if it finds nothing as plain text.
func Check(search string) *BadExpression {
	for _, term := range Split(search) {
		_, err := compile(term[len(keyPrefix.FindString(term)):])
		var cause *syntax.Error
		if errors.As(err, &cause) {
			return &BadExpression{Term: term, reason: fmt.Sprintf("%s in “%s”", cause.Code, cause.Expr)}
		}
	}
	return nil
}
