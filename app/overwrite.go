package app

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"

	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/export"
	"tokay/model/gecko"
	"tokay/symbolicate"
)

// This file decides, for the window and for every command, whether an export may replace a file.
// It goes by the identity of files and never by their paths, so that no link or spelling gets past it.

// The roles that an input can have, spelled for a message.
const (
	roleProfile   = "the profile"
	roleSidecar   = "the file that holds the profile's names"
	roleSymbols   = "a binary or symbol file"
	roleWorkspace = "the workspace"
)

// inputFiles is the set of files that an export is made from. The zero value is empty.
type inputFiles struct {
	// byStamp narrows the search, since the system can compare two files but gives no portable key for one.
	byStamp map[fileStamp][]inputFile
}

type fileStamp struct{ size, modified int64 }

type inputFile struct {
	info fs.FileInfo
	role string
}

func stampOf(info fs.FileInfo) fileStamp {
	return fileStamp{info.Size(), info.ModTime().UnixNano()}
}

// add ignores anything but a regular file, since writing to a pipe or a terminal destroys nothing.
func (f *inputFiles) add(info fs.FileInfo, role string) {
	if info == nil || !info.Mode().IsRegular() || f.roleOf(info) != "" {
		return
	}
	if f.byStamp == nil {
		f.byStamp = map[fileStamp][]inputFile{}
	}
	stamp := stampOf(info)
	f.byStamp[stamp] = append(f.byStamp[stamp], inputFile{info, role})
}

// roleOf is empty for a file that is no input.
func (f *inputFiles) roleOf(info fs.FileInfo) string {
	if info == nil {
		return ""
	}
	for _, input := range f.byStamp[stampOf(info)] {
		if os.SameFile(input.info, info) {
			return input.role
		}
	}
	return ""
}

func (f *inputFiles) addProfile(input Input) {
	f.add(statStream(input.stdin), roleProfile)
	f.add(statPath(input.Path), roleProfile)
	if input.Path != "" && input.Member == "" {
		f.add(statPath(gecko.SidecarPath(input.Path)), roleSidecar)
	}
}

// addSymbols takes a path, or the archive if the path names a member of one.
func (f *inputFiles) addSymbols(path string) {
	f.add(statPath(ParseInput(path, nil).Path), roleSymbols)
}

func (f *inputFiles) addSymbolOptions(options Options) {
	for _, path := range options.Symbols.Paths {
		f.addSymbols(path)
	}
	for _, fix := range options.Fixes {
		f.addSymbols(fix.File)
	}
	for _, chosen := range options.Maps {
		f.addSymbols(chosen.File)
	}
}

func (f *inputFiles) addScripts(named []Script) {
	for _, s := range named {
		f.addSymbols(s.BundlePath())
		for _, candidate := range s.Candidates {
			f.addSymbols(candidate.Path)
		}
	}
}

func (f *inputFiles) addResult(result *symbolicate.Result) {
	for _, candidate := range result.Candidates {
		if candidate.Format != "" {
			f.addSymbols(candidate.Path)
		}
	}
}

// addDocument takes the files as they are at this moment, and also the profile's file if it has since been renamed.
func (f *inputFiles) addDocument(d *Document) {
	f.add(d.source.file, roleProfile)
	f.addProfile(d.Input)
	f.add(statPath(d.options.Workspace), roleWorkspace)
	f.addSymbolOptions(d.options)
	snapshot := d.Snapshot()
	for _, path := range snapshot.Folders {
		f.addSymbols(path)
	}
	f.addScripts(snapshot.ScriptStates)
	for _, lib := range snapshot.Libraries {
		f.addSymbols(lib.Fix.File)
		f.addResult(lib.Result)
	}
}

// roleAt says what the file at a path is to the export. It is empty if the file may be replaced, or does not exist.
func (f *inputFiles) roleAt(ctx context.Context, path string) string {
	info := statPath(path)
	if info == nil || !info.Mode().IsRegular() {
		return ""
	}
	role := f.roleOf(info)
	if role != "" {
		return role
	}
	// Names also come from files that no result lists, such as split DWARF and object files.
	_, err := symbolicate.Probe(ctx, path)
	if err == nil {
		return roleSymbols
	}
	return ""
}

// checkPath refuses a path that leads to any input.
func (f *inputFiles) checkPath(ctx context.Context, path string) error {
	return refuse(path, f.roleAt(ctx, path))
}

// checkStream refuses a stream that leads to any input, as a shell's ">>" can make it do.
func (f *inputFiles) checkStream(w io.Writer) error {
	return refuse("the output", f.roleOf(statStream(w)))
}

func refuse(name, role string) error {
	if role == "" {
		return nil
	}
	return &FileError{name, fmt.Errorf("the export would replace %s; choose another file", role)}
}

// checkExport refuses a path that leads to any input, except that a whole profile may be named in place.
func (d *Document) checkExport(ctx context.Context, path string, options export.Options) error {
	var inputs inputFiles
	inputs.addDocument(d)
	role := inputs.roleAt(ctx, path)
	if role != roleProfile {
		return refuse(path, role)
	}
	attempt := inPlaceExport{document: d, path: path, Options: options}
	for _, loss := range inPlaceLosses {
		if loss.applies(attempt) {
			message := "the export would replace its own input, and " + loss.reason + "; choose another file"
			return &FileError{path, errors.New(message)}
		}
	}
	return nil
}

// inPlaceExport is an export whose path leads to the profile's own file.
type inPlaceExport struct {
	export.Options
	document *Document
	path     string
}

// inPlaceLosses lists the ways in which an export can hold less than the file that it would replace.
var inPlaceLosses = []struct {
	applies func(inPlaceExport) bool
	reason  string
}{
	{
		func(e inPlaceExport) bool { return e.document.Input.Member != "" || isZip(e.path) },
		"one profile cannot stand in for a zip",
	},
	{
		func(e inPlaceExport) bool { return e.Format.Info().HoldsTree },
		"a call tree cannot stand in for a recording",
	},
	{
		func(e inPlaceExport) bool { return e.document.Profile.Meta.IsImported() },
		"all that only its own format can hold would be lost",
	},
	{
		func(e inPlaceExport) bool { return leavesOutThreads(e.document.Profile, e.Threads) },
		"the other threads would be lost",
	},
	{
		func(e inPlaceExport) bool { return e.Range != analysis.Range{} },
		"all that lies outside the range would be lost",
	},
	{
		func(e inPlaceExport) bool { return e.Remove != export.Removal{} },
		"all that it removes would be lost",
	},
	{
		func(e inPlaceExport) bool { return e.document.Salvaged() },
		"the threads that were cut off would be lost",
	},
}

func leavesOutThreads(p *model.Profile, kept []int) bool {
	distinct := slices.Compact(slices.Sorted(slices.Values(kept)))
	return len(distinct) > 0 && len(distinct) < len(p.Threads)
}

// Salvaged reports whether only a part of the file could be read. The reader says so in a warning.
func (d *Document) Salvaged() bool {
	tellsOfCut := func(warning string) bool { return strings.Contains(warning, gecko.ErrCutOff.Error()) }
	return d.options.Salvage && slices.ContainsFunc(d.Profile.Warnings, tellsOfCut)
}

// isZip reports whether a file is a zip, also under layers of gzip.
func isZip(path string) bool {
	const maxLayers = 4
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	layer := bufio.NewReader(file)
	for range maxLayers {
		magic, _ := layer.Peek(len(zipMagic)) // A shorter file is no zip.
		if string(magic) == zipMagic {
			return true
		}
		inner, err := gzip.NewReader(layer)
		if err != nil {
			return false
		}
		layer = bufio.NewReader(inner)
	}
	return false
}

const zipMagic = "PK\x03\x04"

// statPath follows links, and returns nil if nothing can be seen at the path.
func statPath(path string) fs.FileInfo {
	info, err := os.Stat(path)
	if err != nil {
		return nil
	}
	return info
}

// statStream returns nil unless the reader or writer is an open file.
func statStream(stream any) fs.FileInfo {
	file, ok := stream.(*os.File)
	if !ok {
		return nil
	}
	info, err := file.Stat()
	if err != nil {
		return nil
	}
	return info
}
