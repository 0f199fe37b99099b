package app

import (
	"archive/zip"
	"bytes"
	"slices"
	"testing"
)

func zipOf(t *testing.T, name string, content []byte) []byte {
	t.Helper()
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	member, err := w.Create(name)
	must(t, err)
	_, err = member.Write(content)
	must(t, err, w.Close())
	return archive.Bytes()
}

func TestSortDropped(t *testing.T) {
	profile := readFile(t, casePath("dwarf5", "profile.json"))
	sym := []byte("MODULE Linux x86_64 9372B8EAB2D12EF67BFC5532990597690 libxul.so\n")
	wantProfiles := []Input{
		{Path: writeTemp(t, "wrong.so", profile)},
		{Path: writeTemp(t, "empty.JSON", nil)},
		{Path: writeTemp(t, "talos.zip", zipOf(t, "tp5/cycle_0", profile))},
		{Path: absolute("../testdata/profiles/firefox-157-processed.jslb.gz")},
	}
	wantSymbols := []string{
		casePath("dwarf5"), casePath("dwarf5", "symbols", "libxul.so"), casePath("apk", "symbols", "base.apk"),
		writeTemp(t, "libxul.so.sym", sym), writeTemp(t, "crashreporter-symbols.zip", zipOf(t, "libxul.so.sym", sym)),
		writeTemp(t, "build.zip", zipOf(t, "mozinfo.json", []byte(`{"os": "linux"}`))),
		writeTemp(t, "app.APK", zipOf(t, "res/animation.json", []byte(`{"v": "5.7", "meta": {}}`))),
	}
	dropped := slices.Clone(wantSymbols)
	for _, input := range wantProfiles {
		dropped = append(dropped, input.Path)
	}
	if profiles, symbols := SortDropped(dropped); !slices.Equal(profiles, wantProfiles) || !slices.Equal(symbols, wantSymbols) {
		t.Errorf("the profiles are %v\nand the symbols %v", profiles, symbols)
	}
}
