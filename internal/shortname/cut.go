package shortname

import (
	"sort"
	"strings"
)

const ellipsis = "…"

// Cut returns as much of a short name as fits, or nothing. Neighbours share their outer scopes, so those go
// first. The function's own name then loses its middle, since neighbours often start alike too.
// A note after the name, such as what tells it from an overload, is kept like the end of the name.
func Cut(name string, fits func(string) bool) string {
	if fits(name) {
		return name
	}
	starts := scopeEnds(name)
	first := sort.Search(len(starts), func(i int) bool { return fits(ellipsis + name[starts[i]:]) })
	if first < len(starts) {
		return ellipsis + name[starts[first]:]
	}
	if len(starts) > 0 {
		name = name[starts[len(starts)-1]:]
	}
	if fits(name) {
		return name
	}
	letters := []rune(name)
	tooMany := sort.Search(len(letters), func(count int) bool { return !fits(withoutMiddle(letters, count)) })
	if tooMany <= 1 {
		return ""
	}
	return withoutMiddle(letters, tooMany-1)
}

// withoutMiddle keeps so many of some letters. If they are few, all come from the start, which reads better.
func withoutMiddle(letters []rune, count int) string {
	const leastForBothEnds = 12
	tail := 0
	if count >= leastForBothEnds {
		tail = count / 2
	}
	return string(letters[:count-tail]) + ellipsis + string(letters[len(letters)-tail:])
}

// scopeEnds returns the places at which a name may start once its outer scopes are gone. The last is that of
// its innermost part with a name of its own, so a lambda keeps the function that it lies in.
func scopeEnds(name string) []int {
	var ends []int
	depth := 0
	for at := range len(name) {
		rest := name[at:]
		switch {
		case depth == 0 && (rest[0] == ' ' || strings.HasPrefix(rest, "operator")):
			return ends
		case strings.IndexByte("(<[{", rest[0]) >= 0:
			depth++
		case strings.IndexByte(")>]}", rest[0]) >= 0:
			depth = max(0, depth-1)
		case strings.HasPrefix(rest, "::") && startsOwnName(rest[2:]):
			ends = append(ends, at+2)
		case (rest[0] == '.' || rest[0] == '/') && startsOwnName(rest[1:]):
			ends = append(ends, at+1)
		}
	}
	return ends
}

// startsOwnName is false for the parts that say little without their scope: lambdas, closures and operators.
func startsOwnName(text string) bool {
	word := strings.TrimRight(text[:wordEnd(text, 0)], "0123456789")
	switch word {
	case "":
		return strings.HasPrefix(text, "(*") || strings.HasPrefix(text, "~")
	case "operator", "$_", "func", "gowrap", "deferwrap", "closure$", "cold", "part":
		return false
	}
	return true
}
