package ui

import (
	"path/filepath"
	"strings"
	"testing"

	"tokay/app"
	"tokay/model/export"
)

const heapProfile = "../internal/model/pprof/testdata/heap.pb.gz"

func (r *rig) shownEvent() string { return r.profile().Document().Profile.Meta.Event }

func (r *rig) chooseEvent(name string) {
	r.profile().ChooseEvent(name)
	r.settle()
}

func TestAFileWithoutTimesHidesWhatNeedsThem(t *testing.T) {
	r := newRig(t)
	r.load(heapProfile)
	r.wantText(r.labelText(), "There is no timeline or stack chart, because the file does not say when")
	r.profile().ShowView("stack-chart")
	if r.profile().State().View == "stack-chart" {
		t.Error("the stack chart is shown")
	}
}

func TestAnEventTakesItsTabsPlaceAndIsKept(t *testing.T) {
	r := newRig(t)
	r.load(heapProfile)
	r.tap("Functions")
	r.chooseEvent("alloc_objects")
	if len(r.profiles()) != 1 || r.selected("Function") != "main.tokenize" || r.selected("Self") != "935,538" {
		t.Fatalf("there are %d tabs, and the first row is %v", len(r.profiles()), r.selectedRow())
	}
	r.wantText(r.profile().Document().Command("functions"), "--event alloc_objects")

	r.addNote("Many small objects")
	r.answer = filepath.Join(t.TempDir(), "heap.tokay")
	r.choose("File", "Save Workspace")
	workspace := r.answer
	r.chooseEvent("alloc_space")
	if len(r.profiles()) != 2 || !strings.Contains(r.shell.Label(r.profile()), "alloc_space") {
		t.Errorf("beside a tab with notes there are %d tabs, of which one is %q", len(r.profiles()), r.shell.Label(r.profile()))
	}

	r = r.restart()
	r.load(workspace)
	if r.shownEvent() != "alloc_objects" {
		t.Errorf("the workspace shows %s", r.shownEvent())
	}
}

func TestTheCommandLinesEventIsOnlyForItsOwnFiles(t *testing.T) {
	r := newRig(t)
	r.startEvent = "alloc_space"
	r.OpenAll([]app.Input{{Path: heapProfile}})
	r.settle()
	if r.shownEvent() != "alloc_space" {
		t.Errorf("the window shows %s", r.shownEvent())
	}
	r.drop(r.writeFile("stacks", []byte("main;draw 3\n")))
	if len(r.profiles()) != 2 {
		t.Errorf("a dropped file did not open: %s", r.shell.Notice.Text())
	}
}

func TestAnEventDoesNotStopTheExportOfAnother(t *testing.T) {
	r := newRig(t)
	p := r.load(heapProfile)
	path := filepath.Join(t.TempDir(), "out.json")
	p.Export(path, export.Options{})
	r.chooseEvent("alloc_objects")
	if p.Closed() {
		t.Fatal("the tab was closed while it was exporting")
	}
	r.reopened(path)
}
