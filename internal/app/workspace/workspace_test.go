package workspace

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"tokay/app"
	"tokay/app/settings"
	"tokay/internal/app/statetest"
	"tokay/internal/app/viewstate"
	"tokay/model/analysis"
	"tokay/symbolicate"
)

const (
	testdata = "../../../testdata/"
	fixture  = "testdata/version-1.tokay"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// copyOf copies a folder of the test data, and returns the copy.
func copyOf(t *testing.T, folder string) string {
	t.Helper()
	copied := filepath.Join(realPath(t.TempDir()), "bug")
	must(t, os.CopyFS(copied, os.DirFS(testdata+folder)))
	return copied
}

func open(t testing.TB, input app.Input, options app.Options) *app.Document {
	t.Helper()
	doc, err := app.Open(t.Context(), input, options)
	must(t, err)
	t.Cleanup(doc.Close)
	must(t, doc.Start(nil))
	settled(t, doc)
	return doc
}

func settled(t testing.TB, doc *app.Document) *app.Snapshot {
	t.Helper()
	snapshot, err := doc.Wait(t.Context())
	must(t, err)
	return snapshot
}

func openIn(t *testing.T, folder string, options app.Options) *app.Document {
	t.Helper()
	return open(t, app.Input{Path: filepath.Join(folder, "profile.json")}, options)
}

func save(t *testing.T, folder string, doc *app.Document, notes ...Note) string {
	t.Helper()
	settled(t, doc)
	path := filepath.Join(folder, "bug.tokay")
	_, err := Save(t.Context(), path, Draft{Document: doc, View: viewstate.New(0).Save(doc.Profile), Notes: notes})
	must(t, err)
	return path
}

func reopen(t *testing.T, path string, own app.Options) (*app.Document, Entry) {
	t.Helper()
	saved, err := Read(path)
	must(t, err)
	entry := saved.Entries[0]
	input, err := saved.Find(t.Context(), entry)
	must(t, err)
	options, warning := saved.Options(entry, own)
	if warning != "" {
		t.Error(warning)
	}
	return open(t, input, options), entry
}

// move moves a workspace's folder, and returns the workspace's new path.
func move(t *testing.T, path string) string {
	t.Helper()
	moved := filepath.Join(t.TempDir(), "deeper", "moved")
	must(t, os.MkdirAll(filepath.Dir(moved), 0o700))
	must(t, os.Rename(filepath.Dir(path), moved))
	return filepath.Join(moved, filepath.Base(path))
}

func rowsOf(t *testing.T, doc *app.Document) []string {
	t.Helper()
	rows, _ := statetest.Rows(t, settled(t, doc).Analyzer, viewstate.New(0))
	return rows
}

func TestRandomViewsGiveTheSameRowsAgainWithAndWithoutNewSymbols(t *testing.T) {
	for folder, symbols := range map[string]string{
		"cases/multiprocess": "cases/multiprocess/symbols",
		"cases/dwarf5":       "cases/dwarf5/symbols",
		"web":                "web/esbuild",
	} {
		// The profile is copied alone, so that no symbols are found beside it.
		alone := t.TempDir()
		content, err := os.ReadFile(testdata + folder + "/profile.json")
		must(t, err)
		must(t, os.WriteFile(filepath.Join(alone, "profile.json"), content, 0o600))
		var withSymbols app.Options
		withSymbols.Symbols.Paths = []string{testdata + symbols}

		doc := openIn(t, alone, app.Options{})
		unnamed := doc.Snapshot().Analyzer
		must(t, doc.AddFolders(withSymbols.Symbols.Paths...))
		named := settled(t, doc).Analyzer
		must(t, doc.RemoveFolder(doc.Snapshot().Folders[0]))
		var states []viewstate.State
		var notes []Note
		for seed := range uint64(120) {
			state := statetest.Random(t, rand.New(rand.NewPCG(seed, 2)), []*analysis.Analyzer{unnamed, named}[seed%2])
			states = append(states, state)
			notes = append(notes, Note{Title: fmt.Sprint("seed ", seed), View: state.Save(doc.Profile)})
		}
		path := move(t, save(t, alone, doc, notes...))

		withoutNew, entry := reopen(t, path, app.Options{})
		withNew, _ := reopen(t, path, withSymbols)
		if slices.Equal(rowsOf(t, withoutNew), rowsOf(t, withNew)) {
			t.Errorf("%s: the symbols name nothing", folder)
		}
		for live, reopened := range map[*analysis.Analyzer]*app.Document{unnamed: withoutNew, named: withNew} {
			for i, note := range entry.Notes {
				restored, err := RestoreIn(t.Context(), note.View, reopened.Snapshot().Analyzer)
				must(t, err)
				want, wantSelected := statetest.Rows(t, live, states[i])
				got, gotSelected := statetest.Rows(t, reopened.Snapshot().Analyzer, restored)
				if !slices.Equal(got, want) || gotSelected != wantSelected || restored.View != states[i].View {
					t.Errorf("%s, %s: got row %d of %q, want row %d of %q", folder, note.Title, gotSelected, got, wantSelected, want)
				}
			}
		}
	}
}

func TestFixesAndSourcesMoveWithTheFolderAndStayOutOfTheSettings(t *testing.T) {
	folder := copyOf(t, "cases/forced")
	authors, _ := settings.Open("")
	must(t, authors.Update(func(s *settings.Settings) {
		s.SymbolFolders = []string{t.TempDir()}
		s.SourcePrefixes = []settings.Prefix{{From: "/another/project/", To: t.TempDir()}, {From: "", To: folder}}
	}))
	doc := openIn(t, folder, app.Options{Settings: authors})
	must(t, doc.AddFolders(filepath.Join(folder, "symbols")))
	lib := app.FindLibs(doc.Profile, "libxul.so")[0]
	must(t, doc.ChooseFile(lib, filepath.Join(folder, "symbols/relinked/libxul.so")))
	want := rowsOf(t, doc)
	path := move(t, save(t, folder, doc))

	colleagues, _ := settings.Open("")
	untouched := colleagues.Get()
	reopened, entry := reopen(t, path, app.Options{Settings: colleagues})
	if got := rowsOf(t, reopened); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if !slices.Equal(entry.Symbols, []Location{{Relative: "symbols"}}) {
		t.Errorf("the folders are %+v", entry.Symbols)
	}
	if got := reopened.SourcePrefixes(); len(got) != 1 || got[0].To != filepath.Dir(realPath(path)) {
		t.Errorf("the source prefixes are %+v", got)
	}

	must(t, reopened.SetOffset(lib, 0x10))
	must(t, reopened.Undo())
	must(t, reopened.Reset(lib))
	must(t, reopened.Undo())
	must(t, reopened.MoveFolder(reopened.Snapshot().Folders[0], 0))
	untouched.Recent = []string{realPath(path)}
	if got := colleagues.Get(); !reflect.DeepEqual(got, untouched) {
		t.Errorf("the settings have become %+v", got)
	}
}

func TestAChosenMapOutsideTheFolderIsFoundAfterTheFolderHasMoved(t *testing.T) {
	folder := copyOf(t, "web")
	doc := openIn(t, folder, app.Options{})
	must(t, doc.ChooseMap(0, testdata+"web/other-build/app.js.map"))
	store, _ := settings.Open("")
	reopened, _ := reopen(t, move(t, save(t, folder, doc)), app.Options{Settings: store})
	if got := reopened.Snapshot().ScriptStates[0]; got.Status != symbolicate.Forced {
		t.Errorf("the script is %s", got.Status)
	}
	must(t, reopened.ResetScript(0))
	must(t, reopened.Undo())
	if got := store.Get().ProfileFixes; len(got) > 0 {
		t.Errorf("the settings hold %v", got)
	}
}

func TestAProfileIsKnownByItsContent(t *testing.T) {
	folder := copyOf(t, "cases/forced")
	saved, err := Read(save(t, folder, openIn(t, folder, app.Options{})))
	must(t, err)
	original := filepath.Join(folder, "profile.json")
	renamed := filepath.Join(folder, "renamed")
	must(t, os.Rename(original, renamed))
	if input, err := saved.Find(t.Context(), saved.Entries[0]); input.Path != renamed {
		t.Errorf("got %v, %v", input, err)
	}

	must(t, os.Remove(renamed))
	_, err = saved.Find(t.Context(), saved.Entries[0])
	if fmt.Sprint(err) != `bug.tokay: the profile "profile.json" is missing` {
		t.Errorf("got %v", err)
	}
	must(t, os.WriteFile(original, make([]byte, saved.Entries[0].Size), 0o600))
	_, err = saved.Find(t.Context(), saved.Entries[0])
	if failure, ok := errors.AsType[*InputError](err); !ok || failure.Changed != original {
		t.Errorf("got %v", err)
	}
}

func TestSavingReplacesOnlyAWorkspace(t *testing.T) {
	folder := copyOf(t, "cases/forced")
	doc := openIn(t, folder, app.Options{})
	link := filepath.Join(folder, "link.tokay")
	must(t, os.Link(doc.Input.Path, link))
	for _, path := range []string{doc.Input.Path, link, filepath.Join(folder, "symbols/libxul.so"), folder} {
		if _, err := Save(t.Context(), path, Draft{Document: doc}); err == nil {
			t.Errorf("%s was replaced", path)
		}
	}
	save(t, folder, doc)
	path := save(t, folder, doc)
	reopened, _ := reopen(t, path, app.Options{})
	if err := app.ExportTable(t.Context(), path, nil, nil, reopened); err == nil {
		t.Error("an export replaced the workspace")
	}

	must(t, os.WriteFile(doc.Input.Path, []byte("{}"), 0o600))
	if _, err := Save(t.Context(), path, Draft{Document: doc}); !strings.Contains(fmt.Sprint(err), "has changed") {
		t.Errorf("the hash of another file was saved: %v", err)
	}
}

func TestSymbolsThatThisMachineLacksAreNamedAndKept(t *testing.T) {
	folder := copyOf(t, "cases/forced")
	doc := openIn(t, folder, app.Options{})
	must(t, doc.AddFolders(filepath.Join(folder, "symbols")))
	must(t, doc.ChooseFile(app.FindLibs(doc.Profile, "libxul.so")[0], filepath.Join(folder, "symbols/libxul.so")))
	old, err := Read(save(t, folder, doc))
	must(t, err)
	must(t, os.RemoveAll(filepath.Join(folder, "symbols")))

	options, warning := old.Options(old.Entries[0], app.Options{})
	if warning != `bug.tokay names symbols that are missing: "symbols" and 1 more` {
		t.Errorf("the warning is %q", warning)
	}
	again, err := Save(t.Context(), old.Path, Draft{Document: openIn(t, folder, options), Old: old.Entries[0], OldPath: old.Path})
	must(t, err)
	got, want := again.Entries[0], old.Entries[0]
	if !slices.Equal(got.Symbols, want.Symbols) || !slices.Equal(got.Libraries, want.Libraries) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestAWorkspaceCannotLeadToAHost(t *testing.T) {
	entries, err := parse([]byte(`{"format": "tokay-workspace", "version": 1, "profiles": [{
		"file": {"relative": "a"}, "download": true, "servers": ["http://symbols.invalid"], "mapHosts": ["maps.invalid"],
		"symbols": [{"absolute": "http://symbols.invalid"}, {"absolute": "//tmp"}, {"absolute": "\\\\share.invalid\\a"}],
		"maps": [{"script": "a.js", "file": {"relative": "http://maps.invalid/a.map"}}]}]}`))
	must(t, err)
	saved := &Workspace{Path: filepath.Join(t.TempDir(), "a.tokay"), Entries: entries}
	options, _ := saved.Options(entries[0], app.Options{})
	if !reflect.DeepEqual(options, app.Options{Workspace: saved.Path}) {
		t.Errorf("the options are %+v", options)
	}
}

func TestWhatIsNoGoodWorkspaceGetsOneClearError(t *testing.T) {
	with := func(profiles string) string {
		return `{"format":"tokay-workspace","version":1,"profiles":[` + profiles + `]}`
	}
	notes := func(list string) string { return with(`{"file":{"relative":"a"},"notes":[` + list + `]}`) }
	for want, text := range map[string]string{
		"not a Tokay workspace":     `{"meta":{}}`,
		"damaged":                   with("{}")[:45],
		"needs a newer Tokay":       `{"format":"tokay-workspace","version":2,"profiles":7}`,
		"names no profile":          with(""),
		"names no file":             with("{}"),
		"limit of 100 profiles":     with(strings.Repeat("{},", 100) + "{}"),
		"limit of 1000 notes":       notes(strings.Repeat("{},", 1000) + "{}"),
		"note 1: the title is long": notes(`{"title":"` + strings.Repeat("a", 201) + `"}`),
		"limit of 2000000 values":   notes(strings.Repeat("{},", 1<<20) + "{}"),
	} {
		if _, err := parse([]byte(text)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestVersion1Opens(t *testing.T) {
	doc, entry := reopen(t, fixture, app.Options{})
	note := entry.Notes[0]
	if note.Title != "Draining the grid" || note.Text != "Two lines,\nwith <b> & “quotes”." || note.Range().Duration() != 150 {
		t.Errorf("the note is %+v", note)
	}
	state, err := RestoreIn(t.Context(), note.View, doc.Snapshot().Analyzer)
	must(t, err)
	rows, _ := statetest.Rows(t, doc.Snapshot().Analyzer, state)
	if len(rows) == 0 || !strings.HasPrefix(rows[0], "0 DrainGrid(Ctx*) ") {
		t.Errorf("the rows are %q", rows)
	}
	if len(doc.SourcePrefixes()) != 1 || entry.View.View != viewstate.Functions {
		t.Errorf("the entry is %+v", entry)
	}
}

// FuzzWorkspace takes whatever is accepted as far as the window does: to the rows and the selection.
func FuzzWorkspace(f *testing.F) {
	text, err := os.ReadFile(fixture)
	must(f, err)
	f.Add(text)
	analyzer := open(f, app.Input{Path: testdata + "cases/forced/profile.json"}, app.Options{}).Snapshot().Analyzer
	for seed := range uint64(8) {
		view := statetest.Random(f, rand.New(rand.NewPCG(seed, 3)), analyzer).Save(analyzer.Profile())
		text, err := encode([]Entry{{File: Location{Relative: "a"}, Notes: []Note{{View: view}}}})
		must(f, err)
		f.Add(text)
		f.Add([]byte(strings.ReplaceAll(string(text), `"stack":`, `"inline": -9, "stack":`)))
		f.Add([]byte(strings.ReplaceAll(string(text), `"stack":`, `"inline": 99, "stack":`)))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		entries, err := parse(text)
		if err != nil {
			return
		}
		for _, note := range entries[0].Notes {
			if note.Range().Duration() < 0 {
				t.Errorf("the range is %v", note.Range())
			}
			state, err := RestoreIn(t.Context(), note.View, analyzer)
			if err == nil {
				statetest.Rows(t, analyzer, state)
			} else if !IsMisfit(err) {
				t.Error(err)
			}
		}
	})
}

func TestAWorkspaceThatAnEditorSavedAsUTF16OpensAndCanBeSavedAgain(t *testing.T) {
	folder := copyOf(t, "web")
	path := save(t, folder, openIn(t, folder, app.Options{}), Note{Title: "Größe"})
	text, err := os.ReadFile(path)
	must(t, err)
	text, err = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(text)
	must(t, err)
	must(t, os.WriteFile(path, text, 0o600))
	doc, entry := reopen(t, path, app.Options{})
	if entry.Notes[0].Title != "Größe" {
		t.Errorf("the note is %+v", entry.Notes[0])
	}
	save(t, folder, doc)
}

func TestAFolderInAZipOutsideTheWorkspaceIsKept(t *testing.T) {
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	must(t, writer.AddFS(os.DirFS(testdata+"web")))
	must(t, writer.Close())
	build := filepath.Join(t.TempDir(), "build.zip")
	must(t, os.WriteFile(build, archive.Bytes(), 0o600))
	var options app.Options
	options.Symbols.Paths = []string{build + "!/esbuild"}
	folder := copyOf(t, "web")
	doc := openIn(t, folder, options)
	want := settled(t, doc).ScriptStates[0].File
	reopened, _ := reopen(t, save(t, folder, doc), app.Options{})
	got := settled(t, reopened).ScriptStates[0].File
	if got != want || !strings.HasPrefix(got, build) {
		t.Errorf("the map was %q, and is %q after reopening", want, got)
	}
}
