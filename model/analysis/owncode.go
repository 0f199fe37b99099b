package analysis

import (
	"path"
	"slices"
	"strings"

	"tokay/model"
)

// IsOwn reports whether a function is the user's own code, which is the code that they can change.
//
// A script's function is, unless it is the browser's, lies in node_modules, or is in a source map's ignoreList.
// So a bundle without a map is own code as a whole. Native code is own code only in a profile without such
// scripts, and only outside the browser, the system's libraries and its language's standard library.
// A label never is.
func (t *Functions) IsOwn(id FuncID) bool {
	fn := t.all[id]
	switch {
	case fn.Kind == model.Script:
		return isOwnScript(fn)
	case fn.Kind == model.Label:
		return false
	case fn.Kind == model.Unnamed && fn.Lib == none:
		return false
	}
	return t.ownLibs()[fn.Lib+1] && !isStandardLibrary(fn)
}

// otherCodeName is the name of the row for which IsOtherCode holds.
const otherCodeName = "(not your code)"

// IsOtherCode reports whether the function is the row that Query.OwnCode shows for the outermost frames
// of a stack, which have no caller in own code. Its self time is that of the stacks without any own code.
func (f *Function) IsOtherCode() bool { return f.otherCode }

func isOwnScript(fn *Function) bool {
	if fn.File == "" || fn.Ignored {
		return false
	}
	for _, file := range [...]string{fn.File, fn.Script} {
		if isRuntimeScript(file) || strings.Contains(slashed(file), packagesFolder) {
			return false
		}
	}
	return true
}

// packagesFolder is where npm, pnpm and Yarn install packages.
const packagesFolder = "node_modules/"

// selfHosted is the file of the built-in functions that Firefox has written in JavaScript.
const selfHosted = "self-hosted"

// runtimeSchemes start the URLs of the scripts of browsers, of their extensions, and of Node.js.
var runtimeSchemes = []string{
	"chrome", "resource", "moz-src", "jar", "about", "moz-extension", "chrome-extension", "safari-web-extension",
	"extensions", "devtools", "node",
}

// isRuntimeScript reports whether a script comes with the program that runs it.
func isRuntimeScript(url string) bool {
	scheme, _, hasScheme := strings.Cut(url, ":")
	return url == selfHosted || hasScheme && slices.Contains(runtimeSchemes, scheme)
}

// slashed returns a path from any system with forward slashes.
func slashed(file string) string { return strings.ReplaceAll(file, `\`, "/") }

// findOwnLibs reports for each LibID + 1 whether the library can hold own code.
func (t *Functions) findOwnLibs() []bool {
	libs := t.profile.Libs
	own := make([]bool, len(libs)+1)
	hasOwnScripts := slices.ContainsFunc(t.groupOf(none).funcs, func(fn *Function) bool {
		return fn.Kind == model.Script && isOwnScript(fn)
	})
	if hasOwnScripts {
		return own
	}
	browserFolders := map[string]bool{}
	for id := range libs {
		if isGecko(libs[id].Name) {
			browserFolders[path.Dir(slashed(libs[id].Path))] = true
		}
	}
	own[0] = len(browserFolders) == 0
	for id := range libs {
		isBrowser := browserFolders[path.Dir(slashed(libs[id].Path))]
		own[id+1] = !isBrowser && !isSystemLibrary(&libs[id])
	}
	return own
}

// isGecko reports whether a library is Firefox's engine. The rest of the browser lies in the same folder.
func isGecko(name string) bool {
	return name == "libxul.so" || name == "XUL" || strings.EqualFold(name, "xul.dll")
}

var (
	// systemFolders are in lower case, and without a drive's letter.
	systemFolders = []string{
		"/lib/", "/lib32/", "/lib64/", "/libexec/", "/usr/lib/", "/usr/lib32/", "/usr/lib64/", "/usr/libexec/",
		"/system/", "/apex/", "/vendor/", "/windows/", "/systemroot/",
	}
	// systemNames start the names of libraries that are the system's wherever they lie, in lower case.
	systemNames = []string{
		"[", "linux-vdso", "vmlinux", "ld-linux", "ld-musl", "ld-2.", "libc.", "libc-2.", "libm.", "libm-2.",
		"libdl.", "librt.", "libpthread", "libgcc_s", "libstdc++", "libc++", "libstd-", "libsystem_", "libobjc.",
		"libdispatch.", "libdyld.", "ntdll.", "ntoskrnl.", "kernel32.", "kernelbase.", "user32.", "win32u.",
		"ucrtbase", "msvcrt.", "msvcp1", "vcruntime",
	}
)

func isSystemLibrary(lib *model.Lib) bool {
	file := strings.ToLower(slashed(lib.Path))
	if len(file) > 1 && file[1] == ':' {
		file = file[2:]
	}
	return hasAnyPrefix(file, systemFolders) || hasAnyPrefix(strings.ToLower(lib.Name), systemNames)
}

func hasAnyPrefix(text string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}
