package jstext

import "strings"

// wrappers are the calls whose result stands for the function that they are given, and so lends it its name.
var wrappers = setOf("memo forwardRef useCallback useEffectEvent observer debounce throttle memoize once")

// maxWraps bounds how many calls, parentheses or objects are looked through for a name.
const maxWraps = 6

// target is the variable, field or member that a value is assigned to.
type target struct {
	name  string
	first int32
	// isMember is set for the key of an object, and isField for a class's field or a property of "this".
	isMember, isField bool
}

// nameOf names a function: "load", "Shelf.fit", "new Shelf", "App/onClick" or "App/useMemo callback".
func (f *File) nameOf(fn *function) string {
	name, standsAlone := f.ownName(fn)
	if standsAlone {
		return name
	}
	outer := fn.outer
	for range maxScan {
		if outer == none {
			break
		}
		outerName, ok := f.ownName(&f.functions[outer])
		if ok {
			return outerName + "/" + name
		}
		outer = f.functions[outer].outer
	}
	return name
}

// ownName also reports whether the name can stand without that of a function around it.
func (f *File) ownName(fn *function) (name string, standsAlone bool) {
	switch {
	case fn.form == methodForm:
		return f.methodName(fn), true
	case fn.name != none:
		return f.spelling(fn.name), true
	}
	first := f.unwrapped(fn.first)
	assigned, ok := f.targetOf(first)
	switch {
	case ok && assigned.isMember:
		return dotted(f.ownerName(f.token(first).parent, 0), assigned.name), true
	case ok && assigned.isField:
		return dotted(f.classAround(fn), assigned.name), true
	case ok:
		return assigned.name, true
	case f.spelling(first-1) == "default":
		return "default", true
	case f.kind(first-1) == '{' && f.kind(first-2) == attribute:
		return f.spelling(first - 2), false
	}
	callee := f.calleeOf(fn.first)
	if callee != none {
		return f.spelling(callee) + " callback", false
	}
	return "anonymous", false
}

func dotted(owner, member string) string {
	if owner == "" || strings.HasPrefix(member, "[") {
		return owner + member
	}
	return owner + "." + member
}

func (f *File) methodName(fn *function) string {
	name := f.keyAt(fn.name)
	owner := f.ownerName(f.token(fn.name).parent, 0)
	if name == "constructor" && owner != "" {
		return "new " + owner
	}
	modifier := f.spelling(fn.name - 1)
	if fn.first < fn.name && (modifier == "get" || modifier == "set") {
		return modifier + " " + dotted(owner, name)
	}
	return dotted(owner, name)
}

// keyAt spells a member's key, which may be a word, a string or an expression in brackets.
func (f *File) keyAt(key int32) string {
	const longest = 80
	text := f.text[f.token(key).start:f.token(f.lastOfGroup(key)).end]
	if len(text) > longest {
		return "[…]"
	}
	return strings.Join(strings.Fields(strings.Trim(text, `"'`)), " ")
}

// ownerName names the class or object that a brace opens. It returns "" if that has no name.
func (f *File) ownerName(brace int32, depth int) string {
	first := brace
	keyword, isClass := f.classes[brace]
	if isClass {
		next := f.spelling(keyword + 1)
		if f.kind(keyword+1) == word && next != "extends" && next != "implements" {
			return next
		}
		first = keyword
	}
	assigned, ok := f.targetOf(first)
	switch {
	case !ok || assigned.name == "exports":
		return ""
	case assigned.isMember && depth < maxWraps:
		return dotted(f.ownerName(f.token(first).parent, depth+1), assigned.name)
	}
	return assigned.name
}

// classAround names the class that "this" stands for around a function, or returns "".
func (f *File) classAround(fn *function) string {
	for range maxScan {
		if fn.outer == none {
			break
		}
		fn = &f.functions[fn.outer]
		switch fn.form {
		case classForm:
			return f.ownerName(f.token(fn.last).partner, 0)
		case methodForm:
			return f.ownerName(f.token(fn.name).parent, 0)
		case keywordForm:
			return ""
		case arrowForm:
		}
	}
	return ""
}

// unwrapped returns the first token of the largest expression that stands for a function, as
// "memo(forwardRef(f))" and "(f)" stand for f.
func (f *File) unwrapped(first int32) int32 {
	for range maxWraps {
		if f.kind(first-1) != '(' {
			break
		}
		callee := f.calleeOf(first)
		after := f.kind(f.lastOfGroup(first-1) + 1)
		switch {
		case after == '(' || after == '.' || after == '[':
			// What is assigned is the result of a call, or something else made from the function.
			return first
		case callee != none && wrappers[f.spelling(callee)]:
			first = f.chainStart(callee)
		case callee == none && !f.endsValue(first-2):
			first--
		default:
			return first
		}
	}
	return first
}

// calleeOf returns the name of the call that has the value at a token as an argument, or none.
func (f *File) calleeOf(first int32) int32 {
	parent := f.token(first).parent
	if f.kind(parent) != '(' || first-1 != parent && f.kind(first-1) != ',' {
		return none
	}
	callee := f.beforeTypeArguments(parent)
	if f.kind(callee) == '.' {
		callee--
	}
	if f.kind(callee) != word || !f.endsValue(callee) && f.kind(callee-1) != '.' || f.spelling(callee) == "void" {
		return none
	}
	return callee
}

// chainStart returns the first word of "a.b.c", given the last.
func (f *File) chainStart(last int32) int32 {
	first := last
	for f.kind(first-1) == '.' && f.kind(first-2) == word && last-first < 2*maxWraps {
		first -= 2
	}
	return first
}

// targetOf returns what the value that begins at a token is assigned to.
func (f *File) targetOf(first int32) (target, bool) {
	switch f.kind(first - 1) {
	case '=':
		return f.assignedBy(first - 1)
	case ':':
		key := first - 2
		if f.kind(key) == ']' {
			key = f.token(key).partner
		}
		isKey := f.kind(key) == word || f.kind(key) == literal || f.kind(key) == '['
		startsMember := f.kind(key-1) == '{' || f.kind(key-1) == ','
		if isKey && startsMember && f.kind(f.token(key).parent) == '{' {
			return target{name: f.keyAt(key), first: key, isMember: true}, true
		}
	}
	return target{}, false
}

func (f *File) assignedBy(equals int32) (target, bool) {
	last := f.annotatedName(equals)
	if last == none {
		last = equals - 1
	}
	if f.kind(last) != word {
		return target{}, false
	}
	found := target{first: f.chainStart(last), isField: f.inClass(last)}
	var words []string
	for at := found.first; at <= last; at += 2 {
		switch text := f.spelling(at); {
		case at == last:
			words = append(words, text)
		case text == "this":
			found.isField = true
		case text != "prototype" && text != "module" && text != "exports":
			words = append(words, text)
		}
	}
	found.name = strings.Join(words, ".")
	return found, true
}
