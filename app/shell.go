package app

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"tokay/model"
)

// Command spells the document's symbol folders, fixes and source maps as a command line. The words
// that come first say what to do, as in Command("tree").
func (d *Document) Command(words ...string) string {
	snapshot := d.Snapshot()
	line := append([]string{"tokay"}, words...)
	switch {
	case d.Input.Demo:
		line = append(line, "--demo")
	case d.Input.stdin != nil:
		line = append(line, "-")
	default:
		line = append(line, d.Input.absolute().String())
	}
	if d.options.Event != "" {
		line = append(line, "--event", d.options.Event)
	}
	if d.options.Salvage {
		line = append(line, "--salvage")
	}
	if d.options.NoSymbols && snapshot.Undo == "" && len(snapshot.Folders) == 0 {
		line = append(line, "--no-symbols")
	}
	for _, folder := range snapshot.Folders {
		line = append(line, "--symbols", folder)
	}
	var download *servers
	for id, library := range snapshot.Libraries {
		line = append(line, fixFlags(d.Profile, model.LibID(id), library)...)
		download = cmp.Or(library.download, download)
	}
	line = append(line, d.serverFlags(download)...)
	line = append(line, d.mapFlags(snapshot.ScriptStates)...)
	for i, word := range line {
		line[i] = shellQuote(word, runtime.GOOS)
	}
	return strings.Join(line, " ")
}

func fixFlags(p *model.Profile, lib model.LibID, library Library) (flags []string) {
	add := func(flag, value string) { flags = append(flags, flag, uniqueName(p, lib)+"="+value) }
	if library.Fix.File != "" {
		add("--lib", library.Fix.File)
	}
	if library.Fix.Arch != "" {
		add("--arch", library.Fix.Arch)
	}
	if library.Fix.HasBias() {
		add("--bias", fmt.Sprintf("%#x", library.Fix.Bias))
	}
	return flags
}

func (d *Document) serverFlags(download *servers) (flags []string) {
	options := d.symbolOptions(nil, download)
	if options.Download {
		flags = append(flags, "--download")
	}
	for _, server := range options.Servers {
		flags = append(flags, "--server", server)
	}
	if options.CacheDir != "" {
		flags = append(flags, "--cache-dir", absolute(options.CacheDir))
	}
	return flags
}

// mapFlags names the chosen source maps, and the hosts from which the user has had maps fetched.
func (d *Document) mapFlags(states []Script) (flags []string) {
	hosts := d.options.MapHosts
	for _, script := range states {
		if filepath.IsAbs(script.Chosen) {
			flags = append(flags, "--map", script.Recorded.File+"="+script.Chosen)
		}
		if script.hosts != nil {
			hosts = union(hosts, []string{script.Recorded.MapHost()})
		}
	}
	for _, host := range hosts {
		flags = append(flags, "--map-host", host)
	}
	return flags
}

// uniqueName is the most readable NAME for a flag that fits this library and no other.
func uniqueName(p *model.Profile, lib model.LibID) string {
	own := &p.Libs[lib]
	for _, name := range []string{own.Name, own.ID, own.Path} {
		if !strings.Contains(name, "=") && len(FindLibs(p, name)) == 1 {
			return name
		}
	}
	return own.Name
}

var plainWord = regexp.MustCompile(`^[\w+=:./-]+$`)

// shellQuote quotes for PowerShell on Windows, and for a POSIX shell elsewhere.
func shellQuote(word, goos string) string {
	if plainWord.MatchString(word) {
		return word
	}
	quote := strings.NewReplacer(`'`, `'\''`)
	if goos == "windows" {
		// PowerShell also ends a string at a typographic quote.
		quote = strings.NewReplacer(`'`, `''`, "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛")
	}
	return "'" + quote.Replace(word) + "'"
}
