//go:build !windows && !darwin

package desktop

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"tokay/app/internal/atomicfile"
	"tokay/assets"
)

const iconTheme = "icons/hicolor"

// dataFile is a file under the user's data folder.
type dataFile struct {
	path    string
	content []byte
}

func dataFiles(program string) []dataFile {
	entry := strings.Replace(assets.DesktopEntry, "Exec=tokay", "Exec="+execWord(program), 1)
	return []dataFile{
		{"mime/packages/tokay.xml", assets.MIMETypes},
		{iconTheme + "/512x512/apps/tokay.png", assets.Icon},
		{iconTheme + "/scalable/apps/tokay.svg", assets.ScalableIcon},
		{"applications/tokay.desktop", []byte(entry)},
	}
}

// databases are the indexes that desktops read instead of the files.
var databases = []struct{ folder, tool, toolPackage string }{
	{"mime", "update-mime-database", "shared-mime-info"},
	{"applications", "update-desktop-database", "desktop-file-utils"},
}

func install(program string) ([]string, error) {
	return changeFiles(program, func(path string, content []byte) (bool, error) {
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return false, err
		}
		return true, atomicfile.Write(path, func(file io.Writer) error {
			_, err := file.Write(content)
			return err
		})
	})
}

func uninstall() ([]string, error) {
	return changeFiles("", func(path string, _ []byte) (bool, error) {
		err := os.Remove(path)
		if errors.Is(err, fs.ErrNotExist) {
			return false, nil
		}
		return true, err
	})
}

// changeFiles applies change to each file, and then brings the databases up to date.
func changeFiles(program string, change func(path string, content []byte) (changed bool, err error)) ([]string, error) {
	for _, database := range databases {
		if _, err := exec.LookPath(database.tool); err != nil {
			return nil, fmt.Errorf("%s is missing: install the package %s", database.tool, database.toolPackage)
		}
	}
	data, err := dataHome()
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, file := range dataFiles(program) {
		path := filepath.Join(data, file.path)
		changed, err := change(path, file.content)
		if err != nil {
			return paths, err
		}
		if changed {
			paths = append(paths, path)
		}
	}
	if len(paths) == 0 {
		return nil, nil
	}
	return paths, refresh(data)
}

func refresh(data string) error {
	// A theme that is newer than its cache is scanned again. Without the folder there is no cache either.
	_ = os.Chtimes(filepath.Join(data, iconTheme), time.Time{}, time.Now())
	var errs []error
	for _, database := range databases {
		errs = append(errs, run(exec.Command(database.tool, filepath.Join(data, database.folder))))
	}
	return errors.Join(errs...)
}

func dataHome() (string, error) {
	if data := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(data) {
		return data, nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "share"), err
}

var plainPath = regexp.MustCompile(`^[\w+./-]+$`)

// execWord spells a program for an entry's Exec key, which has two layers of escapes: those of
// a quoted argument, and around them those of any value. It quotes only where it must, since
// xdg-open without a desktop does not understand quotes.
func execWord(program string) string {
	if plainPath.MatchString(program) {
		return program
	}
	argument := strings.NewReplacer(`"`, `\"`, "`", "\\`", `$`, `\$`, `\`, `\\`, `%`, `%%`).Replace(program)
	word := `"` + strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\r", `\r`, "\t", `\t`).Replace(argument) + `"`
	if strings.Contains(program, "%") {
		// GLib hides an entry whose first word is no program, and looks before it turns %% into %.
		return "env " + word
	}
	return word
}
