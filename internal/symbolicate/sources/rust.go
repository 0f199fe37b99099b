package sources

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// crateName matches a crate's folder, which is its name and its version.
const crateName = `(\w[\w-]*-\d+\.\d+\.\d+[\w.+-]*)`

// cratePaths are the ways to name a crate's file: samply's, Cargo's on any machine, and that of the crates
// inside Rust's standard library.
var cratePaths = []*regexp.Regexp{
	regexp.MustCompile(`^cargo:[^:]*:` + crateName + `:(.+)$`),
	regexp.MustCompile(`/registry/src/[^/]+/` + crateName + `/(.+)$`),
	regexp.MustCompile(`^/rust/deps/` + crateName + `/(.+)$`),
}

// Crate returns the name and version of the crate that a path lies in, such as "tokio-1.6.1", or "".
func Crate(recorded string) string {
	crate, _ := parseCrateFile(recorded)
	return crate
}

func parseCrateFile(recorded string) (crate, file string) {
	if len(recorded) > maxPath {
		return "", ""
	}
	for _, pattern := range cratePaths {
		if parts := pattern.FindStringSubmatch(strings.ReplaceAll(recorded, `\`, "/")); parts != nil {
			return parts[1], parts[2]
		}
	}
	return "", ""
}

// RustRevision returns the commit of the compiler whose standard library a path lies in, or "".
func RustRevision(recorded string) string {
	const commitDigits = 40
	file, ok := parseRepositoryFile(recorded)
	if !ok || file.repository != rustRepository || len(file.revision) != commitDigits {
		return ""
	}
	return file.revision
}

// Installed lists where Cargo and rustup may have put a file on this machine.
func Installed(recorded string) []string {
	if crate, file := parseCrateFile(recorded); crate != "" {
		var folders []string
		for _, registry := range foldersIn(toolFolder("CARGO_HOME", ".cargo"), "registry", "src") {
			folders = append(folders, filepath.Join(registry, crate))
		}
		return under(folders, file)
	}
	if revision := RustRevision(recorded); revision != "" {
		file, _ := parseRepositoryFile(recorded)
		return under(rustSources(revision), file.path)
	}
	return nil
}

// rustSources lists the rust-src folders of the toolchains that were built from a commit.
// Another toolchain has the same files with other lines.
func rustSources(revision string) []string {
	var folders []string
	for _, toolchain := range foldersIn(toolFolder("RUSTUP_HOME", ".rustup"), "toolchains") {
		library := filepath.Join(toolchain, "lib", "rustlib")
		manifest, _ := ReadFile(filepath.Join(library, "multirust-channel-manifest.toml"))
		if manifestIsOf(manifest, revision) {
			folders = append(folders, filepath.Join(library, "src", "rust"))
		}
	}
	return folders
}

// manifestIsOf goes by the compiler's version, such as "1.95.0 (59807616e 2026-04-14)", since the
// copy of the manifest that rustup keeps lacks the whole commit.
func manifestIsOf(manifest []byte, revision string) bool {
	const shortDigits = 9
	return bytes.Contains(manifest, []byte("("+revision[:shortDigits]+" "))
}

// toolFolder returns the folder that a variable names, or else one in the user's home. It is "" if there is neither.
func toolFolder(variable, name string) string {
	if chosen := os.Getenv(variable); chosen != "" {
		return chosen
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(home, name)
}

func foldersIn(root string, parts ...string) []string {
	if root == "" {
		return nil
	}
	folder := filepath.Join(root, filepath.Join(parts...))
	entries, _ := os.ReadDir(folder) // The tool need not be installed.
	var folders []string
	for _, entry := range entries {
		folders = append(folders, filepath.Join(folder, entry.Name()))
	}
	return folders
}

// under puts a recorded path under each folder, unless it would leave them.
func under(folders []string, file string) []string {
	cleaned, ok := CleanPath(file)
	if !ok || !filepath.IsLocal(cleaned) {
		return nil
	}
	var paths []string
	for _, folder := range folders {
		paths = append(paths, filepath.Join(folder, cleaned))
	}
	return paths
}
