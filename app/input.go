package app

import (
	"io"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"tokay/internal/pathname"
)

// Input says where a profile comes from: a file, the demo, or standard input if
// ParseInput says so.
type Input struct {
	Path   string
	Member string // of the zip at Path, if the profile is one of several; for runs and batches, it may be a folder
	Demo   bool

	stdin io.Reader
}

// ParseInput understands a path, a file:// URI, "profiles.zip!/member.json", and "-" for stdin.
func ParseInput(argument string, stdin io.Reader) Input {
	if argument == "-" && stdin != nil {
		return Input{stdin: stdin}
	}
	path, member := pathname.SplitMember(LocalPath(argument))
	return Input{Path: path, Member: member}
}

// LocalPath turns a file:// URI into a path, and leaves anything else as it is.
func LocalPath(argument string) string {
	uri, err := url.Parse(argument)
	if err != nil || uri.Scheme != "file" || uri.Path == "" {
		return argument
	}
	if strings.HasSuffix(uri.Host, ":") && filepath.VolumeName(uri.Host) != "" { // file://C:/profile.json
		return filepath.FromSlash(uri.Host + uri.Path)
	}
	if uri.Host != "" && uri.Host != "localhost" {
		return argument
	}
	if filepath.VolumeName(uri.Path[1:]) != "" { // file:///C:/profile.json
		return filepath.FromSlash(uri.Path[1:])
	}
	return filepath.FromSlash(uri.Path)
}

// String names the input in messages. For a file, ParseInput reads it back.
func (in Input) String() string {
	switch {
	case in.Demo:
		return "Demo"
	case in.stdin != nil:
		return "standard input"
	case in.Member != "":
		return in.Path + pathname.MemberMark + in.Member
	}
	return in.Path
}

// Name is short enough for a tab or a title.
func (in Input) Name() string { return path.Base(filepath.ToSlash(in.String())) }

// absolute returns the same input in a form that holds in any working folder.
func (in Input) absolute() Input {
	in.Path = absolute(in.Path)
	return in
}

// dir is the folder in which symbol files may lie beside the profile, if there is one.
func (in Input) dir() string {
	if !isRegular(in.Path) {
		return ""
	}
	return filepath.Dir(in.Path)
}

func absolute(name string) string {
	if full, err := filepath.Abs(name); err == nil && name != "" {
		return full
	}
	return name
}

func isRegular(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.Mode().IsRegular()
}

func exists(name string) bool { return statPath(name) != nil }
