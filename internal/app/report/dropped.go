package report

import (
	"fmt"
	"path/filepath"
	"strings"

	"tokay/internal/app/drop"
)

// kindNames says what each kind of dropped path is taken for. FORMAT stands for a symbol file's format.
var kindNames = map[drop.Kind]string{
	drop.Profile:       "a profile",
	drop.SymbolFile:    "a binary or symbol file (FORMAT)",
	drop.SymbolArchive: "an archive of symbols",
	drop.SymbolFolder:  "a folder of symbols",
	drop.SourceMap:     "a source map",
	drop.WebBuild:      "a build with source maps",
	drop.Sources:       "source code",
}

// DescribeDropped says what a dropped path was taken for, or why it is of no use.
func DescribeDropped(item drop.Item) string {
	name := filepath.Base(item.Path)
	if item.Kind == drop.Unusable {
		return fmt.Sprintf("%s was not used, because %s.", name, item.Reason)
	}
	kind := strings.Replace(kindNames[item.Kind], "FORMAT", item.Format, 1)
	if item.Kind == drop.SymbolFolder && item.HasSources {
		kind += " and sources"
	}
	return fmt.Sprintf("%s was taken for %s.", name, kind)
}

// DescribeAllDropped is DescribeDropped for the paths of one drop. Of many, it describes the first few
// and counts the rest.
func DescribeAllDropped(items []drop.Item) string {
	const described = 3
	var parts []string
	for _, item := range items[:min(len(items), described)] {
		parts = append(parts, DescribeDropped(item))
	}
	if len(items) <= described {
		return sentences(parts...)
	}
	rest := items[described:]
	usable := 0
	for _, item := range rest {
		if item.Kind != drop.Unusable {
			usable++
		}
	}
	parts = append(parts, fmt.Sprintf("Of %s, %s could be used.",
		Counted(len(rest), "more path", "more paths"), Count(usable)))
	return sentences(parts...)
}

// DescribeSourceMatch says what a drop of sources has changed.
func DescribeSourceMatch(match drop.SourceMatch) string {
	recorded := Counted(match.Recorded, "source file", "source files")
	switch {
	case match.Recorded == 0:
		return "This profile names no source files. Native code needs debug info for that."
	case match.Found == 0:
		return "It holds none of this profile's " + recorded + "."
	}
	return fmt.Sprintf("The source view can show %s of this profile's %s from it.", Count(match.Found), recorded)
}
