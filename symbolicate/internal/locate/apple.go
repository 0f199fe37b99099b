package locate

import (
	"os"
	"path/filepath"
	"strings"
)

// cacheFolders are where Apple's systems keep their dyld shared caches.
var cacheFolders = []string{
	"/System/Volumes/Preboot/Cryptexes/OS/System/Library/dyld", // since macOS 13
	"/System/Library/dyld", // macOS 11 and 12
	"/private/var/db/dyld", // before
	"/private/preboot/Cryptexes/OS/System/Library/Caches/com.apple.dyld", // since iOS 16
	"/System/Library/Caches/com.apple.dyld",                              // before
}

// IsAppleSystemLibrary reports whether the module's path is one that a dyld shared cache may hold.
func (m Module) IsAppleSystemLibrary() bool {
	isDylib := strings.HasSuffix(m.Path, ".dylib")
	if strings.HasPrefix(m.Path, "/System/") {
		return isDylib || strings.Contains(m.Path, ".framework/") || strings.Contains(m.Path, ".bundle/")
	}
	return isDylib && strings.HasPrefix(m.Path, "/usr/lib/") || m.Path == "/usr/lib/dyld"
}

// deviceSupport returns the folders into which Xcode has copied the system files of connected devices.
func deviceSupport(home string) []string {
	if home == "" {
		return nil
	}
	var roots []string
	for _, platform := range FilesIn(filepath.Join(home, "Library", "Developer", "Xcode"), "") {
		if !strings.HasSuffix(platform, " DeviceSupport") {
			continue
		}
		for _, device := range FilesIn(platform, "") {
			roots = append(roots, filepath.Join(device, "Symbols"))
		}
	}
	return roots
}

// SharedCacheFolders lists the folders of this machine that may hold a dyld shared cache with a module in it.
func (e *Environment) SharedCacheFolders(m Module) []string {
	if !e.isThisMachine || !m.IsAppleSystemLibrary() {
		return nil
	}
	var folders []string
	for _, root := range append([]string{""}, deviceSupport(e.home)...) {
		for _, folder := range cacheFolders {
			path := filepath.Join(root, folder)
			_, err := os.Stat(path)
			if err == nil {
				folders = append(folders, path)
			}
		}
	}
	return folders
}

// extractedByXcode lists the copies of a module that Xcode took out of the caches of devices.
func (e *Environment) extractedByXcode(m Module) []string {
	if !m.IsAppleSystemLibrary() || !filepath.IsLocal(m.Path[1:]) {
		return nil
	}
	var paths []string
	for _, root := range deviceSupport(e.home) {
		paths = append(paths, filepath.Join(root, m.Path))
	}
	return paths
}
