package series

import (
	"slices"
	"testing"

	"tokay/internal/model/runs"
	"tokay/model/analysis"
)

func TestOnlyALibraryWithSymbolsOnOneSideIsInDoubt(t *testing.T) {
	p := pairing{
		{libraries: map[string]bool{"app": true, "libc": false, "libm": true}},
		{libraries: map[string]bool{"app": false, "libc": false, "libm": true, "plugin": true}},
	}
	for library, want := range map[string]bool{"app": true, "libc": false, "libm": false, "plugin": false, "": false} {
		if p.isInDoubt(&analysis.Function{Library: library}, false) != want {
			t.Errorf("%q is in doubt: want %v", library, want)
		}
	}
	got := p.warnings(&runs.Comparison{})
	if !slices.Equal(got, []string{`app has names only in the "before" runs, so its functions cannot be matched`}) {
		t.Errorf("got %q", got)
	}
}
