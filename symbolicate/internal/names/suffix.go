package names

import (
	"slices"
	"strings"
)

// cloneKinds are the words that GCC and LLVM append, after a dot, to a part or a
// specialised copy of a function.
var cloneKinds = map[string]bool{
	"cold": true, "hot": true, "part": true, "isra": true, "constprop": true, "clone": true,
	"lto_priv": true, "localalias": true, "llvm": true, "__uniq": true, "__part": true,
	"specialized": true, "cfi": true, "cfi_jt": true,
}

const (
	decimalDigits = "0123456789"
	hexDigits     = decimalDigits + "abcdef"
	// moduleHashLength is that of the MD5 that LLVM appends to a promoted local function.
	moduleHashLength = 32
)

// withoutSuffixes drops a symbol's version, module hash and clone suffixes.
func withoutSuffixes(name string) string {
	if strings.HasPrefix(name, "?") {
		return withoutClones(name) // "@" and "$" are part of Microsoft's mangling
	}
	return withoutModuleHash(withoutClones(withoutVersion(name)))
}

// withoutVersion drops "@GLIBC_2.2.5" and "@@Base", but not the "@8" of a stdcall function.
func withoutVersion(name string) string {
	bare, version, found := strings.Cut(name, "@")
	version = strings.TrimPrefix(version, "@")
	if found && bare != "" && version != "" && 'A' <= version[0] && version[0] <= 'Z' {
		return bare
	}
	return name
}

func withoutModuleHash(name string) string {
	at := len(name) - moduleHashLength - 1
	if at > 0 && (name[at] == '$' || name[at] == '.') && madeOf(name[at+1:], hexDigits) {
		return withoutClones(name[:at])
	}
	return name
}

// withoutClones drops a tail such as ".isra.0.cold". Numbers alone count as one only after
// a name with no other dot, since Go numbers its closures that way ("main.run.func1.2").
func withoutClones(name string) string {
	if !strings.Contains(name, ".") { // Most names have no dot, and searching forwards is far quicker.
		return name
	}
	kept := name
	for rest := name; ; {
		dot := strings.LastIndexByte(rest, '.')
		if dot <= 0 {
			return rest
		}
		word := rest[dot+1:]
		rest = rest[:dot]
		if cloneKinds[word] {
			kept = rest
		} else if !madeOf(word, decimalDigits) {
			return kept
		}
	}
}

func madeOf(word, letters string) bool {
	return word != "" && strings.Trim(word, letters) == ""
}

// Stem returns a symbol without its suffixes, which is the same for all parts of a function.
func Stem(raw string) string { return withoutSuffixes(raw) }

// partKinds are the suffixes of code that the compiler split off a function or specialised from it.
// The other cloneKinds only keep apart local functions that share a name.
var partKinds = []string{
	"cold", "hot", "part", "isra", "constprop", "clone", "localalias", "__part", "specialized", "cfi", "cfi_jt",
}

// IsPart reports whether a symbol names a part or a specialised copy of another function.
func IsPart(raw string) bool {
	for word := range strings.SplitSeq(raw[len(Stem(raw)):], ".") {
		if slices.Contains(partKinds, word) {
			return true
		}
	}
	return false
}
