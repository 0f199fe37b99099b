package gecko

import (
	"cmp"
	"strings"

	"tokay/model"
	"tokay/model/internal/fixnote"
	"tokay/model/internal/rawjson"
)

// restoreForcedMarks marks the libraries that an export lists as forced in meta.extra.
//
// A raw export spells a frame as "NAME (in LIB)", so such functions know their library by its name alone,
// and that list is all that is left of the mark. The list also outlives a trip through the Firefox Profiler.
func restoreForcedMarks(p *model.Profile) {
	forcedFiles := map[string]string{} // by the library's name, as a frame spells it
	for section := range rawjson.Elements(p.Meta.Rest["extra"]) {
		if rawjson.Text(rawjson.Get(section, "label")) != fixnote.Heading {
			continue
		}
		for entry := range rawjson.Elements(rawjson.Get(section, "entries")) {
			library := rawjson.Text(rawjson.Get(entry, "label"))
			file, ok := strings.CutPrefix(rawjson.Text(rawjson.Get(entry, "value")), fixnote.ForcedPrefix)
			if ok {
				forcedFiles[libBrackets.Replace(library)] = file
			}
		}
	}
	for id := range p.Libs {
		lib := &p.Libs[id]
		file := forcedFiles[libBrackets.Replace(lib.Name)]
		if file == "" || !lib.HasNamedFuncs {
			continue
		}
		if lib.Saved == nil {
			lib.Saved = unnamed(lib.Addresses)
		}
		lib.Saved.ForcedFile = cmp.Or(lib.Saved.ForcedFile, file)
	}
}
