package ui

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"tokay/ui/internal/page"
)

// lockProfile has a thread that runs for 60 ms and then waits for 30 ms, while another runs for 20 ms of that.
const lockProfile = `{
  "meta": {"version": 36, "interval": 10, "product": "Firefox", "sampleUnits": {"threadCPUDelta": "µs"}},
  "libs": [],
  "threads": [{
    "name": "Main", "pid": 1, "tid": 1,
    "stringTable": ["work", "lock"],
    "frameTable": {"schema": {"location": 0}, "data": [[0], [1]]},
    "stackTable": {"schema": {"prefix": 0, "frame": 1}, "data": [[null, 0], [0, 1]]},
    "samples": {
      "schema": {"stack": 0, "time": 1, "threadCPUDelta": 2},
      "data": [[0, 0, 0], [0, 10, 10000], [0, 20, 10000], [0, 30, 10000], [0, 40, 10000], [0, 50, 10000],
        [1, 60, 0], [1, 70, 0], [1, 80, 0]]
    }
  }, {
    "name": "Worker", "pid": 1, "tid": 2,
    "stringTable": ["prepare", "hold"],
    "frameTable": {"schema": {"location": 0}, "data": [[0], [1]]},
    "stackTable": {"schema": {"prefix": 0, "frame": 1}, "data": [[null, 0], [null, 1]]},
    "samples": {
      "schema": {"stack": 0, "time": 1, "threadCPUDelta": 2},
      "data": [[0, 40, 0], [0, 50, 10000], [1, 60, 10000], [1, 70, 10000], [1, 80, 0]]
    }
  }]
}`

func (r *rig) loadLockProfile() *page.Page {
	path := filepath.Join(r.TempDir(), "lock.json")
	r.must(os.WriteFile(path, []byte(lockProfile), 0o600))
	p := r.load(path)
	r.choose("View", "Call Tree")
	if p.State().Filters.NoIdle {
		r.tap("Hide idle")
	}
	return p
}

func TestAWaitLeadsToWhatRanMeanwhile(t *testing.T) {
	r := newRig(t)
	p := r.loadLockProfile()
	r.wantText(r.sheetText(), "Running\t60 ms", "Waiting\t30 ms", "judged by the CPU time")

	r.tap("All time")
	r.press(fyne.KeyDown, fyne.KeyDown, fyne.KeyDown, fyne.KeyReturn)
	if got := p.Result().View.TotalMs(); got != 30 {
		t.Errorf("%v ms are left, and the thread waited for 30", got)
	}
	r.goToFunction("lock")
	r.wantText(r.sheetText(), "During 1 wait of 30 ms", "20 ms in hold")
	r.follow("Worker")
	r.wantSelected("hold")
	if got := p.Result().View.TotalMs(); got != 20 {
		t.Errorf("the link shows %v ms, and the sidebar said 20", got)
	}
}

func TestABadExpressionIsExplainedInTheView(t *testing.T) {
	r := newRig(t)
	r.loadLockProfile()
	r.choose("Edit", "Search")
	r.write("/^(lock|x{1,2}/")
	r.wantText(r.currentTable().Empty, "is not a valid regular expression: missing closing )")
	r.press(fyne.KeyBackspace)
	r.write(")$/")
	r.wantText(fmt.Sprint(allRows(r.currentTable())), "lock")
}

func TestTheDemosBannerSuppliesItsSymbols(t *testing.T) {
	r := newRig(t)
	r.openDemo()
	r.settle()
	r.wantText(r.labelText(), "libc.so.6 has no symbols yet")
	r.tap("Supply the Symbols")
	r.wantText(r.labelText(), "The symbols named libc.so.6")
	r.tap("Show the Functions")
	r.wantText(fmt.Sprint(allRows(r.currentTable())), "memcpy")
	if text := r.labelText(); strings.Contains(text, "symbols") {
		t.Errorf("a banner is left: %s", text)
	}
}
