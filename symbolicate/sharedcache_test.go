package symbolicate

import (
	"archive/zip"
	"encoding/hex"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"tokay/model"
)

const (
	libOne       = "/usr/lib/libone.dylib"
	frameworkTwo = "/System/Library/Frameworks/Two.framework/Versions/A/Two"
	splitCache   = "dyld_shared_cache_arm64"
)

// cachedFunction is what LLVM's tools said of a function before its library went into a cache.
type cachedFunction struct {
	start      uint64
	name, code string
}

func cacheFolder(layout string) string { return must(filepath.Abs("testdata/dyld/" + layout)) }

// cachedLibrary returns a library that has a sample in each of its functions.
func cachedLibrary(layout, libraryPath string) (*model.Lib, []cachedFunction) {
	lib := &model.Lib{Name: path.Base(libraryPath), Path: libraryPath}
	var functions []cachedFunction
	for line := range strings.Lines(string(must(os.ReadFile(filepath.Join(cacheFolder(layout), "expected.txt"))))) {
		var owner, uuid string
		var f cachedFunction
		must(fmt.Sscanf(line, "%s %s %x %s %s", &owner, &uuid, &f.start, &f.name, &f.code))
		if owner == libraryPath {
			lib.ID = uuid + "0"
			lib.Addresses = append(lib.Addresses, model.Address{Value: f.start + 4})
			functions = append(functions, f)
		}
	}
	return lib, functions
}

// cacheFiles returns the files of a cache by their names, behind a prefix.
func cacheFiles(layout, prefix string) map[string][]byte {
	files := map[string][]byte{}
	for _, file := range must(filepath.Glob(filepath.Join(cacheFolder(layout), "dyld*"))) {
		files[prefix+filepath.Base(file)] = must(os.ReadFile(file))
	}
	return files
}

// outerNames returns the name at each address, or "" for none.
func outerNames(r *Result) []string {
	var names []string
	for _, location := range r.Names.Locations {
		name := ""
		if len(location.Calls) > 0 {
			name = location.Calls[0].Name
		}
		names = append(names, name)
	}
	return names
}

func TestSharedCacheLayouts(t *testing.T) {
	for _, layout := range []string{"single", "numbered", "named"} {
		for _, libraryPath := range []string{libOne, frameworkTwo} {
			lib, functions := cachedLibrary(layout, libraryPath)
			lib.Name = "renamed" // Only the UUID can find it.
			r := find(t, lib, filepath.Dir(cacheFolder(layout)))
			wantStatus(t, r, Matched, "")
			wantEqual(t, r.Problems, nil)
			for i, function := range functions {
				if strings.HasSuffix(function.name, "_nameless") {
					function.name = ""
				}
				wantEqual(t, outerNames(r)[i], function.name)
				wantEqual(t, r.Names.Locations[i].FuncStart, function.start)
				wantEqual(t, hex.EncodeToString(must(r.Code(function.start, 8)).Bytes), function.code)
			}
		}
	}
}

func TestSharedCacheOfAnotherSystemIsRefused(t *testing.T) {
	lib, _ := cachedLibrary("named", libOne)
	lib.ID = "0123456789ABCDEF0123456789ABCDEF0"
	wantStatus(t, find(t, lib, cacheFolder("named")), Mismatch, "another build")
	chosen := Fix{File: filepath.Join(cacheFolder("named"), splitCache)}
	wantStatus(t, fixed(t, lib, chosen), Forced, "chosen by hand")

	// No other library of the cache stands in for one that it lacks.
	r := fixed(t, withName(lib, "/usr/lib/libabsent.dylib"), chosen)
	wantStatus(t, r, Mismatch, "name one of its libraries")
}

func TestSharedCacheWithABadPart(t *testing.T) {
	const tables = splitCache + ".02.dyldlinkedit"
	whole := cacheFiles("named", "")
	for want, replacement := range map[string][]byte{
		tables + ", a part of the dyld shared cache, cannot be opened": nil,
		"belongs to another build":                                     cacheFiles("numbered", "")["dyld_shared_cache_x86_64.2"],
		"is damaged":                                                   []byte("something else"),
		"is cut off":                                                   whole[tables][:5000],
	} {
		files := maps.Clone(whole)
		files[tables] = replacement
		if replacement == nil {
			delete(files, tables)
		}
		lib, _ := cachedLibrary("named", frameworkTwo)
		wantStatus(t, find(t, lib, folder(t, files)), Mismatch, want)
	}
}

func TestSharedCacheWithoutItsLocalSymbols(t *testing.T) {
	files := cacheFiles("named", "")
	delete(files, splitCache+".symbols")
	delete(files, splitCache+".01") // The first library needs nothing of it.
	lib, _ := cachedLibrary("named", libOne)
	r := find(t, lib, folder(t, files))
	wantEqual(t, outerNames(r), []string{"one_first", "one_trie_only", "", "one_last", ""})
	if len(r.Problems) != 1 || !strings.Contains(r.Problems[0], splitCache+".symbols") {
		t.Errorf("the problems are %q", r.Problems)
	}
}

func TestPackedSharedCacheGetsAReason(t *testing.T) {
	lib, _ := cachedLibrary("named", libOne)
	r := find(t, lib, folder(t, map[string][]byte{"cache.zip": zipped(zip.Store, cacheFiles("named", ""))}))
	wantStatus(t, r, Missing, "dyld_shared_cache")
	if len(r.Problems) != 1 || !strings.Contains(r.Problems[0], "must be unpacked") {
		t.Errorf("the problems are %q", r.Problems)
	}
}

func TestSharedCacheOfADeviceIsFoundInXcodesFolder(t *testing.T) {
	const device = "Library/Developer/Xcode/iOS DeviceSupport/17.1 (21B74) arm64e/Symbols/"
	t.Setenv("HOME", folder(t, cacheFiles("named", device+"System/Library/Caches/com.apple.dyld/")))
	lib, _ := cachedLibrary("named", frameworkTwo)
	wantStatus(t, find(t, lib), Matched, "")
	wantStatus(t, run1(t, new(Session), Options{OnlyPaths: true}, Request{Lib: lib}), Missing, "")

	extracted := withName(library(t, "dsym", "XUL"), "/usr/lib/libextracted.dylib")
	t.Setenv("HOME", folder(t, map[string][]byte{device + extracted.Path: content("dsym", "XUL")}))
	wantStatus(t, find(t, extracted), Matched, "")
}

func withName(lib *model.Lib, libraryPath string) *model.Lib {
	lib.Name = path.Base(libraryPath)
	lib.Path = libraryPath
	return lib
}

func TestProbeOfASharedCache(t *testing.T) {
	main := filepath.Join(cacheFolder("named"), splitCache)
	wantEqual(t, must(Probe(t.Context(), main)), "dyld shared cache")
	_, err := Probe(t.Context(), main+".01")
	if err == nil || !strings.Contains(err.Error(), "one part of") {
		t.Errorf("a subcache gives %v", err)
	}
}
