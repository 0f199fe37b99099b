package location

import (
	"regexp"
	"strings"
	"testing"

	"tokay/model"
)

var locations = map[string]Location{
	"f (in a.so (deleted)) + 4":        {Func: model.Func{Name: "f", Kind: model.Native}, Lib: "a.so (deleted)"},
	"f (in a (GPU)) (b (1)/f.c:7)":     {Func: model.Func{Name: "f", Kind: model.Native, File: "b (1)/f.c"}, Lib: "a (GPU)", Line: 7},
	"f (in a(b)":                       {Func: model.Func{Name: "f", Kind: model.Native}, Lib: "a(b"},
	"f (g) (/a (x86)/b (1).js:1:2)[3]": {Func: model.Func{Name: "f (g)", Kind: model.Script, File: "/a (x86)/b (1).js", Line: 1, Column: 2}, Source: 3},
	"f (/a (in use)/b.js:1)":           {Func: model.Func{Name: "f", Kind: model.Script, File: "/a (in use)/b.js", Line: 1}},
	"f (/a(b.js:1)":                    {Func: model.Func{Name: "f", Kind: model.Script, File: "/a(b.js", Line: 1}},
	"f (g) (/a)b.js:1)":                {Func: model.Func{Name: "f (g)", Kind: model.Script, File: "/a)b.js", Line: 1}},
	"/a (x86)/b.js:1":                  {Func: model.Func{Name: "(root scope) /a (x86)/b.js", Kind: model.Script, File: "/a (x86)/b.js", Line: 1}},
	"(root)":                           {Func: model.Func{Name: "(root)"}},
	"0x7f00":                           {Func: model.Func{Name: "0x7f00", Kind: model.Unnamed}},
	"f(int) (in a)":                    {Func: model.Func{Name: "f(int)", Kind: model.Native}, Lib: "a"},
	"f (in a) + 12":                    {Func: model.Func{Name: "f", Kind: model.Native}, Lib: "a"},
	"f (in a) + x":                     {Func: model.Func{Name: "f (in a) + x"}},
	"f (in a) (in b)":                  {Func: model.Func{Name: "f (in a)", Kind: model.Native}, Lib: "b"},
	`f (in a) (C:\f.cc:7)`:             {Func: model.Func{Name: "f", Kind: model.Native, File: `C:\f.cc`}, Lib: "a", Line: 7},
	"non-virtual thunk to f() (in a)":  {Func: model.Func{Name: "f()", Kind: model.Native}, Lib: "a"},
	"get x (y) (http://h:80/a.js:3)":   {Func: model.Func{Name: "get x (y)", Kind: model.Script, File: "http://h:80/a.js", Line: 3}},
	"f (a.js -> b.js:3:4)[7]":          {Func: model.Func{Name: "f", Kind: model.Script, File: "b.js", Line: 3, Column: 4}, Source: 7},
	" (a.js:3)":                        {Func: model.Func{Name: "(root scope) a.js", Kind: model.Script, File: "a.js", Line: 3}},
	"a.js -> b.js:3:4":                 {Func: model.Func{Name: "(root scope) b.js", Kind: model.Script, File: "b.js", Line: 3, Column: 4}},
	"Reflow http://localhost:1234/":    {Func: model.Func{Name: "Reflow http://localhost:1234/"}},
}

func TestParse(t *testing.T) {
	for text, want := range locations {
		want.Func.Lib = model.None
		if want.Source == 0 {
			want.Source = model.None
		}
		if got := Parse(text); got != want {
			t.Errorf("%s:\n got %+v\nwant %+v", text, got, want)
		}
	}
}

// The plain way to tell locations apart, which is too slow for every frame.
var (
	nativeShape   = regexp.MustCompile(`(?s)^(.*) \(in [^)]*\)(?: \+ \d+| \(.*:.*\))?$`)
	scriptShape   = regexp.MustCompile(`(?s)^(.*) \(.+?:\d+(?::\d+)?\)(?:\[\d+\])?$`)
	nested        = regexp.MustCompile(`\([^)]*\(|\)[^(]*\)`)
	topLevelShape = regexp.MustCompile(`(?s)^.+?:\d+(?::\d+)?(?:\[\d+\])?$`)
)

func FuzzLocation(f *testing.F) {
	for text := range locations {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got := Parse(text).Func
		if strings.Count(text, " (in ") > 1 || strings.Contains(text, " (:") || nested.MatchString(text) {
			t.Skip("a regular expression would go back to an earlier bracket, or pair the wrong ones")
		}
		want := model.Func{Name: text}
		native, script := nativeShape.FindStringSubmatch(text), scriptShape.FindStringSubmatch(text)
		switch {
		case strings.HasPrefix(text, "0x"):
			want.Kind = model.Unnamed
		case native != nil:
			want.Kind, want.Name = model.Native, strings.TrimPrefix(native[1], "non-virtual thunk to ")
		case script != nil && script[1] != "":
			want.Kind, want.Name = model.Script, script[1]
		case script != nil || topLevelShape.MatchString(text):
			want.Kind, want.Name = model.Script, "(root scope) "+got.File
		}
		if got.Name != want.Name || got.Kind != want.Kind {
			t.Errorf("%s:\n got %+v\nwant %+v", text, got, want)
		}
	})
}
