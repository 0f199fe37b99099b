package pathname

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestSplitMember(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "slow!")
	archive := filepath.Join(folder, "p.zip")
	err := errors.Join(os.Mkdir(folder, 0o700), os.WriteFile(archive, nil, 0o600))
	if err != nil {
		t.Fatal(err)
	}
	for path, wantMember := range map[string]string{
		archive:                  "",
		archive + "!/tp5/a.json": "tp5/a.json",
		// This is what filepath.Abs and filepath.Join make of the path on Windows.
		filepath.Clean(archive + "!/tp5/a.json"): "tp5/a.json",
	} {
		file, member := SplitMember(path)
		if file != archive || member != wantMember {
			t.Errorf("%s is %q in %s, want %q", path, member, file, wantMember)
		}
	}
}

func TestNamesThatWindowsRefuses(t *testing.T) {
	for path, want := range map[string]string{
		"/tp5/größe 日本語.json":        "/tp5/größe 日本語.json",
		"console/com10/.nul/x.aux":   "console/com10/.nul/x.aux",
		"AUX/nul.json.gz":            "_AUX/_nul.json.gz",
		"Com1 .json/lpt²":            "_Com1 .json/_lpt²",
		"localhost:80/a?b=<c>|*\"\n": "localhost_80/a_b=_c_____",
		"dot./space /con.":           "dot_/space_/con_",
	} {
		got := PathForWindows(path)
		if got != want {
			t.Errorf("%q became %q, want %q", path, got, want)
		}
	}
}
