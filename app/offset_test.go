package app

import (
	"path/filepath"
	"strings"
	"testing"

	"tokay/model/export"
	"tokay/symbolicate"
)

func TestOffsetOfZeroTakesBackThatOfAnExport(t *testing.T) {
	home := t.TempDir()
	d := started(t, casePath("dwarf5", "profile.json"), Options{Settings: storeAt(t, home)})
	xul := libNamed(t, d, "libxul.so")
	must(t, d.AddFolders(casePath("dwarf5", "symbols")), d.SetOffset(xul, 0))
	if fix := d.Snapshot().Libraries[xul].Fix; fix != (symbolicate.Fix{}) {
		t.Errorf("an offset of 0 is a fix of a profile that includes none: %+v", fix)
	}
	must(t, d.SetOffset(xul, 0x20))
	settled(t, d)
	exported := filepath.Join(home, "exported.json")
	must(t, d.Export(t.Context(), exported, export.Options{}))

	wantBias := func(how string, d *Document, want int64) {
		t.Helper()
		settled(t, d)
		if got := d.Snapshot().Libraries[libNamed(t, d, "libxul.so")].Names.Bias; got != want {
			t.Errorf("%s: the offset is %#x, want %#x", how, got, want)
		}
	}
	zero := []NamedFix{{"libxul.so", symbolicate.Fix{BiasSet: true}}}
	wantBias("by a flag", started(t, exported, Options{Settings: storeAt(t, home), Fixes: zero}), 0)

	reopened := started(t, exported, Options{Settings: storeAt(t, home)})
	wantBias("as exported", reopened, 0x20)
	must(t, reopened.SetOffset(libNamed(t, reopened, "libxul.so"), 0))
	wantBias("by hand", reopened, 0)
	if command := reopened.Command("tree"); !strings.Contains(command, "--bias libxul.so=0x0") {
		t.Errorf("the command is %s", command)
	}
	wantBias("as remembered", started(t, exported, Options{Settings: storeAt(t, home)}), 0)
}
