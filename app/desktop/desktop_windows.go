package desktop

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

// The places in which Tokay registers itself. Tests move them.
var (
	classes   = `Software\Classes\`
	startMenu = func() (string, error) {
		return windows.KnownFolderPath(windows.FOLDERID_Programs, windows.KF_FLAG_CREATE)
	}
)

// fileTypes are the kinds of file that Tokay opens.
var fileTypes = []struct {
	progID        string
	title         string
	ownExtensions []string
	// Windows knows a file by its last extension alone, so these keep their handler and
	// only gain an entry under "Open with".
	sharedExtensions []string
}{
	{"Tokay.Profile", "Gecko profile", []string{".sps", ".jslb"}, []string{".json", ".gz"}},
	{
		"Tokay.Import", "Profiler recording",
		[]string{".cpuprofile", ".pprof", ".folded", ".collapsed", ".perf"}, []string{".data", ".pb", ".prof", ".trace"},
	},
	{"Tokay.Workspace", "Tokay workspace", []string{".tokay"}, nil},
}

// value is a string in the registry, under the user's classes. An empty name is a key's default value.
type value struct{ key, name, data string }

// programValues are in keys that belong to Tokay alone, listed parents first.
func programValues(program string) []value {
	var values []value
	for _, kind := range fileTypes {
		values = append(values,
			value{kind.progID, "", kind.title},
			value{kind.progID + `\DefaultIcon`, "", program + ",0"},
			value{kind.progID + `\shell`, "", "open"},
			value{kind.progID + `\shell\open`, "FriendlyAppName", "Tokay"},
			value{kind.progID + `\shell\open\command`, "", `"` + program + `" "%1"`},
		)
	}
	return values
}

// extensionValues are in keys that other programs write to as well.
func extensionValues() []value {
	var values []value
	for _, kind := range fileTypes {
		for _, extension := range kind.ownExtensions {
			values = append(values, value{extension, "", kind.progID})
		}
		for _, extension := range slices.Concat(kind.ownExtensions, kind.sharedExtensions) {
			values = append(values, value{extension + `\OpenWithProgids`, kind.progID, ""})
		}
	}
	return values
}

func (v value) String() string { return `HKEY_CURRENT_USER\` + classes + v.key }

// isTaken reports whether the value holds something, for this user or for the whole machine.
func (v value) isTaken() bool {
	forUser, _ := v.read(registry.CURRENT_USER)
	forMachine, _ := v.read(registry.LOCAL_MACHINE)
	return forUser != "" || forMachine != ""
}

func (v value) read(root registry.Key) (data string, exists bool) {
	key, err := registry.OpenKey(root, classes+v.key, registry.QUERY_VALUE)
	if err != nil {
		return "", false
	}
	defer key.Close()
	data, _, err = key.GetStringValue(v.name)
	return data, err == nil
}

func (v value) set() error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, classes+v.key, registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer key.Close()
	return key.SetStringValue(v.name, v.data)
}

// unset removes the value unless another program has changed it since.
func (v value) unset() error {
	data, exists := v.read(registry.CURRENT_USER)
	if !exists || data != v.data {
		return fs.ErrNotExist
	}
	key, err := registry.OpenKey(registry.CURRENT_USER, classes+v.key, registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer key.Close()
	return key.DeleteValue(v.name)
}

// deleteIfEmpty removes a key that no program has a use for any more.
func deleteIfEmpty(path string) {
	key, err := registry.OpenKey(registry.CURRENT_USER, classes+path, registry.QUERY_VALUE)
	if err != nil {
		return
	}
	info, err := key.Stat()
	key.Close()
	if err == nil && info.SubKeyCount == 0 && info.ValueCount == 0 {
		_ = registry.DeleteKey(registry.CURRENT_USER, classes+path) // An empty key does no harm.
	}
}

func install(program string) (written []string, err error) {
	defer tellExplorer()
	values := programValues(program)
	for _, v := range extensionValues() {
		// An extension that has a handler keeps it: .sps is also SPSS's.
		if !v.isTaken() {
			values = append(values, v)
		}
	}
	for _, v := range values {
		if err := v.set(); err != nil {
			return written, fmt.Errorf("%s: %w", v, err)
		}
		written = append(written, v.String())
	}
	shortcut, err := shortcutPath()
	if err != nil {
		return written, err
	}
	if err := makeShortcut(shortcut, program); err != nil {
		return written, err
	}
	return append(written, shortcut), nil
}

func uninstall() (removed []string, err error) {
	defer tellExplorer()
	shortcut, err := shortcutPath()
	if err != nil {
		return nil, err
	}
	note := func(name string, outcome error) {
		if outcome == nil {
			removed = append(removed, name)
		} else if err == nil && !errors.Is(outcome, fs.ErrNotExist) {
			err = fmt.Errorf("%s: %w", name, outcome)
		}
	}
	note(shortcut, os.Remove(shortcut))
	for _, v := range extensionValues() {
		note(v.String(), v.unset())
		extension, _, _ := strings.Cut(v.key, `\`)
		deleteIfEmpty(v.key)
		deleteIfEmpty(extension)
	}
	for _, v := range slices.Backward(programValues("")) {
		note(v.String(), registry.DeleteKey(registry.CURRENT_USER, classes+v.key))
	}
	return removed, err
}

func shortcutPath() (string, error) {
	menu, err := startMenu()
	return filepath.Join(menu, "Tokay.lnk"), err
}

func tellExplorer() {
	const associationsChanged = 0x08000000 // SHCNE_ASSOCCHANGED
	_, _, _ = windows.NewLazySystemDLL("shell32.dll").NewProc("SHChangeNotify").Call(associationsChanged, 0, 0, 0)
}
