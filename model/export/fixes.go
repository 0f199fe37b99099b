package export

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"tokay/internal/model/ignorenote"
	"tokay/model"
	"tokay/model/internal/fixnote"
	"tokay/model/internal/rawjson"
)

// forcedSuffix follows a forced function's name in the formats that have no other place for the mark.
const forcedSuffix = " (forced)"

// forcedFile returns the file that was forced on a library, or nothing.
func (j *job) forcedFile(id model.LibID) string {
	names := j.symbols.Of(j.profile, id)
	if names != nil && names.ForcedFile != "" {
		return j.redact.File(names.ForcedFile)
	}
	// A better file cannot rename the functions that an earlier export left without an address.
	lib := &j.profile.Libs[id]
	if lib.HasNamedFuncs && lib.Saved != nil {
		return j.redact.File(lib.Saved.ForcedFile)
	}
	return ""
}

// fixNotes returns a sentence for each thing that the user chose by hand for a library.
func (j *job) fixNotes(id model.LibID) []string {
	var notes []string
	file := j.forcedFile(id)
	if file != "" {
		notes = append(notes, fixnote.ForcedPrefix+file)
	}
	names := j.symbols.Of(j.profile, id)
	if names != nil && names.Bias != 0 {
		notes = append(notes, fmt.Sprintf("Addresses moved by %+#x", names.Bias))
	}
	return notes
}

// ignoredFiles lists the sources on a map's ignoreList. An export that leaves something out lists none,
// because the list could tell of what was left out.
func (j *job) ignoredFiles() []string {
	if j.Scripts == nil || j.narrowed || j.Remove != (Removal{}) {
		return nil
	}
	var files []string
	for _, fn := range j.Scripts.Funcs {
		if fn.Ignored {
			files = append(files, fn.File)
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// extra returns the sections of the profile's info panel, with the list of fixes made anew.
func (j *job) extra(libs []model.LibID) (sections []any) {
	for section := range rawjson.Elements(j.profile.Meta.Rest["extra"]) {
		label := rawjson.Text(rawjson.Get(section, "label"))
		if label != fixnote.Heading && label != ignorenote.Heading {
			sections = append(sections, jsontext.Value(section))
		}
	}
	if ignored := j.ignoredFiles(); len(ignored) > 0 {
		sections = append(sections, ignorenote.New(ignored))
	}
	var entries []object
	for _, id := range libs {
		for _, note := range j.fixNotes(id) {
			lib := j.redact.Lib(j.profile.Libs[id])
			entries = append(entries, object{"label": cmp.Or(lib.Name, lib.ID), "format": "string", "value": note})
		}
	}
	if len(entries) > 0 {
		sections = append(sections, object{"label": fixnote.Heading, "entries": entries})
	}
	return sections
}
