// Package desktop registers Tokay with the user's desktop, so that a double-click opens a profile.
package desktop

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
)

// Install registers the menu entry, the icon and the file types for this user and the running
// program. It returns the files or registry keys that it wrote.
func Install() ([]string, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return install(program)
}

// Uninstall undoes Install, and returns what it found to remove.
func Uninstall() ([]string, error) {
	return uninstall()
}

// run runs one of the system's tools, whose output matters only if it fails.
func run(tool *exec.Cmd) error {
	if output, err := tool.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w: %s", tool.Args[0], err, strings.TrimSpace(string(output)))
	}
	return nil
}
