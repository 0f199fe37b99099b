package report

import (
	"path/filepath"
	"strings"
	"testing"

	"tokay/internal/app/drop"
	"tokay/model/analysis"
)

func TestAMinifiedScriptFromBannerToNames(t *testing.T) {
	web, err := filepath.Abs("../../../testdata/web")
	must(t, err)
	d := open(t, filepath.Join(web, "profile.json"))
	for _, step := range []struct{ dropped, taken, change, word, banner string }{
		{"esbuild/functions.txt", "was not used", "Nothing in it fits", "Missing",
			"100% of this thread is in or under app.js, which looks minified. Drop"},
		{"other-build/app.js.map", "for a source map.", "map of another build of app.js", "Other build",
			"The map found for app.js is of another build."},
		{"esbuild", "for a build with source maps.", "It mapped app.js", "Unverified", ""},
	} {
		item, err := drop.Identify(t.Context(), filepath.Join(web, step.dropped))
		must(t, err)
		before := settled(t, d)
		must(t, d.AddFolders(item.Path))
		after := settled(t, d)
		view := viewOf(t, after)
		banner, err := MinifiedBanner(t.Context(), after, view, analysis.Query{})
		must(t, err)
		rows, err := Scripts(t.Context(), after, view)
		must(t, err)
		expect(t, "status", rows[0].Status.Word, step.word)
		expect(t, "samples", rows[0].Total, 32.0)
		expect(t, "no banner", banner.Text == "", step.banner == "")
		said := DescribeDropped(item) + SymbolChangeOf(before, after, item.Path).Text + banner.Text
		for _, want := range []string{step.taken, step.change, step.banner} {
			if !strings.Contains(said, want) {
				t.Errorf("%q lacks %q", said, want)
			}
		}
	}
}
