package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"tokay/app"
	"tokay/model"
)

// symbolFlags say how to open a profile and where its names come from.
type symbolFlags struct {
	options app.Options
	strict  bool
}

func (f *symbolFlags) register(flags *pflag.FlagSet) {
	f.registerFiles(flags, "")
	symbols := &f.options.Symbols
	flags.BoolVar(&f.options.NoSymbols, "no-symbols", false,
		"show the profile as it was saved, and read no binary or source map")
	flags.BoolVar(&symbols.Download, "download", false,
		"allow the usual symbol servers: DEBUGINFOD_URLS, _NT_SYMBOL_PATH, Mozilla's and Microsoft's")
	flags.StringArrayVar(&symbols.Servers, "server", nil, "ask the symbol server at `URL` (repeatable)")
	flags.StringArrayVar(&f.options.MapHosts, "map-host", nil,
		"fetch the source maps that scripts name on `HOST`, as in example.com or localhost:8000 (repeatable)")
	registerCacheDir(flags, &symbols.CacheDir)
	flags.StringVar(&f.options.Event, "event", "", "show the event or sample type `NAME` of an imported profile; info lists them")
	flags.BoolVar(&f.options.Salvage, "salvage", false, "open what is complete of a profile that was cut off")
	flags.BoolVar(&f.strict, "strict", false, "exit 3 if a sampled library is missing, mismatch or ambiguous")
}

func registerCacheDir(flags *pflag.FlagSet, dir *string) {
	flags.StringVar(dir, "cache-dir", "", "keep downloads and names in `DIR` instead of the user's cache folder")
}

// registerFiles adds the flags that each side of a comparison can have for itself.
func (f *symbolFlags) registerFiles(flags *pflag.FlagSet, prefix string) {
	flags.StringArrayVar(&f.options.Symbols.Paths, prefix+"symbols", nil,
		"search `PATH`: a folder, a file, a zip or an APK (repeatable)")
	flags.Func(prefix+"map", "use a source map whatever the evidence, as `SCRIPT=FILE`; SCRIPT is a URL or a file name",
		f.addMap)
	flags.Func(prefix+"lib", "use a file for a library whatever its ID, as `NAME=FILE`; NAME is a name or an ID",
		f.fixParser(func(fix *app.NamedFix, file string) error { fix.File = file; return nil }))
	flags.Func(prefix+"arch", "use a slice of a fat Mach-O or an ABI of an APK, as `NAME=ARCH`",
		f.fixParser(func(fix *app.NamedFix, arch string) error { fix.Arch = arch; return nil }))
	flags.Func(prefix+"bias", "add a signed hex offset to a library's addresses, as `NAME=OFFSET`",
		f.fixParser(func(fix *app.NamedFix, offset string) (err error) {
			fix.BiasSet = true
			fix.Bias, err = app.ParseOffset(offset)
			return err
		}))
}

func (f *symbolFlags) fixParser(set func(fix *app.NamedFix, value string) error) func(string) error {
	return func(argument string) error {
		name, value, _ := strings.Cut(argument, "=")
		if name == "" || value == "" {
			return fmt.Errorf("want a library's name, %q and a value", "=")
		}
		f.options.Fixes = append(f.options.Fixes, app.NamedFix{Library: name})
		return set(&f.options.Fixes[len(f.options.Fixes)-1], value)
	}
}

// addMap parts its argument at the first "=" that a file follows, because a URL and a path may each hold one.
func (f *symbolFlags) addMap(argument string) error {
	at := strings.LastIndexByte(argument, '=')
	for i := range at {
		if argument[i] == '=' && exists(app.ParseInput(argument[i+1:], nil).Path) {
			at = i
			break
		}
	}
	if at <= 0 || at == len(argument)-1 {
		return fmt.Errorf("want a script's name, %q and a file", "=")
	}
	f.options.Maps = append(f.options.Maps, app.NamedMap{Script: argument[:at], File: argument[at+1:]})
	return nil
}

func (f *symbolFlags) namesFiles() bool {
	return len(f.options.Symbols.Paths)+len(f.options.Fixes)+len(f.options.Maps) > 0
}

// with returns these flags with one side's own added.
func (f *symbolFlags) with(side *symbolFlags) *symbolFlags {
	both := *f
	both.options.Symbols.Paths = slices.Concat(side.options.Symbols.Paths, f.options.Symbols.Paths)
	both.options.Fixes = slices.Concat(f.options.Fixes, side.options.Fixes)
	both.options.Maps = slices.Concat(f.options.Maps, side.options.Maps)
	return &both
}

// check finds a mistyped path or URL before a large profile has been read in vain.
func (f *symbolFlags) check() error {
	if f.options.NoSymbols {
		return nil
	}
	if err := f.options.Symbols.Check(); err != nil {
		return exitError{err, exitUsage}
	}
	paths := slices.Clone(f.options.Symbols.Paths)
	for _, fix := range f.options.Fixes {
		if fix.File != "" {
			paths = append(paths, fix.File)
		}
	}
	for _, chosen := range f.options.Maps {
		paths = append(paths, chosen.File)
	}
	for _, host := range f.options.MapHosts {
		if host == "" || strings.Contains(host, "/") {
			return usageErrorf("--map-host takes a host, such as example.com or localhost:8000, and not %q", host)
		}
	}
	for _, path := range paths {
		// For a member of an archive, this is the archive.
		if _, err := os.Stat(app.ParseInput(path, nil).Path); err != nil {
			return &app.FileError{Name: path, Err: err}
		}
	}
	return nil
}

// checkNames refuses a fix for a library that none of the profiles has, which would
// otherwise do nothing in silence.
func (f *symbolFlags) checkNames(profiles ...*model.Profile) error {
	for _, fix := range f.options.Fixes {
		hasLibrary := func(p *model.Profile) bool { return len(app.FindLibs(p, fix.Library)) > 0 }
		if !slices.ContainsFunc(profiles, hasLibrary) {
			return usageErrorf("no library has the name or ID %q; 'tokay libs --all' lists them", fix.Library)
		}
	}
	for _, chosen := range f.options.Maps {
		if !slices.ContainsFunc(profiles, chosen.AppliesTo) {
			return usageErrorf("no script has the URL or name %q; 'tokay libs --scripts' lists them", chosen.Script)
		}
	}
	return nil
}
