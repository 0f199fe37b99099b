package jstext

import "sort"

// mostTypes bounds how many function types, which look like functions, are passed over for a real one.
const mostTypes = 4

// Head is the part of a function before its parameters, with the name that it is assigned to.
type Head struct {
	Name string
	// Start and Params are the byte offsets of the head and of the parameters. They are equal for a class.
	Start, Params    int
	IsArrow, IsClass bool
}

// HeadAt returns the function whose head or first parameter lies at a byte offset.
// Those are the places that a source map gives for the start of a generated function.
func (f *File) HeadAt(offset int) (Head, bool) {
	at, next := f.locate(offset)
	if next < len(f.functions) && f.functions[next].first <= at {
		return f.head(next), true
	}
	if next > 0 && f.functions[next-1].params == at-1 {
		return f.head(next - 1), true
	}
	// The types in a declaration can look like functions, and come before the real one.
	for i := next; i < min(next+mostTypes, len(f.functions)); i++ {
		if f.headStart(&f.functions[i]) <= at {
			return f.head(i), true
		}
	}
	return Head{}, false
}

// HeadOfParameter returns the function whose first parameter lies at a byte offset.
func (f *File) HeadOfParameter(offset int) (Head, bool) {
	at, next := f.locate(offset)
	if next < len(f.functions) && f.functions[next].params == at && f.functions[next].form == arrowForm {
		return f.head(next), true
	}
	if next > 0 && f.functions[next-1].params == at-1 && f.kind(at-1) == '(' {
		return f.head(next - 1), true
	}
	return Head{}, false
}

// HeadOfBody returns the function whose body begins at a byte offset. A minifier may have dropped a
// brace, a "return" or a parenthesis there.
func (f *File) HeadOfBody(offset int) (Head, bool) {
	at, next := f.locate(offset)
	for range maxWraps {
		// Functions in the parameters or the return type come between a function and its body.
		for i := next - 1; i >= max(0, next-mostTypes); i-- {
			if f.functions[i].body == at && f.functions[i].form != classForm {
				return f.head(i), true
			}
		}
		at--
		if f.kind(at) != '{' && f.kind(at) != '(' && f.spelling(at) != "return" {
			break
		}
	}
	return Head{}, false
}

// locate returns the token at or after a byte offset, and the first function whose parameters do not
// begin before that token.
func (f *File) locate(offset int) (at int32, next int) {
	at = int32(sort.Search(len(f.tokens), func(i int) bool { return int(f.tokens[i].end) > offset }))
	next = sort.Search(len(f.functions), func(i int) bool { return f.functions[i].params >= at })
	return at, next
}

func (f *File) head(index int) Head {
	fn := &f.functions[index]
	head := Head{Name: f.nameOf(fn), Params: int(f.tokens[fn.params].start)}
	head.Start = int(f.token(f.headStart(fn)).start)
	head.IsArrow = fn.form == arrowForm
	head.IsClass = fn.form == classForm
	if head.IsClass {
		head.Start = head.Params
	}
	return head
}

var declarationWords = setOf("const let var export default static public private protected override readonly")

// headStart returns the first token of a function with its declaration, as in "export const f = () =>".
func (f *File) headStart(fn *function) int32 {
	first := fn.first
	target, ok := f.targetOf(first)
	if ok {
		first = target.first
	}
	for declarationWords[f.spelling(first-1)] && fn.first-first < maxScan {
		first--
	}
	return first
}
