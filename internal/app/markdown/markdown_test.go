package markdown

import (
	"bytes"
	"html"
	"regexp"
	"slices"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
)

func TestATableReadsWellAsText(t *testing.T) {
	table := Table{
		Caption: []string{"a.json", "", "Call Tree"},
		Columns: []Column{{Title: "Total %", Right: true}, {Title: "Function", Indented: true}},
		Rows:    []Row{{Cells: []string{"12.5%", "main"}, Depth: 3}, {Cells: []string{"1,200 ms", "f<T>"}, Depth: 5}},
	}
	want := "`a.json` · `Call Tree`\n\n| Total % | Function |\n| --: | :-- |\n| 12.5% | `main` |\n| 1,200 ms | · · `f<T>` |\n"
	if got := table.String(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestAProfilesTextStaysTextForAnotherReader(t *testing.T) {
	texts := []string{
		"operator||", `a\|b`, "`anonymous namespace'::f", "``", "<img src=x>", "[a](http://b.test)", "@someone", "#12",
		"__init__", "&amp;", `ends\`, "www.example.test",
	}
	table := Table{Columns: []Column{{Title: "Function"}, {Title: "Self"}}}
	for _, text := range texts {
		table.Rows = append(table.Rows, Row{Cells: []string{text, "1"}})
	}
	table.Rows = append(table.Rows, Row{Cells: []string{"two\n\n# lines", "1"}})

	var page bytes.Buffer
	if err := goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte(table.String()), &page); err != nil {
		t.Fatal(err)
	}
	var got []string
	row := regexp.MustCompile(`<td[^>]*><code>([^<]*)</code></td>\s*<td[^>]*>1</td>`)
	for _, match := range row.FindAllStringSubmatch(page.String(), -1) {
		got = append(got, html.UnescapeString(match[1]))
	}
	if want := slices.Concat(texts, []string{"two  # lines"}); !slices.Equal(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
}
