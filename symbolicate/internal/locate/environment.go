package locate

// This file reads the variables by which other tools are told where symbols are. They are defined
// by the debuginfod-client-config(7) manual page, and by Microsoft's "Symbol path for Windows
// debuggers" and "Advanced SymSrv Use".

import (
	"cmp"
	"errors"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"tokay/internal/pathname"
)

var (
	errNetworkPath = errors.New("network paths are never opened")
	errNoSuchKind  = errors.New("it is not an http://, https:// or file:// URL")
)

// Environment holds the places of debuginfod clients, Windows debuggers, perf, Xcode and the kernel.
// Its folders belong to those tools, so they are only read. The zero value names none.
type Environment struct {
	// DebuginfodURLs and SymstoreURLs are servers. Each has the scheme http or https.
	DebuginfodURLs, SymstoreURLs []string

	// buildIDFolders hold ID/debuginfo and ID/executable.
	buildIDFolders []string
	// windowsFolders hold files directly or in the layout of a Symstore.
	windowsFolders []string

	// perfCache is the folder in which perf keeps the files of its recordings.
	perfCache string
	// home is the user's folder, under which Xcode keeps the files of devices.
	home string
	// isThisMachine allows what the running kernel offers, and the system's own folders.
	isThisMachine bool

	skippedDebuginfod, skippedWindows []Skipped
}

// Skipped is a place that is named for a module and cannot be searched.
type Skipped struct {
	Path   string
	Reason error
}

// ReadEnvironment reads the variables. It touches no file and opens no connection.
func ReadEnvironment() Environment {
	e := Environment{isThisMachine: true, home: os.Getenv("HOME")}
	e.perfCache = perfCache(e.home)
	for entry := range strings.FieldsSeq(os.Getenv("DEBUGINFOD_URLS")) {
		e.addDebuginfodEntry(entry)
	}
	e.buildIDFolders = append(e.buildIDFolders, debuginfodCaches()...)
	// Debuggers search the alternative path first.
	for _, variable := range []string{"_NT_ALT_SYMBOL_PATH", "_NT_SYMBOL_PATH"} {
		for element := range strings.SplitSeq(os.Getenv(variable), ";") {
			e.addSymbolPathElement(element)
		}
	}
	return e
}

func (e *Environment) addDebuginfodEntry(entry string) {
	if strings.HasPrefix(entry, "ima:") {
		return // It is an option for the entries that follow.
	}
	if !strings.Contains(entry, "://") && !strings.HasPrefix(entry, "file:/") {
		entry = "http://" + entry
	}
	u, err := url.Parse(entry)
	switch {
	case err != nil:
		// The entry is not shown, since it may hold a password.
		e.skippedDebuginfod = append(e.skippedDebuginfod, Skipped{"an entry of DEBUGINFOD_URLS", errNoSuchKind})
	case isServerURL(entry) && u.Host != "":
		e.DebuginfodURLs = append(e.DebuginfodURLs, entry)
	case u.Scheme != "file":
		e.skippedDebuginfod = append(e.skippedDebuginfod, Skipped{u.Redacted(), errNoSuchKind})
	case u.Host != "" && u.Host != "localhost" || pathname.IsNetwork(u.Path):
		e.skippedDebuginfod = append(e.skippedDebuginfod, Skipped{u.Redacted(), errNetworkPath})
	default:
		e.buildIDFolders = append(e.buildIDFolders, filepath.Join(pathOfFileURL(u), "buildid"))
	}
}

func isServerURL(text string) bool {
	text = strings.ToLower(text)
	return strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://")
}

// pathOfFileURL drops the slash that a URL puts before the letter of a drive.
func pathOfFileURL(u *url.URL) string {
	withoutSlash := strings.TrimPrefix(u.Path, "/")
	if filepath.VolumeName(withoutSlash) != "" {
		return withoutSlash
	}
	return u.Path
}

// debuginfodCaches returns the folders in which gdb, perf and other clients keep their downloads.
func debuginfodCaches() []string {
	chosen := os.Getenv("DEBUGINFOD_CACHE_PATH")
	if pathname.IsNetwork(chosen) {
		return nil
	}
	if chosen != "" {
		return []string{absolute(chosen)}
	}
	var folders []string
	cacheHome := os.Getenv("XDG_CACHE_HOME")
	home := os.Getenv("HOME")
	if home != "" {
		folders = append(folders, filepath.Join(home, ".debuginfod_client_cache"))
		cacheHome = cmp.Or(cacheHome, filepath.Join(home, ".cache"))
	}
	if cacheHome != "" {
		folders = append(folders, filepath.Join(cacheHome, "debuginfod_client"))
	}
	return folders
}

func perfCache(home string) string {
	chosen := os.Getenv("PERF_BUILDID_DIR")
	switch {
	case pathname.IsNetwork(chosen):
		return ""
	case chosen != "":
		return absolute(chosen)
	case home != "":
		return filepath.Join(home, ".debug")
	}
	return ""
}

// addSymbolPathElement takes a folder, "cache*FOLDER", "srv*STORE*STORE…" or "symsrv*DLL*STORE…".
// Each store is a folder or a server, and an empty one stands for the debuggers' default folder.
func (e *Environment) addSymbolPathElement(element string) {
	parts := strings.Split(element, "*")
	for i, part := range parts {
		parts[i] = strings.Trim(part, " \t\r\n\"")
	}
	var stores []string
	switch keyword := strings.ToLower(parts[0]); {
	case len(parts) == 1 && keyword != "":
		stores = parts
	case keyword == "srv" || keyword == "cache":
		stores = parts[1:]
	case keyword == "symsrv":
		stores = parts[2:]
	}
	for _, store := range stores {
		e.addWindowsStore(cmp.Or(store, defaultWindowsStore()))
	}
}

func (e *Environment) addWindowsStore(store string) {
	switch {
	case store == "":
	case isServerURL(store):
		e.SymstoreURLs = append(e.SymstoreURLs, store)
	case pathname.IsNetwork(store):
		e.skippedWindows = append(e.skippedWindows, Skipped{store, errNetworkPath})
	case !slices.Contains(e.windowsFolders, absolute(store)):
		e.windowsFolders = append(e.windowsFolders, absolute(store))
	}
}

// defaultWindowsStore returns "sym" in the debuggers' home folder, or "" if they have none.
func defaultWindowsStore() string {
	home := os.Getenv("DBGHELP_HOMEDIR")
	if home != "" {
		return filepath.Join(home, "sym")
	}
	programData := os.Getenv("ProgramData")
	if programData != "" {
		return filepath.Join(programData, "dbg", "sym")
	}
	return ""
}

func absolute(path string) string {
	full, err := filepath.Abs(path)
	if err != nil {
		return path
	}
	return full
}

// paths lists where in the folders a module's files may be.
func (e *Environment) paths(m Module) []string {
	if m.Windows() {
		return e.windowsPaths(m)
	}
	running, _ := e.fromRunningKernel(m)
	paths := slices.Concat(e.installedKernelFiles(m), running, e.extractedByXcode(m))
	if !IsID(m.CodeID) {
		return paths
	}
	for _, folder := range e.buildIDFolders {
		dir := filepath.Join(folder, m.CodeID)
		paths = append(paths, filepath.Join(dir, "debuginfo"), filepath.Join(dir, "executable"))
	}
	return paths
}

// windowsPaths covers what a debugger tries in a folder: the folder itself, "dll" and "symbols/dll"
// for a DLL, and the layout of a store.
func (e *Environment) windowsPaths(m Module) []string {
	extension := strings.ToLower(strings.TrimPrefix(path.Ext(Base(m.Name)), "."))
	var paths []string
	for _, folder := range e.windowsFolders {
		paths = append(paths, m.inFolder(folder)...)
		paths = append(paths, m.inFolder(filepath.Join(folder, extension))...)
		paths = append(paths, m.inFolder(filepath.Join(folder, "symbols", extension))...)
		paths = append(paths, m.inStore(folder)...)
	}
	return paths
}

func (e *Environment) skipped(m Module) []Skipped {
	_, running := e.fromRunningKernel(m)
	switch {
	case m.Windows():
		return slices.Clone(e.skippedWindows)
	case IsID(m.CodeID):
		return slices.Concat(running, e.skippedDebuginfod)
	}
	return running
}
