package app

import (
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/klauspost/compress/zip"

	"tokay/internal/model/load"
	"tokay/internal/pathname"
	"tokay/internal/symbolicate/scripts"
)

// SortDropped splits paths or file:// URIs into profiles to open, and folders, binaries,
// symbol files and their archives for AddFolders. A damaged profile counts as a profile,
// so that opening it tells the user what is wrong.
func SortDropped(dropped []string) (profiles []Input, symbols []string) {
	for _, name := range absolutePaths(dropped) {
		if holdsProfiles(name) {
			profiles = append(profiles, Input{Path: name})
		} else {
			symbols = append(symbols, name)
		}
	}
	return profiles, symbols
}

func holdsProfiles(name string) bool {
	// Among an app's many JSON files, some begin as a profile does.
	if !isRegular(name) || strings.EqualFold(filepath.Ext(name), ".apk") || scripts.IsMap(name) {
		return false
	}
	if members, err := ZipProfiles(name); err == nil {
		return len(members) > 0
	}
	return load.NamedLikeProfile(name) || sniff(func() (io.ReadCloser, error) { return os.Open(name) })
}

// ZipProfiles lists the profiles in a zip, in its order. It fails for any other kind of file.
func ZipProfiles(name string) ([]Input, error) { return zipMembers(name, "", load.HoldsProfile) }

func zipMembers(name, folder string, wanted func(*zip.File) bool) ([]Input, error) {
	archive, err := openZip(name)
	if err != nil {
		return nil, &FileError{name, err}
	}
	var inputs []Input
	for i, member := range archive.reader.File {
		if pathname.InFolder(member.Name, folder) && !isCompanion(member.Name) && wanted(member) {
			inputs = append(inputs, Input{Path: name, Member: archive.names[i]})
		}
	}
	return inputs, archive.release()
}

// isCompanion recognises the files that samply, perf and macOS leave beside a profile. perf's is the
// recording that the profile has replaced. A source map counts too, because it begins as a profile does.
func isCompanion(slashed string) bool {
	return strings.HasSuffix(slashed, ".syms.json") || strings.HasSuffix(slashed, ".data.old") ||
		strings.HasPrefix(path.Base(slashed), "._") || strings.EqualFold(path.Ext(slashed), ".map")
}

func sniff(open func() (io.ReadCloser, error)) bool {
	file, err := open()
	if err != nil {
		return false
	}
	defer file.Close()
	return load.Sniff(file)
}

// isOtherJSON tells a file such as a test farm's results from a profile that is damaged.
func (s *source) isOtherJSON() bool {
	file, err := s.openText()
	if err != nil {
		return false
	}
	defer file.Close()
	return jsontext.NewDecoder(file).SkipValue() == nil
}
