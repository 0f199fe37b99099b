package analysis

import (
	"cmp"
	"path"
	"strconv"
	"strings"
)

// Labels tell apart functions that share a name, with as little text as it takes.
// The zero value tells none apart.
type Labels struct {
	// namesakes has an entry for each function whose name another has too. It holds the function's Place.
	namesakes map[*Function]string
	functions []*Function
	// variants holds the sorted names of the functions that shorten like each. See WithVariants.
	variants map[*Function][]string
}

// NewLabels returns the labels for a list in which no function occurs twice.
func NewLabels(functions []*Function) Labels {
	first := make(map[string]*Function, len(functions))
	shared := map[string][]*Function{}
	for _, fn := range functions {
		earlier, ok := first[fn.Name]
		switch {
		case !ok:
			first[fn.Name] = fn
		case shared[fn.Name] == nil:
			shared[fn.Name] = []*Function{earlier, fn}
		default:
			shared[fn.Name] = append(shared[fn.Name], fn)
		}
	}
	labels := Labels{namesakes: map[*Function]string{}, functions: functions}
	for _, namesakes := range shared {
		for _, alike := range groupBy(namesakes, originOf) {
			labels.add(alike)
		}
	}
	return labels
}

// Labels returns the labels of all the functions. The first call reads every name, so it is work for a worker.
func (t *Functions) Labels() Labels {
	t.labelling.Do(func() { t.labels = NewLabels(t.all) })
	return t.labels
}

// Place returns what a table shows in place of a function's library or script, if another function has the
// same name and the same library or script. Examples are "app.js:1:4800" and "libdb.so disk.c". For any other
// function it returns nothing.
func (l Labels) Place(fn *Function) string { return l.namesakes[fn] }

// Name returns a function's name for a view that shows nothing beside it, such as a flame graph.
// If another function has that name too, its place, library or script follows in parentheses.
func (l Labels) Name(fn *Function) string {
	place, isShared := l.namesakes[fn]
	place = cmp.Or(place, originOf(fn))
	if !isShared || place == "" {
		return fn.Name
	}
	return fn.Name + " (" + place + ")"
}

// originOf returns a function's library, or else the last part of its script's URL.
func originOf(fn *Function) string { return cmp.Or(fn.Library, lastParts(fn.File, 1)) }

// add labels some functions that have one name and one origin.
func (l Labels) add(alike []*Function) {
	if len(alike) == 1 {
		l.namesakes[alike[0]] = ""
		return
	}
	shorten := shortestFileNames(alike)
	for file, inFile := range groupBy(alike, func(fn *Function) string { return shorten(fn.File) }) {
		for _, onLine := range groupBy(inFile, func(fn *Function) int32 { return fn.Line }) {
			for _, fn := range onLine {
				start := startText(fn, len(inFile) > 1, len(onLine) > 1)
				l.namesakes[fn] = strings.TrimSpace(fn.Library + " " + strings.TrimSpace(file+start))
			}
		}
	}
	// Functions can differ in nothing that we can show, as when a page runs one script twice.
	for place, same := range groupBy(alike, l.Place) {
		for i, fn := range same[1:] {
			l.namesakes[fn] = strings.TrimSpace(place + " #" + strconv.Itoa(i+2))
		}
	}
}

// startText returns what must follow a function's file, given whether namesakes share its file and its line.
func startText(fn *Function, sharesFile, sharesLine bool) string {
	switch {
	case sharesLine && fn.Start != 0:
		return " at 0x" + strconv.FormatUint(fn.Start, 16)
	case !sharesFile || fn.Line <= 0:
		return ""
	case sharesLine && fn.Column > 0:
		return ":" + strconv.Itoa(int(fn.Line)) + ":" + strconv.Itoa(int(fn.Column))
	}
	return ":" + strconv.Itoa(int(fn.Line))
}

// shortestFileNames returns a function that shortens the files of some functions as far as they stay distinct.
func shortestFileNames(functions []*Function) func(file string) string {
	const mostParts = 4
	files := len(groupBy(functions, func(fn *Function) string { return fn.File }))
	for parts := 1; parts <= mostParts; parts++ {
		shortened := groupBy(functions, func(fn *Function) string { return lastParts(fn.File, parts) })
		if len(shortened) == files {
			return func(file string) string { return lastParts(file, parts) }
		}
	}
	return func(file string) string {
		const longest = 200 // A data: URL can hold a whole script.
		if len(file) > longest {
			return "…" + strings.ToValidUTF8(file[len(file)-longest:], "")
		}
		return file
	}
}

// lastParts returns the last parts of a path from any system, or of a URL without its query.
func lastParts(file string, count int) string {
	file, _, _ = strings.Cut(file, "?")
	if file == "" {
		return ""
	}
	file = strings.ReplaceAll(file, `\`, "/")
	if count == 1 {
		return path.Base(file)
	}
	parts := strings.Split(file, "/")
	return strings.Join(parts[max(0, len(parts)-count):], "/")
}

// groupBy sorts functions into groups by a key, and keeps their order within each.
func groupBy[Key comparable](functions []*Function, keyOf func(*Function) Key) map[Key][]*Function {
	groups := map[Key][]*Function{}
	for _, fn := range functions {
		key := keyOf(fn)
		groups[key] = append(groups[key], fn)
	}
	return groups
}
