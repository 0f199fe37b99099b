// Package desktop registers Tokay with the user's desktop, so that a double-click opens a profile.
package desktop

import "os"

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
