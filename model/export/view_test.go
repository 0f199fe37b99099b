package export

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/pprof/profile"

	"tokay/model/analysis"
)

func sortedLines(text []byte) []string {
	return slices.Sorted(strings.SplitSeq(strings.TrimSuffix(string(text), "\n"), "\n"))
}

func TestFolded(t *testing.T) {
	s := handMade(t)
	sameLines(t, sortedLines(s.export(t, Options{Format: Folded})),
		"(root);0x20 2",
		"(root);outer_10(int);inlined 1",
		"(root);outer_f(int);inlined;Load file:///home/someone/page.html 1",
		"(root);outer_f(int);inlined;pay 1",
		`a:b\n<i>&\x1b[2J 1`)
	sameLines(t, sortedLines(s.export(t, Options{Format: Folded, Inverted: true, Remove: everything, Filters: analysis.Query{Search: "cart.js", NoInlines: true}})),
		"pay;outer_f(int);(root) 1")
	sameLines(t, sortedLines(s.export(t, Options{Format: Folded, Threads: []int{0}, Range: analysis.Range{Start: 3, End: 4}})), "(root);0x20 1")

	view, err := analysis.New(s.Profile, s.symbols).View(t.Context(), analysis.Query{Threads: []int{0}})
	var out bytes.Buffer
	if err != nil || WriteFolded(t.Context(), &out, view, false, 2) != nil {
		t.Fatal(err)
	}
	sameLines(t, sortedLines(out.Bytes()), "(root);0x20 2", "(root);outer_10(int) 1", "(root);outer_f(int) 2")
}

func TestPprofHoldsEveryStack(t *testing.T) {
	s := load(t, recordings+"firefox-esr-153.json.gz").named()
	parsed, err := profile.ParseData(s.export(t, Options{Format: Pprof}))
	if err != nil {
		t.Fatal(err)
	}
	balance := map[string]int64{}
	for _, sample := range parsed.Sample {
		var stack string
		for _, location := range slices.Backward(sample.Location) {
			stack = extend(stack, location.Line[0].Function.Name)
		}
		balance[stack] += sample.Value[0]
	}
	for _, thread := range s.Threads {
		for _, stack := range thread.Samples.Stack {
			balance[s.stack(stack)]--
		}
	}
	for stack, excess := range balance {
		if excess != 0 && stack != "" {
			t.Fatalf("%+d samples of %s", excess, stack)
		}
	}
}

func TestSpeedscopeKeepsTheOrderOfTime(t *testing.T) {
	var file struct {
		Shared struct {
			Frames []struct{ Name string }
		}
		Profiles []struct {
			Name, Unit string
			EndValue   float64
			Samples    [][]int
			Weights    []float64
		}
	}
	lines := func(opts Options) (lines []string) {
		opts.Format = Speedscope
		if err := json.Unmarshal(handMade(t).export(t, opts), &file); err != nil {
			t.Fatal(err)
		}
		for _, p := range file.Profiles {
			lines = append(lines, fmt.Sprintln(p.Name, p.Unit, p.EndValue))
			for i, stack := range p.Samples {
				lines = append(lines, fmt.Sprint(len(stack), file.Shared.Frames[stack[len(stack)-1]].Name, p.Weights[i]))
			}
		}
		return lines
	}
	sameLines(t, lines(Options{Range: analysis.Range{End: 4.5}}), "default 10: GeckoMain milliseconds 3.5\n", "3inlined1", "4pay1", "20x201", "20x200.5")
	sameLines(t, lines(Options{Filters: analysis.Query{Source: analysis.NativeAllocations}}), "default 10: GeckoMain bytes 64\n", "3inlined64")
	sameLines(t, lines(Options{Filters: analysis.Query{Search: "absent"}}), "No samples none 0\n")
}

func TestSVGKeepsMarkupAsText(t *testing.T) {
	var picture struct {
		Boxes []struct {
			Title string `xml:"title"`
			Rect  struct {
				Y     int     `xml:"y,attr"`
				Width float64 `xml:"width,attr"`
			} `xml:"rect"`
		} `xml:"g"`
	}
	if err := xml.Unmarshal(handMade(t).export(t, Options{Format: SVG}), &picture); err != nil {
		t.Fatal(err)
	}
	var roots []string
	for _, box := range picture.Boxes {
		if box.Rect.Y == 3*svgRowHeight {
			roots = append(roots, fmt.Sprint(box.Title, box.Rect.Width))
		}
	}
	sameLines(t, roots, "(root) (5 samples, 5 ms, 83.33%)1000", `a;b\n<i>&\x1b[2J (1 samples, 1 ms, 16.67%)200`)
}

func TestPrintable(t *testing.T) {
	sameLines(t, []string{Printable("größte 函数"), Printable("a\x1b]0;b\a\r\u009b\u202ec\u2028\x9b")}, "größte 函数", `a\x1b]0;b\a\r\u009b\u202ec\u2028`+"\ufffd")
}

func TestCSVKeepsFormulasAsTextAndNumbersAsNumbers(t *testing.T) {
	var out bytes.Buffer
	if err := WriteCSV(&out, []string{"=a", "b"}, [][]string{{"-12.5", "+3%", "-1e3"}, {"-[NSView draw]", "@x", " =1", "+1+1"}, {`a,"b"`, "\t=1"}}); err != nil {
		t.Fatal(err)
	}
	sameLines(t, strings.Split(out.String(), "\n"), "'=a,b", "-12.5,+3%,-1e3", "'-[NSView draw],'@x,' =1,'+1+1", `"a,""b""",\t=1`, "")
}
