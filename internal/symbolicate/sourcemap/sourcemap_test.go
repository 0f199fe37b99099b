package sourcemap

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func plain(mappings string) string {
	return `{"version":3,"sources":["a.ts","b.ts"],"names":["n"],"mappings":"` + mappings + `"}`
}

func section(line, column int, inner string) string {
	return fmt.Sprintf(`{"offset":{"line":%d,"column":%d},"map":%s}`, line, column, inner)
}

func index(sections ...string) string {
	return `{"version":3,"sections":[` + strings.Join(sections, ",") + `]}`
}

// lookUp spells an answer as "a.ts:0:4 n", or as "" if the position is not mapped.
func lookUp(t *testing.T, text string, at Position) (string, error) {
	m, err := Parse([]byte(text))
	if err != nil {
		return "", err
	}
	answers, err := m.Lookup(t.Context(), []Position{at})
	if err != nil || !answers[0].Mapped {
		return "", err
	}
	s := answers[0].Segment
	place := fmt.Sprintf("%s:%d:%d %s", m.Sources[s.Source].URL, s.Original.Line, s.Original.Column, m.Name(s))
	return strings.TrimSpace(place), nil
}

// The digits are worked out from the specification: A is 0, C is 1, D is -1, I is 4, and gB is 16.
func TestLookup(t *testing.T) {
	rooted := `{"sourceRoot":"src","file":null,` + plain("AAAA")[1:]
	twoSections := index(section(0, 0, plain("AAAA")), section(1, 10, plain("ACAI;CAAA")))
	for name, test := range map[string]struct {
		text string
		at   Position
		want string
	}{
		"between segments":         {plain("AAAA,IAAIA,gBCCD"), Position{0, 19}, "a.ts:0:4 n"},
		"long and negative":        {plain("AAAA,IAAIA,gBCCD"), Position{0, 20}, "b.ts:1:3"},
		"not from the line before": {plain("AAAA;IAAI"), Position{1, 3}, ""},
		"generated code":           {plain("AAAA,I"), Position{0, 5}, ""},
		"escaped digit":            {plain(`gBAAgB,\/AAAA`), Position{0, 1}, "a.ts:0:16"},
		"section's first line":     {twoSections, Position{1, 10}, "b.ts:0:4"},
		"before a section":         {twoSections, Position{1, 9}, ""},
		"section's second line":    {twoSections, Position{2, 1}, "b.ts:0:4"},
		"nested sections":          {index(section(1, 2, twoSections)), Position{2, 10}, "b.ts:0:4"},
		"mark and guard":           {"\ufeff)]}'\r\n" + plain("AAAA"), Position{}, "a.ts:0:0"},
		"root":                     {rooted, Position{}, "src/a.ts:0:0"},
	} {
		got, err := lookUp(t, test.text, test.at)
		if got != test.want || err != nil {
			t.Errorf("%s: got %q and %v, want %q", name, got, err, test.want)
		}
	}
}

func TestDamageGetsOneClearError(t *testing.T) {
	for text, want := range map[string]string{
		"<!doctype html>":                    "not a source map",
		`{"name":"app"}`:                     "not a source map",
		plain("AAAA")[:70]:                   "cut off",
		plain("AAAA") + "{}":                 "more text",
		plain("AAAA;;AA"):                    "line 3, a segment has neither",
		plain("AEAA"):                        "a source that the map does not list",
		plain("AAAAC"):                       "a name that the map does not list",
		plain("D"):                           "a column is out of range",
		plain("A!AA"):                        "not a base64 digit",
		plain("AAAg"):                        "a number is cut off",
		plain("ggggggggggggC"):               "more than 32 bits",
		`{"ignoreList":[2],` + plain("")[1:]: "names source 2",
		index(section(2, 0, plain("A")), section(1, 0, plain(""))): "out of order",
		strings.Repeat(`{"sections":[{"map":`, 100):                "nested more than",
	} {
		_, err := lookUp(t, text, Position{9, 9})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %v, want %q", text, err, want)
		}
	}
	if _, err := Parse(make([]byte, MaxSize+1)); !errors.Is(err, ErrTooLarge) {
		t.Errorf("a huge map gave %v", err)
	}
}

func TestSourcesOfSections(t *testing.T) {
	first := `{"x_google_ignoreList":[1],"sourcesContent":[null,"b\n"],` + plain("AAAA")[1:]
	second := `{"ignoreList":[0],"x_google_ignoreList":[1],` + plain("AAAA")[1:]
	m, err := Parse([]byte(`{"debugId":"AB-1",` + index(section(0, 0, first), section(1, 0, second))[1:]))
	if err != nil {
		t.Fatal(err)
	}
	got := m.DebugID
	for i, source := range m.Sources {
		got += fmt.Sprintf(" %t%q", source.Ignored, m.Content(i))
	}
	if want := `ab-1 false"" true"b\n" true"" false""`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func vlq(value int) string {
	const digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	bits := max(value*2, 1-value*2)
	text := ""
	for ; bits >= 32; bits /= 32 {
		text += string(digits[32+bits%32])
	}
	return text + string(digits[bits])
}

// Segments come in any order, and each maps its column to the line of that number.
func TestLookupAgreesWithSearchingEverySegment(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		columns := random.Perm(60)[:1+random.IntN(12)]
		var segments []string
		previous := 0
		for _, column := range columns {
			segments = append(segments, vlq(column-previous)+"A"+vlq(column-previous)+"A")
			previous = column
		}
		m, _ := Parse([]byte(plain(strings.Join(segments, ","))))
		positions := make([]Position, 1+random.IntN(20))
		for i := range positions {
			positions[i].Column = random.Int32N(64)
		}
		answers, err := m.Lookup(t.Context(), positions)
		if err != nil {
			t.Fatal(err)
		}
		for i, answer := range answers {
			before, after := -1, 99
			for _, column := range columns {
				if column <= int(positions[i].Column) {
					before = max(before, column)
				} else {
					after = min(after, column)
				}
			}
			if lineOr(answer.Segment, -1) != before || lineOr(answer.Next, 99) != after {
				t.Fatalf("columns %v at %v: got %+v, want %d and %d", columns, positions[i], answer, before, after)
			}
		}
	}
}

func lineOr(segment Segment, absent int) int {
	if !segment.Exists {
		return absent
	}
	return int(segment.Original.Line)
}

func TestLinks(t *testing.T) {
	for script, want := range map[string]Links{
		"f()\n//# debugId=AB\r\n//# sourceMappingURL=a.map\r\n": {"a.map", "ab"},
		"f();/*# sourceMappingURL=a.map */":                     {"a.map", ""},
		"s=`\n//# sourceMappingURL=no.map\n`\nf()":              {},
		`s="//# sourceMappingURL=no.map"`:                       {},
	} {
		if got := LinksOf(script); got != want {
			t.Errorf("%q: got %v", script, got)
		}
	}
	for _, address := range []string{"data:application/json;charset=utf-8;base64,e30=", "DATA:,%7B}"} {
		got, err := DecodeInline(address)
		if !IsInline(address) || string(got) != "{}" {
			t.Errorf("%s: got %q and %v", address, got, err)
		}
	}
	for reference, want := range map[string]string{
		"../src/é b.ts":         "https://h/src/é b.ts",
		"/etc/a.ts":             "https://h/etc/a.ts",
		"webpack://app/./a.ts":  "webpack://app/a.ts",
		`..\..\..\a.vue?x=./.y`: "https://h/a.vue?x=./.y",
	} {
		if got := Resolve("https://h/js/app.js.map?v=1/2", reference); got != want {
			t.Errorf("%s: got %s", reference, got)
		}
	}
}

func FuzzMap(f *testing.F) {
	f.Add(plain("AAAA,IAAIA,gBCCD;;A"))
	f.Add(`)]}'` + "\n" + `{"ignoreList":[0],"sourceRoot":"r","sourcesContent":["\u00e9",null],` + plain("AAAA")[1:])
	f.Add(index(section(0, 0, plain("AAAA")), section(1, 10, index(section(0, 2, plain("ACAI;CAAA"))))))
	f.Add("f()\n//# sourceMappingURL=data:;base64,e30=")
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = DecodeInline(LinksOf(text).MapURL)
		m, err := Parse([]byte(text))
		if err != nil {
			return
		}
		positions := []Position{{0, 0}, {0, 4}, {0, 20}, {1, 12}, {2, 1}, {1 << 30, 1<<31 - 1}}
		answers, _ := m.Lookup(t.Context(), positions)
		for i, answer := range answers {
			if answer.Exists && answer.Column > positions[i].Column {
				t.Fatalf("%v is mapped by a later segment: %+v", positions[i], answer)
			}
			if answer.Mapped {
				m.Name(answer.Segment)
				m.Content(int(answer.Source))
				Resolve(m.File, m.Sources[answer.Source].URL)
			}
		}
	})
}
