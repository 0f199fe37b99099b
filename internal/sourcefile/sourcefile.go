// Package sourcefile tells the kinds of C and C++ source file apart by their names.
//
// A path may come from any system. The package touches no file and imports nothing of Tokay's.
package sourcefile

import (
	"path"
	"strings"
)

// IsCompiled reports whether a file is one that is handed to the compiler, and not included.
func IsCompiled(file string) bool {
	switch extension(file) {
	case ".c", ".cc", ".cpp", ".cxx", ".c++", ".m", ".mm":
		return true
	}
	return false
}

// IsHeader reports whether a file is a header. Those of the C++ library have no extension.
func IsHeader(file string) bool {
	switch extension(file) {
	case ".h", ".hh", ".hpp", ".hxx", ".h++", ".inl", ".ipp", ".tcc":
		return true
	case "":
		return file != ""
	}
	return false
}

// Key returns a text that is equal for the paths by which one build may know one file.
// A header is known by its last name alone, because builds reach headers through links and copies.
func Key(file string) string {
	isWindows := strings.Contains(file, `\`) || len(file) > 1 && file[1] == ':'
	if isWindows {
		file = strings.ToLower(strings.ReplaceAll(file, `\`, "/"))
	}
	switch {
	case file == "":
		return ""
	case IsHeader(file):
		return path.Base(file)
	}
	return path.Clean(file)
}

func extension(file string) string {
	for at := len(file) - 1; at >= 0 && file[at] != '/' && file[at] != '\\'; at-- {
		if file[at] == '.' {
			return strings.ToLower(file[at:])
		}
	}
	return ""
}
