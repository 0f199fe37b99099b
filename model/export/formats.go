package export

import (
	"bufio"
	"cmp"
	"context"
	"slices"

	"tokay/model"
)

// Format is a kind of file, spelled as the command line spells it.
type Format string

// The formats.
const (
	Processed  Format = "processed"  // the Firefox Profiler's own
	Gecko      Format = "gecko"      // the raw profile in its own version, with names in place
	Folded     Format = "folded"     // one line for each stack
	Pprof      Format = "pprof"      // a protocol buffer, not gzipped
	Speedscope Format = "speedscope" // one sampled profile for each thread
	SVG        Format = "svg"        // a flame graph
)

// FormatInfo is all that the commands and the window need to know about a format.
type FormatInfo struct {
	Format Format
	// Label is the format's name in a menu.
	Label string
	// Description says in one line what the file holds and what opens it.
	Description string
	// Extension is the usual end of a file's name, with its dot.
	Extension string
	// HoldsTree is set if the file holds a call tree, which Options.Filters shape.
	// The other formats hold the recording, with its markers and its whole stacks.
	HoldsTree bool
	// Inverts is set if the format follows Options.Inverted.
	Inverts bool
	// NeedsSource is set if the format is an edited copy of a raw Gecko file, which Options.Source must give.
	NeedsSource bool

	write formatWriter
}

// A formatWriter writes one export. It need not flush, since a bufio.Writer keeps its first error for Flush.
type formatWriter func(*job, context.Context, *bufio.Writer) error

// formats is the table of output formats, with the default first. A new format is one file and one row.
var formats = []FormatInfo{
	{
		Format: Processed, Label: "Processed JSON", Extension: ".json",
		Description: "The whole recording, for the Firefox Profiler and Tokay.",
		write:       (*job).writeProcessed,
	},
	{
		Format: Gecko, Label: "Raw Gecko JSON", Extension: ".json", NeedsSource: true,
		Description: "The source file in its own version, with names in place.",
		write:       (*job).writeGecko,
	},
	{
		Format: Folded, Label: "Folded stacks", Extension: ".folded", HoldsTree: true, Inverts: true,
		Description: "One line for each stack, for flame graph tools.",
		write:       fromView((*job).writeFolded),
	},
	{
		Format: Pprof, Label: "pprof", Extension: ".pb", HoldsTree: true,
		Description: "Stacks with their libraries and source files, for go tool pprof.",
		write:       fromView((*job).writePprof),
	},
	{
		Format: Speedscope, Label: "speedscope", Extension: ".speedscope.json", HoldsTree: true,
		Description: "Each thread's samples in order of time, for speedscope.",
		write:       (*job).writeSpeedscope,
	},
	{
		Format: SVG, Label: "Flame graph as SVG", Extension: ".svg", HoldsTree: true, Inverts: true,
		Description: "A picture with tooltips, for any browser.",
		write:       fromView((*job).writeSVG),
	},
}

// FormatInfos returns the table of formats, with the default first.
func FormatInfos() []FormatInfo { return slices.Clone(formats) }

// Formats returns every format, the default first.
func Formats() []Format {
	var names []Format
	for _, info := range formats {
		names = append(names, info.Format)
	}
	return names
}

// Info returns the format's row of the table. The empty format stands for the default,
// and one that is not in the table gets the zero FormatInfo.
func (f Format) Info() FormatInfo {
	wanted := cmp.Or(f, formats[0].Format)
	for _, info := range formats {
		if info.Format == wanted {
			return info
		}
	}
	return FormatInfo{}
}

// Extension returns the usual end of a file's name, with its dot.
func (f Format) Extension() string { return cmp.Or(f.Info().Extension, formats[0].Extension) }

// Accepts reports whether a profile of this origin can be written in the format.
func (info FormatInfo) Accepts(p *model.Profile) bool {
	isRaw := p.Meta.Format == "gecko" || p.Meta.Format == "cleopatra"
	return isRaw || !info.NeedsSource
}
