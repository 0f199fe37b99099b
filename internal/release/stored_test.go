package release

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"tokay/app"
	"tokay/app/settings"
	"tokay/symbolicate"
)

// checkStacks runs "tokay tree" and compares its stacks with the known answer of a case.
func checkStacks(t *testing.T, caseName string, args ...string) {
	t.Helper()
	type answer struct {
		Folded map[string]int `json:"folded"`
	}
	folded := parseJSON[answer](t, readText(t, filepath.Join(casesDir, caseName, "expected.json"))).Folded
	var want []string
	for stack, weight := range folded {
		want = append(want, fmt.Sprint(stack, " ", weight))
	}
	slices.Sort(want)

	printed := runPresent(append([]string{"tree", "--format", "folded"}, args...)...)
	got := strings.Split(strings.TrimSpace(printed.stdout), "\n")
	slices.Sort(got)
	if !slices.Equal(got, want) {
		t.Errorf("tree %s printed\n%s%s\nwant\n%s", args, printed.stderr, printed.stdout, strings.Join(want, "\n"))
	}
}

func TestStoredExportsKeepTheirNames(t *testing.T) {
	forEachRelease(t, func(t *testing.T, releaseDir string) {
		checkStacks(t, "dwarf5", filepath.Join(releaseDir, "processed.json.gz"), "--no-symbols")
		checkStacks(t, "dwarf5", filepath.Join(releaseDir, "gecko.json.gz"), "--no-symbols")
		checkStacks(t, "forced", filepath.Join(releaseDir, "forced.json.gz"), "--no-symbols")
	})
}

func TestStoredExportsCanBeNamedAgain(t *testing.T) {
	forEachRelease(t, func(t *testing.T, releaseDir string) {
		symbols := filepath.Join(casesDir, "dwarf5", "symbols")
		checkStacks(t, "dwarf5", filepath.Join(releaseDir, "processed.json.gz"), "--symbols", symbols)
		checkStacks(t, "dwarf5", filepath.Join(releaseDir, "unnamed.json.gz"), "--symbols", symbols)
	})
}

func TestStoredExportsKeepTheirFixes(t *testing.T) {
	forEachRelease(t, func(t *testing.T, releaseDir string) {
		forced := openDocument(t, filepath.Join(releaseDir, "forced.json.gz"), app.Options{NoSymbols: true})
		saved := forced.Profile.Libs[app.FindLibs(forced.Profile, "libxul.so")[0]].Saved
		if !strings.HasSuffix(saved.ForcedFile, "/relinked/libxul.so") {
			t.Errorf("the forced file is %q, want relinked/libxul.so", saved.ForcedFile)
		}

		moved := openDocument(t, filepath.Join(releaseDir, "offset.json.gz"), app.Options{NoSymbols: true})
		saved = moved.Profile.Libs[app.FindLibs(moved.Profile, "libnss3.so")[0]].Saved
		if saved.Bias != -0x20 {
			t.Errorf("the offset is %#x, want -0x20", saved.Bias)
		}
	})
}

func TestStoredDownloadsAreUsedWithoutAServer(t *testing.T) {
	forEachRelease(t, func(t *testing.T, releaseDir string) {
		cacheDir := t.TempDir()
		must(t, os.CopyFS(cacheDir, os.DirFS(filepath.Join(releaseDir, "cache"))))
		checkStacks(t, "breakpad-sym", filepath.Join(casesDir, "breakpad-sym", "profile.json"), "--cache-dir", cacheDir)
	})
}

// copySettings copies a release's settings, which were saved while the cases lay in /tmp/cases.
// It returns the copy's path and the folder where the cases lie.
func copySettings(t *testing.T, releaseDir string) (path, cases string) {
	t.Helper()
	cases, err := filepath.Abs(casesDir)
	must(t, err)
	text := readText(t, filepath.Join(releaseDir, "settings.json"))
	text = strings.ReplaceAll(text, "/tmp/cases", filepath.ToSlash(cases))
	path = filepath.Join(t.TempDir(), "settings.json")
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return path, cases
}

func TestStoredSettingsSurviveSaving(t *testing.T) {
	forEachRelease(t, func(t *testing.T, releaseDir string) {
		path, _ := copySettings(t, releaseDir)
		before := parseJSON[map[string]any](t, readText(t, path))
		store, err := settings.Open(path)
		must(t, err)
		must(t, store.Update(func(*settings.Settings) {}))
		after := parseJSON[map[string]any](t, readText(t, path))

		delete(before, "version")
		for _, name := range slices.Sorted(maps.Keys(before)) {
			if !holdsAllOf(after[name], before[name]) {
				t.Errorf("%s became %v, want %v", name, after[name], before[name])
			}
		}
	})
}

// holdsAllOf reports whether two JSON values are equal, except for members that only the first has.
func holdsAllOf(got, want any) bool {
	wantObject, isObject := want.(map[string]any)
	if !isObject {
		return reflect.DeepEqual(got, want)
	}
	gotObject, _ := got.(map[string]any)
	for name, member := range wantObject {
		if !holdsAllOf(gotObject[name], member) {
			return false
		}
	}
	return true
}

// A fix is found by a hash of the profile, so a change to the reader could lose it without any error.
func TestStoredFixesAreFoundAgain(t *testing.T) {
	forEachRelease(t, func(t *testing.T, releaseDir string) {
		path, cases := copySettings(t, releaseDir)
		store, err := settings.Open(path)
		must(t, err)
		fixOf := func(caseName, libName string) symbolicate.Fix {
			document := openDocument(t, filepath.Join(cases, caseName, "profile.json"), app.Options{Settings: store})
			return document.Snapshot().Libraries[app.FindLibs(document.Profile, libName)[0]].Fix
		}

		file := fixOf("forced", "libxul.so").File
		if !strings.HasSuffix(file, "/relinked/libxul.so") {
			t.Errorf("the chosen file is %q, want relinked/libxul.so", file)
		}
		offset := fixOf("dwarf5", "libnss3.so").Bias
		if offset != -0x20 {
			t.Errorf("the offset is %#x, want -0x20", offset)
		}
		arch := fixOf("fat-manual", "CoreFoundation").Arch
		if arch != "x86_64h" {
			t.Errorf("the chosen slice is %q, want x86_64h", arch)
		}
	})
}

// openDocument opens a profile and waits for its names.
func openDocument(t *testing.T, path string, options app.Options) *app.Document {
	t.Helper()
	document, err := app.Open(t.Context(), app.Input{Path: path}, options)
	must(t, err)
	t.Cleanup(document.Close)
	must(t, document.Start(nil))
	_, err = document.Wait(t.Context())
	must(t, err)
	return document
}
