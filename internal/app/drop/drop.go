// Package drop finds out what a path is that the user has dropped on the window.
//
// It reads files and folders, so the window calls it from a worker. It changes no Document and no
// setting: the caller acts on the answer. Package report puts the answers into sentences.
package drop

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"tokay/app"
	"tokay/internal/app/workspace"
	"tokay/internal/crash"
	"tokay/internal/symbolicate/scripts"
	"tokay/symbolicate"
)

// Kind is what a path is taken for.
type Kind uint8

// The kinds.
const (
	Unusable      Kind = iota
	Profile            // A profile, a zip of them, or a workspace. It may be damaged, which opening it will tell.
	SymbolFile         // A binary or a symbol file, or a .dSYM bundle, which stands for one.
	SymbolArchive      // A zip or an APK with such files.
	SymbolFolder       // A folder with such files.
	Sources            // A source file, or a folder with sources and no symbols.
	SourceMap          // A source map, or a script that holds its own.
	WebBuild           // A folder or a zip with source maps and no symbols, such as dist.
)

// Item is one dropped path.
type Item struct {
	// Path is absolute.
	Path string
	Kind Kind
	// Format is that of a symbol file, or of the first one in an archive or folder, such as "ELF".
	Format string
	// HasSources is true for Sources, and for a folder of symbols or maps that holds sources too, as a built
	// checkout does.
	HasSources bool
	// Reason says why the path is Unusable. It is a phrase such as "it is empty".
	Reason string
}

// HasSymbols reports whether the path belongs among a document's symbol folders.
func (item Item) HasSymbols() bool {
	return item.Kind != Unusable && item.Kind != Profile && item.Kind != Sources
}

// Identify says what a path or a file:// URI is. It fails only if ctx ends, or on a bug in Tokay.
func Identify(ctx context.Context, dropped string) (Item, error) {
	path, err := filepath.Abs(app.LocalPath(dropped))
	if err != nil || dropped == "" {
		return Item{Path: dropped, Reason: "it is no path on this machine"}, nil
	}
	if isProfile(path) {
		return Item{Path: path, Kind: Profile}, nil
	}
	format, whyNoSymbols := symbolicate.Probe(ctx, path)
	if crash.Find(whyNoSymbols) != nil {
		return Item{}, whyNoSymbols
	}
	item := Item{Path: path, Format: format}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, os.ErrNotExist):
		item.Reason = "it does not exist"
	case err != nil:
		item.Reason = whyNoSymbols.Error()
	case info.IsDir():
		item.judgeFolder(ctx)
	default:
		item.judgeFile(info, whyNoSymbols)
	}
	if err == nil && !item.HasSymbols() {
		item.judgeMaps(ctx, info)
	}
	return item, ctx.Err()
}

func isProfile(path string) bool {
	if isSidecar(path) {
		return false
	}
	profiles, _ := app.SortDropped([]string{path})
	return len(profiles) > 0 || workspace.IsNamed(path)
}

func isSidecar(path string) bool {
	return strings.HasSuffix(path, ".syms.json")
}

func (item *Item) judgeFile(info os.FileInfo, whyNoSymbols error) {
	switch {
	case whyNoSymbols == nil && isZip(item.Path):
		item.Kind = SymbolArchive
	case whyNoSymbols == nil:
		item.Kind = SymbolFile
	case info.Mode().IsRegular() && info.Size() == 0:
		item.Reason = "it is empty"
	case info.Mode().IsRegular() && isSourceName(item.Path):
		item.Kind = Sources
		item.HasSources = true
	case isSidecar(item.Path):
		item.Reason = "it holds samply's names for one profile, and is read when the profile beside it is opened"
	default:
		item.Reason = whyNoSymbols.Error()
	}
}

// judgeMaps looks for source maps in a path that holds no symbols.
func (item *Item) judgeMaps(ctx context.Context, info os.FileInfo) {
	if !scripts.HoldsMaps(ctx, item.Path) {
		return
	}
	item.Reason = ""
	if !info.IsDir() && !isZip(item.Path) {
		item.Kind = SourceMap
		item.HasSources = false
		return
	}
	item.Kind = WebBuild
	// The scripts of a build are not its sources.
	item.HasSources = false
	for path := range filesUnder(ctx, item.Path) {
		if isSourceName(path) && !scripts.IsScript(path) && filepath.Ext(path) != ".html" {
			item.HasSources = true
			break
		}
	}
}

func isZip(path string) bool {
	_, err := app.ZipProfiles(path) // It fails for any other kind of file.
	return err == nil
}

func (item *Item) judgeFolder(ctx context.Context) {
	for path := range filesUnder(ctx, item.Path) {
		if isSourceName(path) {
			item.HasSources = true
			break
		}
	}
	switch {
	case item.Format != "" && strings.EqualFold(filepath.Ext(item.Path), ".dSYM"):
		item.Kind = SymbolFile
	case item.Format != "":
		item.Kind = SymbolFolder
	case item.HasSources:
		item.Kind = Sources
	default:
		item.Reason = whyFolderIsUnusable(item.Path)
	}
}

func whyFolderIsUnusable(folder string) string {
	const mostExamined = 100
	entries, err := os.ReadDir(folder)
	if err != nil {
		return "it cannot be read"
	}
	for _, entry := range entries[:min(len(entries), mostExamined)] {
		if isProfile(filepath.Join(folder, entry.Name())) {
			return "it holds no symbols or sources; to open the profiles in it, drop those files"
		}
	}
	return "it holds no binaries, symbol files or sources"
}
