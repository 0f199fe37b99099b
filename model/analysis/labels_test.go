package analysis

import (
	"strings"
	"testing"
)

func TestLabelsShowOnlyWhatTellsFunctionsApart(t *testing.T) {
	at := func(file string, line, column int32) *Function {
		return &Function{Name: "f", File: file, Line: line, Column: column}
	}
	in := func(library, file string, line int32) *Function {
		return &Function{Name: "f", Library: library, File: file, Line: line}
	}
	startsAt := func(start uint64) *Function { return &Function{Name: "f", Library: "db", Start: start} }
	for want, functions := range map[string][]*Function{
		"f":                     {at("https://x/a.js", 1, 2)},
		"f (a.js), f (b.js)":    {at("https://x/a.js", 1, 2), at("https://x/b.js?v=1", 1, 2)},
		"f (a.js), f (a.js #2)": {at("a.js", 0, 0), at("a.js", 0, 0)},

		"f (a.js:1:120), f (a.js:1:4800), f (a.js:7)": {at("a.js", 1, 120), at("a.js", 1, 4800), at("a.js", 7, 3)},

		"f (p/i.js), f (q/i.js)":            {at("http://x/p/i.js", 1, 1), at("http://x/q/i.js", 1, 1)},
		"f (a.js?v=1), f (a.js?v=2)":        {at("a.js?v=1", 1, 1), at("a.js?v=2", 1, 1)},
		"f (db at 0x10), f (db at 0x2a)":    {startsAt(16), startsAt(42)},
		"f (libc), f (libdb)":               {in("libc", "f.c", 1), in("libdb", "f.c", 1)},
		"f (libdb disk.c), f (libdb net.c)": {in("libdb", "/src/disk.c", 3), in("libdb", `C:\src\net.c`, 9)},
		"f (libdb a.c:3), f (libdb a.c:9)":  {in("libdb", "a.c", 3), in("libdb", "a.c", 9)},
	} {
		labels := NewLabels(functions)
		var names []string
		for _, fn := range functions {
			names = append(names, labels.Name(fn))
		}
		expect(t, "names", strings.Join(names, ", "), want)
	}
}

func TestAPlaceIsNeededOnlyWithinOneLibraryOrScript(t *testing.T) {
	functions := []*Function{
		{Name: "f", File: "a.js", Line: 1}, {Name: "f", File: "a.js", Line: 2}, {Name: "f", File: "b.js"},
	}
	labels := NewLabels(functions)
	expect(t, "look-alike", labels.Place(functions[1]), "a.js:2")
	expect(t, "another script", labels.Place(functions[2]), "")
}
