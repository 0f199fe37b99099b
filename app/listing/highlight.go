package listing

import (
	"context"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
)

// Kind says which colour a span of source gets.
type Kind uint8

// The kinds of span.
const (
	Plain Kind = iota
	Keyword
	Type
	Function
	String
	Number
	Comment
	Directive
)

// Span is a run of text of one Kind. It holds no tab or line break.
type Span struct {
	Text string
	Kind Kind
}

const (
	tabWidth = 4
	// maxHighlighted keeps the wait for colours to about two seconds.
	maxHighlighted = 2 << 20
)

// languages settles the extensions that chroma gives to several lexers or to none.
var languages = map[string]string{
	".h": "c++", ".inc": "c++", ".inl": "c++", ".m": "objective-c", ".mm": "objective-c", ".jsm": "javascript",
	".cjs": "javascript", ".ts": "typescript",
}

func lexerFor(path string, size int) chroma.Lexer {
	lexer := lexers.Match(filepath.Base(path))
	if language, ok := languages[filepath.Ext(path)]; ok {
		lexer = lexers.Get(language)
	}
	if lexer == nil || size > maxHighlighted {
		return lexers.Fallback
	}
	return lexer
}

// highlight splits a file's text into lines of spans.
func highlight(ctx context.Context, path, text string) ([][]Span, error) {
	next, err := lexerFor(path, len(text)).Tokenise(nil, text)
	if err != nil {
		return nil, err
	}
	var lines lineBuilder
	for token := next(); token != chroma.EOF && ctx.Err() == nil; token = next() {
		lines.write(token.Value, kindOf(token.Type))
	}
	if len(lines.open) > 0 {
		lines.endLine()
	}
	return lines.done, ctx.Err()
}

func kindOf(token chroma.TokenType) Kind {
	switch {
	case token == chroma.KeywordType || token == chroma.NameClass:
		return Type
	case token == chroma.NameFunction:
		return Function
	case token.InCategory(chroma.Keyword):
		return Keyword
	case token.InSubCategory(chroma.LiteralString):
		return String
	case token.InSubCategory(chroma.LiteralNumber):
		return Number
	case token.InSubCategory(chroma.CommentPreproc):
		return Directive
	case token.InCategory(chroma.Comment):
		return Comment
	}
	return Plain
}

// lineBuilder breaks tokens at line ends and turns tabs into spaces.
type lineBuilder struct {
	done   [][]Span
	open   []Span
	column int
}

func (b *lineBuilder) write(text string, kind Kind) {
	for {
		at := strings.IndexAny(text, "\t\n")
		if at < 0 {
			b.add(text, kind)
			return
		}
		b.add(text[:at], kind)
		if text[at] == '\t' {
			b.add(strings.Repeat(" ", tabWidth-b.column%tabWidth), kind)
		} else {
			b.endLine()
		}
		text = text[at+1:]
	}
}

func (b *lineBuilder) add(text string, kind Kind) {
	if text != "" {
		b.open = append(b.open, Span{text, kind})
		b.column += utf8.RuneCountInString(text)
	}
}

func (b *lineBuilder) endLine() {
	b.done = append(b.done, b.open)
	b.open, b.column = nil, 0
}
