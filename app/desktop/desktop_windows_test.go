package desktop

import (
	"bytes"
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/sys/windows/registry"
)

// newDesktop keeps a test out of the user's own file types and Start menu. It returns the shortcut's path.
func newDesktop(t *testing.T) string {
	t.Helper()
	realClasses, realMenu := classes, startMenu
	scratch := `Software\Tokay test ` + rand.Text()
	menu := t.TempDir()
	classes = scratch + `\`
	startMenu = func() (string, error) { return menu, nil }
	t.Cleanup(func() {
		deleteTree(scratch)
		classes, startMenu = realClasses, realMenu
	})
	return filepath.Join(menu, "Tokay.lnk")
}

func subkeys(path string) []string {
	key, err := registry.OpenKey(registry.CURRENT_USER, path, registry.READ)
	if err != nil {
		return nil
	}
	defer key.Close()
	names, _ := key.ReadSubKeyNames(0)
	return names
}

func deleteTree(path string) {
	for _, name := range subkeys(path) {
		deleteTree(path + `\` + name)
	}
	_ = registry.DeleteKey(registry.CURRENT_USER, path)
}

func expectValue(t *testing.T, want value) {
	t.Helper()
	got, exists := want.read(registry.CURRENT_USER)
	if !exists || got != want.data {
		t.Errorf("%s holds %q (exists: %v), want %q", want, got, exists, want.data)
	}
}

func TestInstallAndUninstall(t *testing.T) {
	shortcut := newDesktop(t)
	foreign := value{".sps", "", "SPSS.Syntax"}
	err := foreign.set()
	if err != nil {
		t.Fatal(err)
	}
	program := filepath.Join(t.TempDir(), "my 日本語 tokay.exe")
	err = os.WriteFile(program, nil, 0o600)
	if err != nil {
		t.Fatal(err)
	}
	for range 2 {
		_, err = install(program)
		if err != nil {
			t.Fatal(err)
		}
	}
	expectValue(t, value{`Tokay.Profile\shell\open\command`, "", `"` + program + `" "%1"`})
	expectValue(t, value{".tokay", "", "Tokay.Workspace"})
	expectValue(t, value{`.gz\OpenWithProgids`, "Tokay.Profile", ""})
	expectValue(t, foreign)
	link, err := os.ReadFile(shortcut)
	const japaneseInUTF16 = "\xe5\x65\x2c\x67\x9e\x8a"
	if !bytes.Contains(link, []byte(japaneseInUTF16)) {
		t.Errorf("the shortcut does not lead to the program (%v): %q", err, link)
	}

	removed, err := uninstall()
	if err != nil || !slices.Contains(removed, shortcut) {
		t.Errorf("removed %q: %v", removed, err)
	}
	expectValue(t, foreign)
	left := slices.Concat(subkeys(classes), subkeys(classes+".sps"))
	if !slices.Equal(left, []string{".sps"}) {
		t.Errorf("the keys %q are left", left)
	}
	removed, err = uninstall()
	if err != nil || len(removed) > 0 {
		t.Errorf("a second run removed %q: %v", removed, err)
	}
}
