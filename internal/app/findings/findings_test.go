package findings_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"tokay/app"
	"tokay/internal/app/findings"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/analysis/marker"
)

// busyBrowser returns a page whose parent process, which is thread 0, does far more.
func busyBrowser(pageMs int) *track {
	parent := newBrowser().task(3000, "chrome/start")
	return parent.scene.page("10").run(pageMs, "npm/render")
}

func TestHealthyPageSaysWhatWasNotChecked(t *testing.T) {
	outcome := busyBrowser(20).find(t)
	outcome.want(t)
	wantText(t, outcome.Summary, "Nothing stands out in GeckoMain in shop.example.")
	for _, word := range []string{"mainthreadio", "browser's own threads"} {
		mentions := func(u findings.Unchecked) bool { return strings.Contains(u.What+u.How, word) }
		if !slices.ContainsFunc(outcome.Unchecked, mentions) {
			t.Errorf("nothing in %q speaks of %s", outcome.Unchecked, word)
		}
	}
}

func TestBrowsersThreadsAreCheckedOnRequest(t *testing.T) {
	busyBrowser(20).find(t, 0).want(t, "long-task start 3000×1")
}

func TestProcessWithoutSiteIsKnownByItsScripts(t *testing.T) {
	parent := newBrowser().task(300, "chrome/start")
	parent.scene.firefoxThread("9", "tab").task(200, "addon/scan")
	parent.scene.firefoxThread("10", "tab").task(60, "sort")
	parent.find(t).want(t, "long-task sort 60×1")
}

func TestWorkThread(t *testing.T) {
	withWorker := busyBrowser(100)
	withWorker.scene.thread("DOM Worker", "10").run(250, "count")
	native := newProgram().run(10, "bin/main")
	native.scene.thread("worker", "5").run(90, "bin/work")
	for name, test := range map[string]struct {
		scene *scene
		want  int
	}{
		"the page, however busy the browser": {busyBrowser(100).scene, 1},
		"the browser if the page is idle":    {busyBrowser(5).scene, 0},
		"a worker that is far busier":        {withWorker.scene, 2},
		"the busiest of a program":           {native.scene, 1},
		"none":                               {newScene(), model.None},
	} {
		got := findings.WorkThread(analysis.New(test.scene.profile(t), nil))
		if got != test.want {
			t.Errorf("%s: got thread %d, want %d", name, got, test.want)
		}
	}
}

func TestCommandQuotesPathsAndHoldsNoTextOfTheProfile(t *testing.T) {
	f := newProgram().run(200, "bin/$(reboot)").find(t).Findings[0]
	wantText(t, f.Command("-it's.json", "--symbols", "my build"),
		`tokay tree './-it'"'"'s.json' --thread 0 --range=10-210 --fold-unnamed --min 3 --cpu on --symbols 'my build'`)
}

func TestFindFailsWhenCancelledAndForUnknownThread(t *testing.T) {
	p := newPage().scene.profile(t)
	snapshot := &app.Snapshot{Profile: p, Analyzer: analysis.New(p, nil)}
	_, err := findings.Find(t.Context(), snapshot, marker.NewIndex(p), 1)
	if err == nil {
		t.Error("there is no error for a thread that does not exist")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = findings.Find(ctx, snapshot, marker.NewIndex(p))
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after cancelling", err)
	}
}

func TestSizesAreNotChecked(t *testing.T) {
	program := newProgram().run(500, "bin/main")
	program.thread.Samples.Unit = model.UnitBytes
	outcome := program.find(t)
	outcome.want(t)
	wantText(t, outcome.Summary, "There is nothing to check, because no thread has recorded any time.")
}
