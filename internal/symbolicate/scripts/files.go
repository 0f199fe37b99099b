package scripts

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zip"

	"tokay/internal/pathname"
	"tokay/internal/symbolicate/sourcemap"
)

const (
	memberSeparator = pathname.MemberMark
	// maxEntries bounds the walk of one folder. Firefox's checkout has about 400,000 files.
	maxEntries = 2_000_000
)

var errNotRegular = errors.New("it is not a regular file")

// file is a map or a generated script among the user's files.
type file struct {
	path string
	// archive and member are set for a member of a zip.
	archive, member string
	// given is set if the user named the file itself, and not a folder around it.
	given bool

	identifying sync.Once
	identity    mapHeader
}

// fileAt understands a path and "archive.zip!/member".
func fileAt(name string) *file {
	archive, member := pathname.SplitMember(name)
	if member != "" && isRegular(archive) {
		return &file{path: name, archive: archive, member: member}
	}
	return &file{path: name}
}

func isRegular(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.Mode().IsRegular()
}

// name is the last part of the path, as it is before compression.
func (f *file) name() string {
	return strings.TrimSuffix(path.Base(filepath.ToSlash(f.path)), ".gz")
}

func isMapName(name string) bool {
	name = strings.TrimSuffix(strings.ToLower(name), ".gz")
	name = strings.TrimSuffix(name, ".json")
	return strings.HasSuffix(name, ".map") && !strings.HasSuffix(name, ".css.map")
}

func isScriptName(name string) bool {
	return slices.Contains([]string{".js", ".mjs", ".cjs"}, strings.ToLower(path.Ext(name)))
}

// read returns the file's content, inflated if it is compressed with gzip.
func (f *file) read() ([]byte, error) {
	data, err := f.readStored()
	if err != nil || !bytes.HasPrefix(data, []byte("\x1f\x8b")) {
		return data, err
	}
	inflated, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return readLimited(inflated, 0)
}

func (f *file) readStored() ([]byte, error) {
	if f.archive == "" {
		return readRegular(f.path, sourcemap.MaxSize)
	}
	archive, err := zip.OpenReader(f.archive)
	if err != nil {
		return nil, err
	}
	defer archive.Close()
	at := slices.IndexFunc(archive.File, func(member *zip.File) bool { return memberName(member) == f.member })
	if at < 0 {
		return nil, fs.ErrNotExist
	}
	member := archive.File[at]
	if member.UncompressedSize64 > sourcemap.MaxSize {
		return nil, sourcemap.ErrTooLarge
	}
	content, err := member.Open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	return readLimited(content, int64(member.UncompressedSize64))
}

// memberName mends the backslashes of some Windows tools.
func memberName(member *zip.File) string { return strings.ReplaceAll(member.Name, `\`, "/") }

// readRegular refuses pipes and devices, since reading them might never end.
func readRegular(name string, limit int64) ([]byte, error) {
	info, err := os.Stat(name)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errNotRegular
	case info.Size() > limit:
		return nil, sourcemap.ErrTooLarge
	case info.Size() == 0:
		return nil, errors.New("it is empty")
	}
	return os.ReadFile(name)
}

// readLimited reads a stream whose size is expected, or 0 if that is unknown.
func readLimited(r io.Reader, expected int64) ([]byte, error) {
	content := bytes.NewBuffer(make([]byte, 0, expected+bytes.MinRead))
	_, err := content.ReadFrom(io.LimitReader(r, sourcemap.MaxSize+1))
	if content.Len() > sourcemap.MaxSize {
		return nil, sourcemap.ErrTooLarge
	}
	return content.Bytes(), err
}

// mapHeader is what a map says of the script that it belongs to. Either field may be empty.
type mapHeader struct{ file, debugID string }

// header reads a map the first time that it is called.
func (f *file) header() mapHeader {
	f.identifying.Do(func() {
		parsed, err := Load(f.path)
		if err == nil {
			f.identity = mapHeader{fileNameOf(parsed.File), parsed.DebugID}
		}
	})
	return f.identity
}

// listing holds the maps and scripts under one of the user's paths.
type listing struct {
	byName map[string][]*file
	maps   []*file
	// byStem holds the maps whose names have a content hash, by the name without it.
	byStem map[string][]*file
	// problem says why the listing is incomplete, or is "".
	problem string
}

func (l *listing) add(f *file) {
	name := f.name()
	l.byName[name] = append(l.byName[name], f)
	if isScriptName(name) {
		return
	}
	l.maps = append(l.maps, f)
	if stem := stemOf(strings.TrimSuffix(name, ".map")); stem != "" {
		l.byStem[stem] = append(l.byStem[stem], f)
	}
}

var hashedName = regexp.MustCompile(`^(.+?)[.-]([\w-]{8}|[0-9a-f]{9,})((?:\.chunk|\.bundle|\.min)?\.[mc]?js)$`)

// stemOf returns a script's name without the hash of its content, or "" if it has none.
func stemOf(name string) string {
	parts := hashedName.FindStringSubmatch(name)
	// A word of the same length has no digit, and no capital.
	if parts == nil || !strings.ContainsAny(parts[2], "0123456789") && parts[2] == strings.ToLower(parts[2]) {
		return ""
	}
	return parts[1] + parts[3]
}

// list finds the maps and scripts in a folder or a zip, or takes a file for one. It fails only if ctx ends.
func list(ctx context.Context, root string) (*listing, error) {
	l := &listing{byName: map[string][]*file{}, byStem: map[string][]*file{}}
	info, err := os.Stat(root)
	given := fileAt(root)
	given.given = true
	switch {
	case err == nil && info.IsDir():
		walker := walker{listing: l, entered: map[string]bool{}}
		walker.walk(ctx, root)
	case err != nil && given.archive == "":
	case isMapName(root) || isScriptName(root) || startsAsMap(root):
		l.add(given)
	case given.archive != "":
		l.addMembers(given.archive, given.member)
	case isRegular(root):
		l.addMembers(root, "")
	}
	return l, ctx.Err()
}

// addMembers adds those below a folder of a zip, which is "" for all of it.
func (l *listing) addMembers(root, folder string) {
	archive, err := zip.OpenReader(root)
	if err != nil {
		return // It is some other file, such as a binary.
	}
	defer archive.Close()
	for _, member := range archive.File {
		name := memberName(member)
		isOfBuild := isMapName(name) || isScriptName(name)
		if isOfBuild && pathname.InFolder(name, folder) && !strings.HasPrefix(name, "__MACOSX/") && !isDependency(name) {
			l.add(&file{path: root + memberSeparator + name, archive: root, member: name})
		}
	}
}

// skippedFolders are large, and hold nothing that a site serves under its own names.
var skippedFolders = []string{".git", ".hg", "node_modules"}

type walker struct {
	*listing
	// entered holds the targets of the links that were followed, so that a loop ends.
	entered map[string]bool
	entries int
}

func (w *walker) walk(ctx context.Context, folder string) {
	entries, err := os.ReadDir(folder)
	if err != nil && w.entries == 0 {
		w.problem = "The folder " + folder + " cannot be read."
	}
	for _, entry := range entries {
		w.entries++
		if w.entries > maxEntries {
			w.problem = "A folder holds too many files, so the search for source maps ended at " + folder + "."
		}
		if w.entries > maxEntries || ctx.Err() != nil {
			return
		}
		switch name := entry.Name(); {
		case slices.Contains(skippedFolders, name):
		case entry.IsDir():
			w.walk(ctx, filepath.Join(folder, name))
		case isMapName(name) || isScriptName(name):
			w.add(&file{path: filepath.Join(folder, name)})
		case entry.Type() == fs.ModeSymlink:
			w.follow(ctx, filepath.Join(folder, name))
		}
	}
}

// follow enters a linked folder, unless the link leads back up.
func (w *walker) follow(ctx context.Context, link string) {
	info, err := os.Stat(link)
	if err != nil || !info.IsDir() {
		return
	}
	target, _ := filepath.EvalSymlinks(link)
	around, _ := filepath.EvalSymlinks(filepath.Dir(link))
	separator := string(filepath.Separator)
	if w.entered[target] || strings.HasPrefix(around+separator, strings.TrimSuffix(target, separator)+separator) {
		return
	}
	w.entered[target] = true
	w.walk(ctx, link)
}

var mapStart = regexp.MustCompile(`^(\x{feff})?(\)\]\}.*\n)?\s*\{(?s:.*)"(mappings|sections|sources)"\s*:\s*["\[]`)

// startsAsMap recognises a map of any name by its first bytes.
func startsAsMap(name string) bool {
	const headSize = 1024
	if !isRegular(name) {
		return false
	}
	opened, err := os.Open(name)
	if err != nil {
		return false
	}
	defer opened.Close()
	head, _ := io.ReadAll(io.LimitReader(opened, headSize))
	return mapStart.Match(head) && !bytes.Contains(head, []byte(`"meta"`))
}

// HoldsMaps reports whether a folder, a zip or a file holds a source map. It is false if ctx ends.
func HoldsMaps(ctx context.Context, root string) bool {
	const mostScriptsRead = 100
	l, err := list(ctx, root)
	if err != nil {
		return false
	}
	// Linkers write files named .map too.
	isMap := func(f *file) bool { return isScriptName(withoutExtension(f.name())) || startsAsMap(f.path) }
	if slices.ContainsFunc(l.maps, isMap) {
		return true
	}
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(l.byName)), isMapName)
	for _, name := range names[:min(len(names), mostScriptsRead)] {
		text, _ := l.byName[name][0].read()
		if sourcemap.IsInline(sourcemap.LinksOf(string(text)).MapURL) {
			return true
		}
	}
	return false
}
