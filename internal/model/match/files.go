package match

import (
	"cmp"
	"regexp"
	"strings"
)

// A file's path or URL changes between runs: another port, another build folder, another hash in its name.
// Files are therefore matched by one spelling after another, from the strictest to the loosest.

// A spelling returns the part of a path or URL that must be equal for two files to match.
type spelling func(file string) string

var (
	// hostSpellings let a URL change its port and query. They are all that applies to the URL in a label.
	hostSpellings = []spelling{asRecorded, withoutPort, hostAndPath}
	// pathSpellings also let it change its host.
	pathSpellings = []spelling{asRecorded, withoutPort, hostAndPath, pathOf}
	// allSpellings also let a file change its folder and the hash in its name.
	allSpellings = []spelling{
		asRecorded, withoutPort, hostAndPath, pathOf, lastParts(3), lastParts(2), lastParts(1), withoutHash,
	}
)

var (
	// An add-on's host is a random ID that differs for each installation, so it counts as a port.
	portPattern = regexp.MustCompile(`^(moz-extension://)[^/]*|^([^/]*//[^/]*):\d+`)
	hashPattern = regexp.MustCompile(`[.-]([0-9a-fA-F]{6,}|\w{8})(\.|$)`)
)

func asRecorded(file string) string { return file }

func withoutPort(file string) string { return portPattern.ReplaceAllString(file, "$1$2") }

// hostAndPath also drops the number that Firefox appends to some scripts, as in "run.js[4]".
func hostAndPath(file string) string {
	file = withoutPort(file)
	_, rest, ok := strings.Cut(file, "://")
	if ok {
		file = rest
	}
	end := strings.IndexAny(file, "?#")
	if end < 0 && strings.HasSuffix(file, "]") {
		end = strings.LastIndexByte(file, '[')
	}
	if end >= 0 {
		file = file[:end]
	}
	return strings.ReplaceAll(file, `\`, "/")
}

func pathOf(file string) string {
	if !strings.Contains(file, "://") {
		return hostAndPath(file)
	}
	_, path, _ := strings.Cut(hostAndPath(file), "/")
	return "/" + path
}

func lastParts(count int) spelling {
	return func(file string) string {
		parts := strings.Split(pathOf(file), "/")
		return strings.Join(parts[max(0, len(parts)-count):], "/")
	}
}

func fileName(file string) string { return lastParts(1)(file) }

func withoutHash(file string) string { return hashPattern.ReplaceAllString(fileName(file), "$2") }

// ScriptName returns what the URL of a script keeps from one build to the next: its file's name, without a hash.
func ScriptName(url string) string { return cmp.Or(withoutHash(url), hostAndPath(url)) }

// fileID is equal for files of the two sides that match.
type fileID int32

// unmatchedFile is the ID of every file that only one side has. It may have been renamed.
const unmatchedFile fileID = 0

// fileSets holds some files of each side.
type fileSets [2]map[string]bool

func newFileSets() fileSets { return fileSets{{}, {}} }

// fileMatcher gives IDs to the files of both sides.
type fileMatcher struct {
	ids  [2]map[string]fileID
	last fileID
}

func newFileMatcher() *fileMatcher { return &fileMatcher{ids: [2]map[string]fileID{{}, {}}} }

// match gives an ID to each file that has none yet, under the first spelling that both sides share.
func (m *fileMatcher) match(files fileSets, spellings []spelling) {
	for _, spell := range spellings {
		bySpelling := [2]map[string][]string{{}, {}}
		for side := range files {
			for file := range files[side] {
				if m.ids[side][file] == unmatchedFile {
					key := spell(file)
					bySpelling[side][key] = append(bySpelling[side][key], file)
				}
			}
		}
		for key, earlier := range bySpelling[before] {
			later := bySpelling[after][key]
			if len(later) > 0 {
				m.last++
				m.assign(before, earlier)
				m.assign(after, later)
			}
		}
	}
}

func (m *fileMatcher) assign(side int, files []string) {
	for _, file := range files {
		m.ids[side][file] = m.last
	}
}
