package jstext

// This file passes over TypeScript's types, which stand between a function and its name or body.

// beforeTypeArguments returns the token before another, passing over a list such as "<T, U>".
func (f *File) beforeTypeArguments(i int32) int32 {
	at := i - 1
	depth := 0
	for range maxScan {
		switch f.kind(at) {
		case '>':
			depth++
		case '<':
			depth--
			if depth == 0 {
				return at - 1
			}
		case ')', ']', '}':
			at = f.token(at).partner
		case '(', '[', '{', ';', noToken:
			return i - 1
		}
		if depth <= 0 {
			break
		}
		at--
	}
	return i - 1
}

// afterTypeArguments returns the token after the list that begins at a "<".
func (f *File) afterTypeArguments(start int32) int32 {
	at := start
	depth := 0
	for range maxScan {
		switch f.kind(at) {
		case '<':
			depth++
		case '>':
			depth--
		case ')', ']', '}', ';', noToken:
			return start + 1
		}
		at = f.lastOfGroup(at) + 1
		if depth == 0 {
			return at
		}
	}
	return start + 1
}

var (
	typePrefixes  = setOf("keyof typeof readonly asserts new unique infer | & -")
	typeOperators = setOf("| & . is extends ? :")
)

// afterType returns the token after the type that begins at a token. An arrow is part of the type only
// if mayHoldArrow is set.
func (f *File) afterType(at int32, mayHoldArrow bool) int32 {
	wantsOperand := true
	for range maxScan {
		kind := f.kind(at)
		switch {
		case wantsOperand && typePrefixes[f.spelling(at)]:
			at++
		case kind == '<':
			at = f.afterTypeArguments(at)
		case wantsOperand && (kind == word || kind == literal || f.token(at).partner > at), kind == '[':
			at = f.lastOfGroup(at) + 1
			wantsOperand = false
		case typeOperators[f.spelling(at)], kind == arrow && mayHoldArrow:
			at++
			wantsOperand = true
		default:
			return at
		}
	}
	return at
}

// annotatedName returns the name in "const NAME: TYPE =" or in a class's "NAME: TYPE =", given the "=".
// It returns none if there is no such type.
func (f *File) annotatedName(equals int32) int32 {
	at := equals - 1
	for range maxScan {
		kind := f.kind(at)
		if f.kind(at+1) == word && (f.endsValue(at) || kind == '>') && !typePrefixes[f.spelling(at)] {
			return none
		}
		switch kind {
		case ':':
			return f.declaredBefore(at)
		case '>':
			at = min(at-1, f.beforeTypeArguments(at+1))
		case ')', ']', '}':
			at = f.token(at).partner - 1
		case word, literal, arrow, '.', '|', '&':
			at--
		default:
			return none
		}
	}
	return none
}

func (f *File) declaredBefore(colon int32) int32 {
	name := colon - 1
	if f.kind(name) == '?' || f.kind(name) == '!' {
		name--
	}
	isListed := f.kind(name-1) == '(' || f.kind(name-1) == ','
	if f.kind(name) == word && (declarationWords[f.spelling(name-1)] || f.inClass(name) || isListed) {
		return name
	}
	return none
}
