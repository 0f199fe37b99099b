package workspace

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"tokay/app"
	"tokay/internal/app/viewstate"
)

func TestALastViewOfVersion1IsFoundWhereverItsProfileLies(t *testing.T) {
	views := LastViews{Folder: "testdata/views"}
	doc := openIn(t, copyOf(t, "cases/forced"), app.Options{})
	saved := views.Recall(doc)
	if saved == nil {
		t.Fatalf("%s is not found", views.pathFor(doc))
	}
	state, err := RestoreIn(t.Context(), *saved, doc.Snapshot().Analyzer)
	must(t, err)
	if state.View != viewstate.Inverted || state.Filters.Search != "grid" {
		t.Errorf("got %+v", state)
	}
	if other := views.Recall(openIn(t, testdata+"cases/multiprocess", app.Options{})); other != nil {
		t.Errorf("another recording has the view %+v", other)
	}
}

func TestADamagedLastViewIsReplacedAndANewerOneIsLeftAlone(t *testing.T) {
	views := LastViews{Folder: t.TempDir()}
	doc := openIn(t, testdata+"cases/forced", app.Options{})
	for text, isReplaced := range map[string]bool{`{"vers`: true, `{"version": 2, "view": []}`: false} {
		must(t, os.WriteFile(views.pathFor(doc), []byte(text), 0o600))
		if views.Recall(doc) != nil {
			t.Errorf("%s was taken for a view", text)
		}
		must(t, views.Remember(doc, viewstate.New(0)))
		if (views.Recall(doc) != nil) != isReplaced {
			t.Errorf("%s: replaced is not %v", text, isReplaced)
		}
	}
}

func TestTheOldestLastViewsGo(t *testing.T) {
	views := LastViews{Folder: t.TempDir()}
	pathOf := func(age int) string { return filepath.Join(views.Folder, fmt.Sprint(age, lastViewSuffix)) }
	for age := 1; age <= maxLastViews; age++ {
		must(t, os.WriteFile(pathOf(age), nil, 0o600))
		must(t, os.Chtimes(pathOf(age), time.Time{}, time.Now().Add(-time.Duration(age)*time.Hour)))
	}
	must(t, views.Remember(openIn(t, testdata+"cases/forced", app.Options{}), viewstate.New(0)))
	left, _ := os.ReadDir(views.Folder)
	if len(left) != maxLastViews || sizeOf(pathOf(maxLastViews)) >= 0 {
		t.Errorf("%d views are left", len(left))
	}
}
