package ui

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/storage"
	"fyne.io/fyne/v2/test"

	"tokay/app"
	"tokay/app/settings"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/filedialog"
	"tokay/ui/internal/page"
	"tokay/ui/internal/table"
)

const recording = "../testdata/profiles/firefox-esr-153.json.gz"

func inCase(name string, parts ...string) string {
	path, _ := filepath.Abs(filepath.Join(append([]string{"../testdata/cases", name}, parts...)...))
	return path
}

// rig drives a window without a display. The test's goroutine is its UI goroutine.
type rig struct {
	testing.TB
	*Window
	posted       chan func()
	store        *settings.Store
	settingsPath string
	// answer is what the user picks in the next file dialog.
	answer string
	// clock stands still between clicks, so that the speed of the machine makes no double click and breaks none.
	clock time.Time
}

func newRig(t testing.TB) *rig { return startRig(t, filepath.Join(t.TempDir(), "settings.json")) }

func startRig(t testing.TB, settingsPath string) *rig {
	store, err := settings.Open(settingsPath)
	if err != nil {
		t.Fatal(err)
	}
	r := &rig{TB: t, Window: &Window{}, store: store, posted: make(chan func(), 4096), settingsPath: settingsPath}
	r.now = func() time.Time { return r.clock }
	// Whether a test sees a file's first process must not depend on the speed of the machine either.
	r.timeToJudgeSpeed = time.Hour
	_, isBenchmark := t.(*testing.B)
	if isBenchmark {
		r.timeToJudgeSpeed = timeToJudgeSpeed
	}
	options := app.Options{}
	options.Symbols.CacheDir = filepath.Join(filepath.Dir(settingsPath), "cache")
	r.setUp(test.NewTempApp(t), store, options, func(do func()) { r.posted <- do })
	r.shell.AskPath = func(_ filedialog.Request, chosen func(string)) { chosen(r.answer) }
	r.window.Resize(fyne.NewSize(1280, 720))
	t.Cleanup(r.closeAll)
	return r
}

func (r *rig) closeAll() {
	for len(r.shell.Pages()) > 0 {
		r.shell.Remove(r.shell.Pages()[0])
	}
	r.settle()
}

func (r *rig) restart() *rig {
	r.closeAll()
	return startRig(r.TB, r.settingsPath)
}

func (r *rig) step() {
	select {
	case do := <-r.posted:
		do()
	case <-time.After(2 * time.Minute):
		r.Fatal("the window's work does not end")
	}
}

// settle runs the window until no work is left.
func (r *rig) settle() {
	stale := func(p *page.Page) bool { return p.Snapshot() != p.Document().Snapshot() || p.Snapshot().Total > 0 }
	for !r.shell.Workers.Idle() || slices.ContainsFunc(r.profiles(), stale) {
		r.step()
	}
}

func (r *rig) load(path string) *page.Page {
	r.Open(app.Input{Path: path})
	r.settle()
	if r.profile() == nil {
		r.Fatalf("%s did not open: %s", path, r.shell.Notice.Text())
	}
	return r.profile()
}

// loadCase opens a copy of a case's profile, so that the symbols beside it are not found unasked.
func (r *rig) loadCase(name string) *page.Page {
	copied := filepath.Join(filepath.Dir(r.settingsPath), "profiles", name+".json")
	content, err := os.ReadFile(inCase(name, "profile.json"))
	r.must(err)
	r.must(os.MkdirAll(filepath.Dir(copied), 0o700))
	r.must(os.WriteFile(copied, content, 0o600))
	return r.load(copied)
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) dropAt(at fyne.Position, paths ...string) {
	var uris []fyne.URI
	for _, path := range paths {
		uris = append(uris, storage.NewFileURI(path))
	}
	r.dropped(at, uris)
}

func (r *rig) drop(paths ...string) {
	r.dropAt(fyne.Position{}, paths...)
	r.settle()
}

// choose picks an item of the main menu.
func (r *rig) choose(menu, label string) {
	r.Helper()
	for _, each := range r.window.MainMenu().Items {
		for _, item := range each.Items {
			if each.Label == menu && strings.HasPrefix(item.Label, label) && !item.Disabled {
				item.Action()
				r.settle()
				return
			}
		}
	}
	r.Fatalf("the %s menu offers no %q", menu, label)
}

func mouse(x, y float32, modifier fyne.KeyModifier) *desktop.MouseEvent {
	return &desktop.MouseEvent{PointEvent: fyne.PointEvent{Position: fyne.NewPos(x, y)}, Button: desktop.MouseButtonPrimary, Modifier: modifier}
}

func (r *rig) clickWith(on desktop.Mouseable, event *desktop.MouseEvent) {
	r.clock = r.clock.Add(time.Second)
	on.MouseDown(event)
	on.MouseUp(event)
	r.settle()
}

func (r *rig) click(on desktop.Mouseable, x, y float32) { r.clickWith(on, mouse(x, y, 0)) }

func (r *rig) doubleClick(on desktop.Mouseable, x, y float32) {
	r.click(on, x, y)
	on.MouseDown(mouse(x, y, 0))
	on.MouseUp(mouse(x, y, 0))
	r.settle()
}

func (r *rig) dragAlong(on *controls.Pane, fromX, toX, y float32) {
	r.clock = r.clock.Add(time.Second)
	on.MouseDown(mouse(fromX, y, 0))
	for _, x := range []float32{(fromX + toX) / 2, toX} {
		on.Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{Position: fyne.NewPos(x, y)}})
	}
	on.MouseUp(mouse(toX, y, 0))
	on.DragEnd()
	r.settle()
}

// onScreen returns the controls of a type in the top dialog or menu, or else in the window.
func onScreen[T fyne.CanvasObject](r *rig) (found []T) {
	var visit func(fyne.CanvasObject)
	visit = func(object fyne.CanvasObject) {
		if !object.Visible() {
			return
		}
		if match, ok := object.(T); ok {
			found = append(found, match)
		}
		if box, ok := object.(*fyne.Container); ok {
			for _, child := range box.Objects {
				visit(child)
			}
		}
	}
	if r.shell.Overlays.Dialog() != nil {
		visit(r.shell.Overlays.Dialog().Content())
	} else {
		visit(r.window.Content())
	}
	return found
}

// tap clicks the button on screen whose text starts with a label.
func (r *rig) tap(label string) {
	r.Helper()
	for _, button := range onScreen[*controls.Button](r) {
		if strings.HasPrefix(button.Text, label) && !button.Disabled {
			r.click(button, 3, 3)
			return
		}
	}
	r.Fatalf("no button %q is on screen", label)
}

func (r *rig) press(keys ...fyne.KeyName) {
	for _, key := range keys {
		if focused := r.window.Canvas().Focused(); focused != nil {
			focused.TypedKey(&fyne.KeyEvent{Name: key})
		} else {
			r.handleKey(key)
		}
		r.settle()
	}
}

func (r *rig) write(text string) {
	for _, letter := range text {
		if focused := r.window.Canvas().Focused(); focused != nil {
			focused.TypedRune(letter)
		} else {
			r.handleLetter(letter)
		}
	}
	r.settle()
}

func (r *rig) selectedName() string {
	if fn := r.profile().Result().Function(); fn != nil {
		return fn.Name
	}
	return ""
}

// goToFunction selects a function through Ctrl+P.
func (r *rig) goToFunction(letters string) {
	r.choose("Edit", "Go to Function")
	r.write(letters)
	r.press(fyne.KeyReturn)
}

// columnOf returns the index of the column with a title.
func columnOf(list *table.Table, title string) int {
	return slices.IndexFunc(list.Columns, func(column table.Column) bool { return column.Title == title })
}

// selected returns one cell of the selected row.
func (r *rig) selected(title string) string {
	return r.selectedRow()[columnOf(r.currentTable(), title)]
}

func (r *rig) selectedRow() []string {
	list := r.currentTable()
	return list.Texts(list.SelectedRow())
}

func allRows(list *table.Table) (rows [][]string) {
	for row := range list.Outline().Len() {
		rows = append(rows, list.FullTexts(row))
	}
	return rows
}

func (r *rig) wantText(got string, wanted ...string) {
	r.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			r.Errorf("%q is missing from:\n%s", want, got)
		}
	}
}

var (
	spelling    = regexp.MustCompile(`\(.*\)( const)?$|^[\w*&]+ | `)
	placeholder = regexp.MustCompile(`^(0x|fun_)[0-9a-f]+$`)
)

func bare(name string) string {
	if name == "(root)" {
		return name
	}
	return spelling.ReplaceAllString(placeholder.ReplaceAllString(name, "?"), "")
}

// treeOnScreen opens every row of the call tree, and reads stacks and weights off the table.
func (r *rig) treeOnScreen() map[string]float64 {
	p := r.profile()
	back := p.ViewSpec().Title
	r.choose("View", "Call Tree")
	r.choose("Timeline", "Merge All Shown")
	if p.State().Filters.FoldUnnamed {
		r.tap("Fold unnamed")
		p.Focus()
	}
	r.press(fyne.KeyHome)
	r.write("*")
	list, stacks := r.currentTable(), map[string]float64{}
	var path []string
	for row, texts := range allRows(list) {
		path = append(path[:list.Outline().Depth(row)], bare(texts[columnOf(list, "Function")]))
		if self, err := strconv.ParseFloat(strings.ReplaceAll(texts[columnOf(list, "Self")], ",", ""), 64); err == nil {
			stacks[strings.Join(path, ";")] += self
		}
	}
	r.choose("View", back)
	return stacks
}

// expectedStacks returns the answer that LLVM's tools gave for a case.
func (r *rig) expectedStacks(name string) map[string]float64 {
	var expected struct{ Folded map[string]float64 }
	content, err := os.ReadFile(inCase(name, "expected.json"))
	r.must(err)
	r.must(json.Unmarshal(content, &expected))
	stacks := map[string]float64{}
	for stack, weight := range expected.Folded {
		names := strings.Split(stack, ";")
		for i := range names {
			names[i] = bare(names[i])
		}
		stacks[strings.Join(names, ";")] += weight
	}
	return stacks
}

func (r *rig) reopened(path string) *app.Document {
	doc, err := app.Open(context.Background(), app.Input{Path: path}, app.Options{NoSymbols: true})
	r.must(err)
	r.Cleanup(doc.Close)
	return doc
}
