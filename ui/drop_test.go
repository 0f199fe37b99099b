package ui

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tokay/internal/app/drop"
	"tokay/ui/internal/controls"
)

func TestADropSaysWhatItWasTakenForAndWhatItNamed(t *testing.T) {
	r := newRig(t)
	r.loadCase("dwarf5")
	r.drop(inCase("dwarf5", "symbols"))
	r.wantText(r.labelText(), "symbols was taken for a folder of symbols. It named ", "libxul.so")
	r.tap("Functions")
	if strings.Contains(r.labelText(), "was taken for") {
		t.Error("the good news stayed after the user had moved on")
	}
}

func TestAWrongBuildSaysSoInTheBanner(t *testing.T) {
	r := newRig(t)
	r.loadCase("wrong-build")
	r.drop(inCase("wrong-build", "symbols"))
	r.wantText(r.labelText(), "It holds another build of libxul.so")
	r.tap("See Why")
	r.wantStatus("Other build")
	for _, button := range onScreen[*controls.Button](r) {
		if button.Text == "Use Anyway" && button.On {
			t.Error("Use Anyway is highlighted against the evidence")
		}
	}
}

func TestAFileThatIsNoSymbolFileIsNotRemembered(t *testing.T) {
	r := newRig(t)
	notes := r.writeFile("notes.txt", []byte("Remember the milk.\n"))
	r.drop(notes)
	r.wantText(r.labelText(), "notes.txt was not used")

	p := r.loadCase("dwarf4")
	r.shell.Notice.Hide()
	r.drop(notes)
	r.wantText(r.labelText(), "notes.txt was not used")
	r.answer = notes
	r.choose("Symbols", "Add File")
	if len(p.Snapshot().Folders) > 0 || strings.Contains(string(r.readFile(r.settingsPath)), "notes.txt") {
		t.Errorf("the file is remembered among %v or in the settings", p.Snapshot().Folders)
	}
}

func TestSymbolsThatAreDroppedFirstWaitForTheProfile(t *testing.T) {
	r := newRig(t)
	r.drop(inCase("dwarf4", "symbols"))
	r.wantText(r.labelText(), "next profile")
	r.loadCase("dwarf4")
	r.wantText(r.labelText(), "It named")
	r.wantTreeOf("dwarf4")
}

// checkoutOfHottestFunction returns a folder with the file that the hottest function of the case dwarf5 comes from.
func checkoutOfHottestFunction(t *testing.T) string {
	r := newRig(t)
	p := r.loadCase("dwarf5")
	r.drop(inCase("dwarf5", "symbols"))
	r.tap("Functions")
	recorded := p.Result().Tree.Line(p.Result().Node).File
	checkout := t.TempDir()
	source := filepath.Join(checkout, filepath.Base(filepath.Dir(recorded)), filepath.Base(recorded))
	r.must(os.MkdirAll(filepath.Dir(source), 0o700))
	r.must(os.WriteFile(source, []byte(strings.Repeat("return 42;\n", 2000)), 0o600))
	return checkout
}

func TestASecondDropDoesNotLoseTheSourcesOfTheFirst(t *testing.T) {
	checkout := checkoutOfHottestFunction(t)
	r := newRig(t)
	p := r.loadCase("dwarf5")
	r.drop(inCase("dwarf5", "symbols"))
	for _, folder := range []string{checkout, t.TempDir()} {
		p.UseDropped([]drop.Item{{Path: folder, Kind: drop.Sources, HasSources: true}}, nil)
	}
	r.settle()
	r.tap("Functions")
	r.write("s")
	r.wantText(strings.Join(r.tableTitled("Line").Texts(0), " "), "return 42;")
}

func TestDroppedSourcesFeedTheSourceViewAlsoBeforeTheSymbolsCome(t *testing.T) {
	checkout := checkoutOfHottestFunction(t)
	r := newRig(t)
	r.loadCase("dwarf5")
	r.drop(checkout)
	r.wantText(r.labelText(), "was taken for source code")
	r.drop(inCase("dwarf5", "symbols"))
	r.tap("Functions")
	r.write("s")
	r.wantText(strings.Join(r.tableTitled("Line").Texts(0), " "), "return 42;")
}

func TestTheRightBuildOfAForcedLibraryIsOffered(t *testing.T) {
	r := newRig(t)
	r.loadCase("dwarf5")
	r.tap("Libraries")
	r.answer = inCase("dwarf4", "symbols", r.selected("Library"))
	r.tap("Choose File")
	r.wantStatus("Forced")

	r.answer = filepath.Join(t.TempDir(), "functions.csv")
	r.tap("Functions")
	r.choose("File", "Export Table")
	r.wantText(string(r.readFile(r.answer)), " (forced)")

	r.drop(inCase("dwarf5", "symbols"))
	r.tap("Use the Right Build")
	r.wantTreeOf("dwarf5")
	if strings.Contains(r.labelText(), "forced") {
		t.Errorf("the offer is still there:\n%s", r.labelText())
	}
}
