package desktop

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// The bundle's Info.plist declares the file types. Launch Services reads it by itself once
// the bundle is in an Applications folder; this tool makes it do so wherever the bundle is.
const lsregister = "/System/Library/Frameworks/CoreServices.framework/Frameworks/LaunchServices.framework/Support/lsregister"

func install(program string) ([]string, error) {
	return register(program, "-f")
}

func uninstall() ([]string, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return register(program, "-u")
}

func register(program, action string) ([]string, error) {
	program, err := filepath.EvalSymlinks(program)
	if err != nil {
		return nil, err
	}
	bundle, inBundle := strings.CutSuffix(filepath.Dir(program), "/Contents/MacOS")
	if !inBundle {
		return nil, errors.New("macOS takes file types from a bundle: run the tokay inside Tokay.app, which 'make install' builds")
	}
	if err := run(exec.Command(lsregister, action, bundle)); err != nil {
		return nil, err
	}
	return []string{bundle}, nil
}
