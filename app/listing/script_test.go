package listing

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tokay/app"
	"tokay/model/analysis"
)

const web = "../../testdata/web/"

// loadScript returns the source of the function that has a name, when the paths are searched.
func loadScript(t *testing.T, name string, paths ...string) *Source {
	t.Helper()
	d, err := app.Open(t.Context(), app.Input{Path: web + "profile.json"}, app.Options{})
	must(t, err)
	t.Cleanup(d.Close)
	must(t, d.AddFolders(paths...))
	snapshot, err := d.Wait(t.Context())
	must(t, err)
	view, err := snapshot.Analyzer.View(t.Context(), analysis.Query{})
	must(t, err)
	list, err := view.FunctionList(t.Context())
	must(t, err)
	at := slices.IndexFunc(list, func(row analysis.FuncWeights) bool { return row.Function.Name == name })
	source, err := LoadSourceIn(t.Context(), snapshot, view, list[at].Func, nil)
	must(t, err)
	return source
}

func textOfRow(row Line) (text string) {
	for _, span := range row.Spans {
		text += span.Text
	}
	return text
}

func TestTheOriginalSourceOpensAtTheSampledLine(t *testing.T) {
	source := loadScript(t, "Store.load", web+"esbuild")
	hottest := source.Lines[source.Hottest]
	if textOfRow(hottest) != `    kept.push("@Store.load", deep);` || hottest.Self != 1 || hottest.Number != 23 {
		t.Errorf("%s opens at %+v", source.Recorded, hottest)
	}
}

func TestABundleWithoutAMapIsCutIntoRows(t *testing.T) {
	source := loadScript(t, "f947<", web+"esbuild/app.js")
	var line string
	for _, row := range source.Lines {
		if len(textOfRow(row)) > longRow+4 {
			t.Errorf("the row at %d is too long", row.Column)
		}
		if row.Number == 1 {
			line += textOfRow(row)
		}
	}
	bundle, err := os.ReadFile(web + "esbuild/app.js")
	must(t, err)
	if !strings.HasPrefix(string(bundle), line+"\n") || source.Stale || source.Lines[source.Hottest].Column != 947 {
		t.Errorf("the rows hold %q, and open at %+v", line, source.Lines[source.Hottest])
	}

	other := filepath.Join(t.TempDir(), "app.js")
	must(t, os.WriteFile(other, append([]byte("var a;"), bundle...), 0o600))
	if !loadScript(t, "f947<", other).Stale {
		t.Error("the bundle of another build is not stale")
	}
}
