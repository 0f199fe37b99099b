//go:build linux

package htmlreport

import (
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"tokay/internal/app/workspace"
	"tokay/internal/offlinetest"
	"tokay/model/export"
)

func TestInFirefoxAReportZoomsKeepsTextAsTextAndMakesNoRequest(t *testing.T) {
	findFirefox(t)
	offlinetest.Run(t, func(t *testing.T) {
		var requests atomic.Int32
		server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { requests.Add(1) }))
		defer server.Close()
		markup := `</title></text></svg></script>"'><img src=` + server.URL + `><script>document.title=1</script>`
		page := plainPage
		page.culprit = markup
		path := filepath.Join(t.TempDir(), "report.html")
		err := os.WriteFile(path, []byte(reportOf(t, page, export.Removal{}, workspace.Note{Title: markup, Text: markup})), 0o600)
		if err != nil {
			t.Fatal(err)
		}

		firefox := startBrowser(t)
		firefox.call("WebDriver:Navigate", object{"url": "file://" + path})
		checkTextIsText(t, firefox, markup)
		checkZoom(t, firefox)
		if requests.Load() > 0 {
			t.Errorf("the page made %d requests", requests.Load())
		}
	})
}

func checkTextIsText(t *testing.T, firefox *browser, markup string) {
	for _, selector := range []string{".finding + .finding b", ".note h3", ".written", "td.name", "svg svg:nth-child(3) text"} {
		shown := firefox.evaluate(fmt.Sprintf("document.querySelector(%q).textContent", selector))
		if shown != markup {
			t.Errorf("%s shows %q", selector, shown)
		}
	}
	active := firefox.evaluate(`document.querySelectorAll("script, img, [onclick], [src], [href]").length`)
	if active != 1.0 {
		t.Errorf("%v elements could run or load something, and only the report's own script should", active)
	}
	if title := firefox.evaluate("document.title").(string); !strings.HasPrefix(title, "shop.test.json") {
		t.Errorf("the title is %q", title)
	}
}

// checkZoom goes by the widths on screen, which also shows that the policy lets the script and the styles through.
func checkZoom(t *testing.T, firefox *browser) {
	const root, culprit, draw = "svg svg:nth-child(1)", "svg svg:nth-child(3)", "svg svg:nth-child(4)"
	widthOf := func(box string) float64 {
		return firefox.evaluate(fmt.Sprintf("document.querySelector(%q).getBoundingClientRect().width", box+" rect")).(float64)
	}
	wantShares := func(when string, ofDraw, ofCulprit float64) {
		whole := widthOf(root)
		if math.Abs(widthOf(draw)/whole-ofDraw) > 0.01 || math.Abs(widthOf(culprit)/whole-ofCulprit) > 0.01 {
			t.Errorf("%s, the boxes have %v and %v of %v pixels", when, widthOf(draw), widthOf(culprit), whole)
		}
	}
	wantShares("at first", 0.25, 0.75)
	firefox.click(draw + " rect")
	wantShares("after a click on draw", 1, 0)
	firefox.click(".flame button")
	wantShares("after zooming out", 0.25, 0.75)
}
