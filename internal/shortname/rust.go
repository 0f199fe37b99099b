package shortname

import "strings"

// shortenRustQualifier shortens the "Type" or "Type as Trait" between the brackets that start a Rust path.
// The trait stays, because it is all that tells Debug's fmt from Display's.
func shortenRustQualifier(inner string, depth int) string {
	self, trait, hasTrait := cutOutsideGroups(inner, " as ")
	self = shortenRustType(self, depth)
	switch {
	case hasTrait:
		return "<" + self + " as " + shortenRustTrait(trait, depth) + ">"
	case strings.ContainsAny(self, " ([&*<") || !strings.Contains(self, "::"):
		return "<" + self + ">"
	}
	return self
}

// shortenRustImpl shortens "impl Type" or "impl Trait for Type".
func shortenRustImpl(inner string, depth int) string {
	trait, self, hasTrait := cutOutsideGroups(strings.TrimPrefix(inner, "impl "), " for ")
	if !hasTrait {
		return shortenRustType(inner, depth)
	}
	return "impl " + shortenRustTrait(trait, depth) + " for " + shortenRustType(self, depth)
}

func shortenRustTrait(trait string, depth int) string {
	trait = shortenRustType(trait, depth)
	return trait[strings.LastIndexByte(trait, ':')+1:]
}

// shortenRustType leaves the generic arguments out of a type. Tuples, slices and references keep their shape.
func shortenRustType(text string, depth int) string {
	if depth > maxDepth {
		return text
	}
	var short strings.Builder
	for {
		opening := strings.IndexByte(text, '<')
		if opening < 0 {
			break
		}
		length := groupLength(text[opening:])
		if length == 0 {
			break
		}
		before := strings.TrimSuffix(text[:opening], "::")
		short.WriteString(before)
		followsName := before != "" && (isWordByte(before[len(before)-1]) || before[len(before)-1] == '}')
		if !followsName {
			short.WriteString(shortenRustQualifier(inside(text[opening:opening+length]), depth+1))
		}
		text = text[opening+length:]
	}
	return short.String() + text
}

// cutOutsideGroups is strings.Cut for a separator that no brackets enclose.
func cutOutsideGroups(text, separator string) (before, after string, found bool) {
	for at := 0; at < len(text); at++ {
		if strings.HasPrefix(text[at:], separator) {
			return text[:at], text[at+len(separator):], true
		}
		if strings.IndexByte("(<[{", text[at]) < 0 {
			continue
		}
		length := groupLength(text[at:])
		if length == 0 {
			break
		}
		at += length - 1
	}
	return text, "", false
}
