package series

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"tokay/app"
	"tokay/internal/model/load"
)

// AsSides reports whether some paths are exactly two folders or zips of runs, and puts them in order.
// A folder may be inside a zip. Names such as "before" and "after" decide the order, and otherwise
// the older comes first.
func AsSides(paths []string) (before, after app.Input, areSides bool) {
	if len(paths) != 2 || !looksLikeRuns(paths[0]) || !looksLikeRuns(paths[1]) {
		return before, after, false
	}
	first := app.ParseInput(paths[0], nil)
	second := app.ParseInput(paths[1], nil)
	if comesAfter(paths[0], paths[1]) {
		return second, first, true
	}
	return first, second, true
}

// sideWords match the names that tell a side, the surest first. "old" and "new" must stand alone, unlike in "golden".
var sideWords = []struct {
	pattern *regexp.Regexp
	isAfter bool
}{
	{regexp.MustCompile(`(?i)before`), false},
	{regexp.MustCompile(`(?i)after`), true},
	{regexp.MustCompile(`(?i)(^|\PL)old(\PL|$)`), false},
	{regexp.MustCompile(`(?i)(^|\PL)new(\PL|$)`), true},
}

func comesAfter(first, second string) bool {
	for _, word := range sideWords {
		isInFirst := word.pattern.MatchString(filepath.Base(first))
		isInSecond := word.pattern.MatchString(filepath.Base(second))
		if isInFirst != isInSecond {
			return isInFirst == word.isAfter
		}
	}
	firstInfo, firstErr := os.Stat(first)
	secondInfo, secondErr := os.Stat(second)
	return firstErr == nil && secondErr == nil && firstInfo.ModTime().After(secondInfo.ModTime())
}

// looksLikeRuns is stricter about a folder than app.HoldsRuns, because one of symbols or sources may be meant.
func looksLikeRuns(path string) bool {
	const mostExamined = 100
	entries, err := os.ReadDir(path)
	if err != nil {
		return app.HoldsRuns(app.ParseInput(path, nil))
	}
	profiles := 0
	for _, entry := range entries[:min(len(entries), mostExamined)] {
		if looksLikeProfile(filepath.Join(path, entry.Name())) {
			profiles++
		}
	}
	return profiles >= 2
}

func looksLikeProfile(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	if load.NamedLikeProfile(path) && !strings.EqualFold(filepath.Ext(path), ".json") {
		return true
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	return load.Recognise(file) != ""
}
