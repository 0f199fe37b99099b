// Package scripts gives a profile's scripts their original names, from source maps.
//
// It looks for a script's map, weighs the evidence for each one that it finds, and names the functions.
// It reads only the folders, files and archives that the user gave, and the sources beside a map among them.
// It contacts only the hosts that the user agreed to. No path in a profile makes it read a file.
package scripts

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"tokay/internal/model/ignorenote"
	"tokay/internal/symbolicate/sourcemap"
	"tokay/model"
)

// Script is one script of a profile. A page that loads it twice gives one Script.
type Script struct {
	// Source has the script's URL as its File, and no ID.
	model.Source
	Funcs  []model.FuncID
	Frames []model.FrameID

	// ignored is set if the profile is an export, and this is an original source from a map's ignoreList.
	ignored bool
}

// browserPrefixes begin the URLs of the browser's own scripts, which are not minified.
var browserPrefixes = []string{"chrome:", "resource:", "moz-src:", "about:", "jar:", "self-hosted", "node:", "native "}

func isBrowsers(address string) bool {
	return slices.ContainsFunc(browserPrefixes, func(prefix string) bool { return strings.HasPrefix(address, prefix) })
}

// List returns the scripts that have functions in a profile. It leaves out the browser's own, unless they
// name a map.
func List(p *model.Profile) []Script {
	known := map[model.SourceKey]model.Source{}
	for _, source := range p.Sources {
		known[model.SourceKeyOf(source.ID, source.File)] = source
	}
	ignored := ignorenote.Read(p.Meta.Rest["extra"])
	var list []Script
	indexOfKey := map[model.SourceKey]int{}
	indexOfSource := map[model.Source]int{}
	scriptOf := map[model.FuncID]int{}
	for id := range p.Funcs {
		fn := &p.Funcs[id]
		if fn.Kind != model.Script || fn.File == "" {
			continue
		}
		key := model.SourceKeyOf(fn.SourceID, fn.File)
		source := known[key]
		if isBrowsers(fn.File) && source.SourceMapURL == "" {
			continue
		}
		index, ok := indexOfKey[key]
		if !ok {
			source.ID = ""
			source.File = fn.File
			index, ok = indexOfSource[source]
		}
		if !ok {
			index = len(list)
			indexOfSource[source] = index
			list = append(list, Script{Source: source, ignored: ignored[fn.File]})
		}
		indexOfKey[key] = index
		scriptOf[model.FuncID(id)] = index
		list[index].Funcs = append(list[index].Funcs, model.FuncID(id))
	}
	addFrames(p, list, scriptOf)
	return list
}

func addFrames(p *model.Profile, list []Script, scriptOf map[model.FuncID]int) {
	if len(list) == 0 {
		return
	}
	for id := range p.Frames {
		if index, ok := scriptOf[p.Frames[id].Func]; ok {
			list[index].Frames = append(list[index].Frames, model.FrameID(id))
		}
	}
}

// Name returns the last part of the script's URL, or the URL if that has none.
func (s *Script) Name() string {
	name := fileNameOf(s.File)
	if name == "" {
		return s.File
	}
	return name
}

// Is reports whether the user means this script by a URL, a file name, or the end of a path.
func (s *Script) Is(name string) bool {
	plain := sourcemap.WithoutQuery(s.File)
	endsPath := strings.HasSuffix(plain, "/"+strings.TrimPrefix(name, "/"))
	return endsPath || name == s.File || name == plain || name == s.Name()
}

// fileNameOf returns the name that the file at a URL has on disk.
func fileNameOf(address string) string {
	plain := strings.ReplaceAll(sourcemap.WithoutQuery(address), `\`, "/")
	name := plain[strings.LastIndexByte(plain, '/')+1:]
	unescaped, err := url.PathUnescape(name)
	if err != nil {
		return name
	}
	return unescaped
}

// mapURL returns the address that the profile gives for the script's map, or "". It may be relative.
func (s *Script) mapURL() string {
	if s.SourceMapURL != "" {
		return s.SourceMapURL
	}
	return sourcemap.LinksOf(s.Content).MapURL
}

// downloadURL returns where the script's map can be fetched, or nil.
func (s *Script) downloadURL() *url.URL {
	reference := s.mapURL()
	base, err := url.Parse(s.File)
	if err != nil || reference == "" || sourcemap.IsInline(reference) {
		return nil
	}
	address, err := base.Parse(reference)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil
	}
	address.User = nil
	address.Host = strings.ToLower(address.Host)
	return address
}

// MapHost returns the host, with any port, that a download of the script's map would contact, or "".
func (s *Script) MapHost() string {
	address := s.downloadURL()
	if address == nil {
		return ""
	}
	return address.Host
}

// LooksMinified reports whether functions start far to the right, or many share a line.
func (s *Script) LooksMinified(p *model.Profile) bool {
	const farColumn = 500
	const crowd = 4
	columnsByLine := map[int32][]int32{}
	for _, id := range s.Funcs {
		fn := &p.Funcs[id]
		columns := columnsByLine[fn.Line]
		if !slices.Contains(columns, fn.Column) {
			columns = append(columns, fn.Column)
			columnsByLine[fn.Line] = columns
		}
		if fn.Column > farColumn || len(columns) > crowd {
			return true
		}
	}
	return false
}

// positionOf turns a recorded line and column into a position in the script's own text, which may lie
// inside a page. It reports false if either is unknown.
func (s *Script) positionOf(line, column int32) (sourcemap.Position, bool) {
	position := sourcemap.Position{Line: line - max(1, s.StartLine), Column: column - 1}
	if position.Line == 0 {
		position.Column = column - max(1, s.StartColumn)
	}
	return position, position.Line >= 0 && position.Column >= 0
}

// startOf returns where a function starts. It reports false for the code outside all functions, and for a
// function of unknown position.
func (s *Script) startOf(fn *model.Func) (sourcemap.Position, bool) {
	position, ok := s.positionOf(fn.Line, fn.Column)
	isTopLevel := position == sourcemap.Position{} || strings.HasPrefix(fn.Name, "(root scope)")
	return position, ok && !isTopLevel
}

func withoutExtension(name string) string {
	return strings.TrimSuffix(name, path.Ext(name))
}
