package record

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

var errNoFirefox = errors.New("found no Firefox: install it, or give the path of its program")

// findInstalled returns the program of an installed Firefox.
func findInstalled() (string, error) {
	for _, candidate := range append(usualPrograms(runtime.GOOS), registeredPrograms()...) {
		if program, err := exec.LookPath(candidate); err == nil {
			return program, nil
		}
	}
	return "", errNoFirefox
}

// usualPrograms lists names to look for on PATH, then the places that installers choose.
func usualPrograms(goos string) []string {
	programs := []string{"firefox", "firefox-esr", "firefox-beta", "firefox-devedition", "firefox-developer-edition", "firefox-nightly"}
	for _, edition := range []string{"Firefox", "Firefox Developer Edition", "Firefox Nightly"} {
		switch goos {
		case "darwin":
			for _, root := range []string{"/", os.Getenv("HOME")} {
				programs = append(programs, bundleProgram(filepath.Join(root, "Applications", edition+".app")))
			}
		case "windows":
			for _, root := range []string{"ProgramFiles", "ProgramFiles(x86)", "LocalAppData"} {
				if os.Getenv(root) == "" {
					continue
				}
				programs = append(programs,
					filepath.Join(os.Getenv(root), "Mozilla "+edition, "firefox.exe"),
					filepath.Join(os.Getenv(root), edition, "firefox.exe"))
			}
		}
	}
	return programs
}

func bundleProgram(bundle string) string {
	return filepath.Join(bundle, "Contents", "MacOS", "firefox")
}

// resolve turns the user's choice, which may be empty or a macOS bundle, into a program.
func resolve(choice string) (string, error) {
	if choice == "" {
		return findInstalled()
	}
	if filepath.Ext(filepath.Clean(choice)) == ".app" {
		choice = bundleProgram(choice)
	}
	program, err := exec.LookPath(choice)
	if err != nil {
		return "", &os.PathError{Op: "cannot run", Path: choice, Err: withoutPath(errors.Unwrap(err))}
	}
	return program, nil
}

// withoutPath returns an error's bare cause, for a message that names the file itself.
func withoutPath(err error) error {
	if named, ok := errors.AsType[*os.PathError](err); ok {
		return named.Err
	}
	return err
}
