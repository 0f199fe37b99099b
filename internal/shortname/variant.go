package shortname

import (
	"slices"
	"sort"
	"strings"
)

// Variant returns the few words that tell a full name from others with the same short form, such as "Order" for
// one instance of a template. The list must be sorted and hold the name. The result is empty if the name
// differs only by lacking something, as "f(int)" does beside "f(int, bool)".
func Variant(name string, sorted []string) string {
	const mostWords = 6
	var words []string
	for len(sorted) > 1 && len(words) < mostWords {
		fork := commonLength(sorted[0], sorted[len(sorted)-1])
		if fork >= len(name) {
			break
		}
		word, end := wordAt(name, fork)
		if word != "" {
			words = append(words, word)
		}
		sorted = startingWith(sorted, name[:end])
	}
	return strings.Join(words, ", ")
}

func commonLength(a, b string) int {
	length := 0
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}

func startingWith(sorted []string, prefix string) []string {
	first, _ := slices.BinarySearch(sorted, prefix)
	sorted = sorted[first:]
	count := sort.Search(len(sorted), func(i int) bool { return !strings.HasPrefix(sorted[i], prefix) })
	return sorted[:count]
}

// wordAt returns what a name says at the place where it parts from others, and an end that lies past the place.
// A word comes with the inner scopes that follow it. It is empty where a list closes.
func wordAt(name string, fork int) (word string, end int) {
	start := wordStart(name, fork)
	if !isWordByte(name[fork]) {
		start = len(name) - len(strings.TrimLeft(name[fork:], " ,:.(<[{"))
	}
	end = wordEnd(name, start)
	for end > start && strings.HasPrefix(name[end:], "::") && wordEnd(name, end+2) > end+2 {
		end = wordEnd(name, end+2)
	}
	switch {
	case end > start:
		return name[start:end], end
	case start < len(name) && strings.IndexByte("*&-", name[start]) >= 0:
		return name[start : start+1], start + 1
	}
	return "", min(start+1, len(name))
}
