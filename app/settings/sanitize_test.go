package settings

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"
)

func openText(t *testing.T, text string) Settings {
	t.Helper()
	path := filepath.Join(t.TempDir(), "settings.json")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	store, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	return store.Get()
}

func TestAbsurdWindowSizesAreForgotten(t *testing.T) {
	for size, want := range map[string]float32{
		`"windowWidth": 1000000000, "windowHeight": 1000000000`: 0,
		`"windowWidth": 1280, "windowHeight": 70000`:            0,
		`"windowWidth": 11000, "windowHeight": 11000`:           0,
		`"windowWidth": -1280, "windowHeight": -720`:            0,
		`"windowWidth": 7680, "windowHeight": 4320`:             7680,
		`"windowWidth": 11520, "windowHeight": 2160`:            11520,
	} {
		got := openText(t, `{"version": 1, `+size+`}`)
		if got.WindowWidth != want || (got.WindowHeight == 0) != (want == 0) {
			t.Errorf("%s gives %v by %v", size, got.WindowWidth, got.WindowHeight)
		}
	}
}

func TestOnlyTheAbsurdValuesAreForgotten(t *testing.T) {
	got := openText(t, `{"version": 1, "theme": "mauve", "symbolFolders": ["", "/symbols"],
		"recent": ["1", "2", "3", "4", "5", "6", "7", "8", "9", "", "10", "11"],
		"splits": {"sidebar": 312, "timeline": 1e300, "library": -4},
		"columns": {"functions": [78, 0], "tree": [78, 1e9]}}`)
	want := defaults()
	want.SymbolFolders = []string{"/symbols"}
	want.Recent = []string{"1", "2", "3", "4", "5", "6", "7", "8", "9", "10"}
	want.Splits["sidebar"] = 312
	want.Columns["functions"] = []float32{78, 0}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}
