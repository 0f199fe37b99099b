// Package ignorenote keeps a source map's ignoreList in an export, as a section of the profile's meta.extra.
// A reader finds the section by its Heading, so that is a stored format and never changes.
// The package works on JSON alone.
package ignorenote

import "github.com/go-json-experiment/json"

// Heading is the label of the section.
const Heading = "Sources on a source map's ignore list"

// Section has the shape that the Firefox Profiler shows in its panel of information.
type Section struct {
	Label   string  `json:"label"`
	Entries []entry `json:"entries"`
}

type entry struct {
	Label  string `json:"label"`
	Format string `json:"format"`
	Value  any    `json:"value"`
}

// New returns the section that lists some files.
func New(files []string) Section {
	section := Section{Label: Heading}
	for _, file := range files {
		section.Entries = append(section.Entries, entry{Label: "Source", Format: "string", Value: file})
	}
	return section
}

// Read returns the files that the JSON of meta.extra lists. JSON of any other shape lists none.
func Read(extra []byte) map[string]bool {
	var sections []Section
	if json.Unmarshal(extra, &sections) != nil {
		return nil
	}
	files := map[string]bool{}
	for _, section := range sections {
		for _, listed := range section.Entries {
			if file, ok := listed.Value.(string); ok && section.Label == Heading {
				files[file] = true
			}
		}
	}
	return files
}
