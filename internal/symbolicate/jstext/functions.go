package jstext

import (
	"path"
	"regexp"
	"strings"
)

const (
	// MaxSize is the most bytes in which functions are looked for. TypeScript's own compiler has 9 MB.
	MaxSize = 32 << 20
	// maxScan bounds every search along the tokens, so that the work grows no faster than the text.
	maxScan = 200
)

// File holds the functions of one source file.
type File struct {
	*Index
	text      string
	tokens    []token
	functions []function      // in the order of their parameters
	classes   map[int32]int32 // from the brace of a class's body to its keyword
}

type form uint8

const (
	arrowForm form = iota
	keywordForm
	methodForm
	classForm
)

// function holds indexes of tokens.
type function struct {
	form form
	// first begins the function, and name is its own name or none.
	first, name int32
	// params is the opening parenthesis, an arrow's bare parameter, or a class's keyword.
	params int32
	// body and last begin and end the body.
	body, last int32
	// outer is the index of the function around this one, or none.
	outer int32
}

var (
	plainExtensions  = setOf(".js .mjs .cjs .jsx .ts .mts .cts .tsx")
	markupExtensions = setOf(".vue .svelte .html .htm .astro")
	scriptElement    = regexp.MustCompile(`(?is)<script\b(?:"[^"]*"|[^">])*>(.*?)</script`)
)

func extensionOf(name string) string {
	name, _, _ = strings.Cut(name, "?")
	return strings.ToLower(path.Ext(name))
}

// IsPlain reports whether a file's name says that all of it is JavaScript or TypeScript. Any other file,
// such as a template, is compiled to functions that its text does not show.
func IsPlain(name string) bool { return plainExtensions[extensionOf(name)] }

// IsKnown reports whether a file's name says that it holds JavaScript or TypeScript.
func IsKnown(name string) bool { return IsPlain(name) || markupExtensions[extensionOf(name)] }

// Scan finds the functions in a file's text. The name tells the language. It returns nil if the text is
// empty, larger than MaxSize, or in another language.
func Scan(name, text string) *File {
	extension := extensionOf(name)
	if text == "" || len(text) > MaxSize || !IsKnown(name) && extension != "" {
		return nil
	}
	f := &File{Index: NewIndex(text), text: text, classes: map[int32]int32{}}
	if markupExtensions[extension] {
		f.text = onlyScripts(text)
	}
	f.tokens = tokenize(f.text, !strings.HasSuffix(extension, "ts"))
	f.findFunctions()
	return f
}

// onlyScripts blanks all that lies outside script elements. A text without any is taken to be a script.
func onlyScripts(text string) string {
	elements := scriptElement.FindAllStringSubmatchIndex(text, -1)
	if elements == nil {
		return text
	}
	var kept strings.Builder
	for _, element := range elements {
		kept.WriteString(strings.Repeat(" ", element[2]-kept.Len()))
		kept.WriteString(text[element[2]:element[3]])
	}
	return kept.String()
}

// token returns a token of the kind noToken for an index outside the list.
func (f *File) token(i int32) token {
	if i < 0 || int(i) >= len(f.tokens) {
		return token{partner: none, parent: none}
	}
	return f.tokens[i]
}

func (f *File) kind(i int32) byte { return f.token(i).kind }

func (f *File) spelling(i int32) string {
	t := f.token(i)
	return f.text[t.start:t.end]
}

// lastOfGroup returns the bracket that closes an opening one, and any other token itself.
func (f *File) lastOfGroup(i int32) int32 { return max(i, f.token(i).partner) }

func (f *File) findFunctions() {
	// claimed is the arrow of the last function, whose return type must not be taken for a parameter.
	claimed := int32(none)
	for i := range int32(len(f.tokens)) {
		switch kind := f.tokens[i].kind; {
		case kind == '(' && f.tokens[i].partner != none:
			claimed = max(claimed, f.findAtParenthesis(i))
		case kind == word && f.kind(i+1) == arrow && i+1 != claimed:
			f.addArrow(function{first: f.withAsync(i), name: none, params: i}, i+1)
		case kind == word && f.spelling(i) == "class" && f.kind(i-1) != '.':
			f.findClass(i)
		}
	}
}

func (f *File) add(fn function) {
	fn.outer = int32(len(f.functions) - 1)
	for fn.outer != none && f.functions[fn.outer].last < fn.params {
		fn.outer = f.functions[fn.outer].outer
	}
	f.functions = append(f.functions, fn)
}

func (f *File) addArrow(fn function, arrow int32) {
	fn.form = arrowForm
	fn.body = arrow + 1
	fn.last = f.arrowEnd(arrow)
	f.add(fn)
}

func (f *File) withAsync(first int32) int32 {
	if f.spelling(first-1) == "async" {
		return first - 1
	}
	return first
}

var (
	controlWords = setOf("if for while switch catch with await return")
	modifiers    = setOf("async * get set static public private protected override readonly accessor")
)

// findAtParenthesis adds the function whose parameters begin here, if any. It returns its arrow, or none.
func (f *File) findAtParenthesis(params int32) int32 {
	after := f.tokens[params].partner + 1
	if f.kind(after) != ':' && f.kind(after) != '{' && f.kind(after) != arrow {
		return none
	}
	before := f.beforeTypeArguments(params)
	followsName := f.endsValue(before) && f.spelling(before) != "async"
	if f.kind(after) == ':' {
		after = f.afterType(after+1, followsName)
	}
	if f.kind(after) == '{' {
		f.findWithBody(before, params, after)
	}
	if f.kind(after) != arrow {
		return none
	}
	f.addArrow(function{first: f.withAsync(before + 1), name: none, params: params}, after)
	if f.kind(before) == '?' {
		// In "a ? (b) : c => d", what looks like a return type is a parameter.
		return none
	}
	return after
}

// findWithBody adds the function or method that has this token before its parameters.
func (f *File) findWithBody(before, params, body int32) {
	fn := function{form: keywordForm, name: none, params: params, body: body, last: f.lastOfGroup(body)}
	keyword := before
	if f.kind(keyword) == word && f.spelling(keyword) != "function" {
		fn.name = keyword
		keyword--
	}
	if f.kind(keyword) == '*' {
		keyword--
	}
	if f.spelling(keyword) == "function" {
		fn.first = f.withAsync(keyword)
		f.add(fn)
		return
	}
	fn.form = methodForm
	fn.name = before
	switch f.kind(before) {
	case ']':
		fn.name = f.token(before).partner
	case word, literal:
	default:
		return
	}
	fn.first = fn.name
	for modifiers[f.spelling(fn.first-1)] && fn.name-fn.first < maxScan {
		fn.first--
	}
	if f.startsMember(fn.first, f.spelling(fn.name)) {
		f.add(fn)
	}
}

// startsMember tells a method from a statement such as "if (a) {".
func (f *File) startsMember(first int32, name string) bool {
	if f.inClass(first) {
		return true
	}
	previous := f.kind(first - 1)
	if f.kind(f.token(first).parent) != '{' || previous != '{' && previous != ',' {
		return false
	}
	return !controlWords[name] || previous == ','
}

func (f *File) inClass(i int32) bool {
	_, ok := f.classes[f.token(i).parent]
	return ok
}

func (f *File) findClass(keyword int32) {
	fn := function{form: classForm, first: keyword, name: none, params: keyword}
	next := f.spelling(keyword + 1)
	if f.kind(keyword+1) != word && next != "{" && next != "<" {
		return
	}
	if f.kind(keyword+1) == word && next != "extends" && next != "implements" {
		fn.name = keyword + 1
	}
	at := keyword + 1
	for range maxScan {
		switch f.kind(at) {
		case '{':
			f.classes[at] = keyword
			fn.body = at
			fn.last = f.lastOfGroup(at)
			f.add(fn)
			return
		case '<':
			at = f.afterTypeArguments(at)
		case ';', '}', noToken:
			return
		default:
			at = f.lastOfGroup(at) + 1
		}
	}
}

// endsValue reports whether a token can be the last of an expression or of a type.
func (f *File) endsValue(i int32) bool {
	switch f.kind(i) {
	case word:
		return !wordsBeforeValues[f.spelling(i)] || f.spelling(i) == "void"
	case literal, ')', ']', '}':
		return true
	}
	return false
}

// arrowEnd returns the last token of the body that follows an arrow.
func (f *File) arrowEnd(at int32) int32 {
	if f.kind(at+1) == '{' {
		return f.lastOfGroup(at + 1)
	}
	for range maxScan {
		next := f.token(at + 1)
		startsStatement := next.startsLine && next.kind == word && f.endsValue(at)
		if startsStatement || next.kind == noToken || strings.IndexByte(",;=)]}", next.kind) >= 0 {
			break
		}
		at = f.lastOfGroup(at + 1)
	}
	return at
}
