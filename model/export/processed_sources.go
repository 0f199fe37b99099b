package export

import (
	"slices"

	"tokay/model"
	"tokay/model/internal/rawjson"
)

type sourceRow struct {
	id       string
	filename int32
	// The rest is known only of the profile's own Sources.
	startLine, startColumn int32
	mapURL                 int32
	content                *string
}

// originalRows holds the positions in original sources that are written.
type originalRows struct {
	positions set[model.SourcePosition] // with rows of the written sources
	ofFrame   map[int32]int32           // from a row of the frames to one of positions
}

// indexSources finds each of the profile's Sources by its key.
func indexSources(p *model.Profile) map[model.SourceKey]*model.Source {
	index := make(map[model.SourceKey]*model.Source, len(p.Sources))
	for i := range p.Sources {
		source := &p.Sources[i]
		index[model.SourceKeyOf(source.ID, source.File)] = source
	}
	return index
}

// source returns the row of a script or a source file, or None if it has no name.
func (t *sharedTables) source(id, file string) int32 {
	if file == "" {
		return model.None
	}
	row := sourceRow{id: t.redact.Identifier(id), filename: t.strings.add(t.redact.File(file)), mapURL: model.None}
	known := t.knownSources[model.SourceKeyOf(id, file)]
	if known == nil {
		return t.sources.add(row)
	}
	row.startLine = known.StartLine
	row.startColumn = known.StartColumn
	mapURL := t.redact.SourceMapURL(known.SourceMapURL)
	if mapURL != "" {
		row.mapURL = t.strings.add(mapURL)
	}
	if known.Content != "" && t.keepsUnsearchable() {
		row.content = &known.Content
	}
	return t.sources.add(row)
}

// keepsUnsearchable reports whether data that no removal can judge, such as a script's text, is written.
func (j *job) keepsUnsearchable() bool { return j.Remove == Removal{} }

// originalPosition returns the row of a position, or None if its source has no name.
func (t *sharedTables) originalPosition(position model.SourcePosition) int32 {
	source := &t.profile.Sources[position.Source]
	position.Source = t.source(source.ID, source.File)
	if position.Source == model.None {
		return model.None
	}
	return t.originals.positions.add(position)
}

// originalOfFunc returns the value of funcRow.original.
func (t *sharedTables) originalOfFunc(id model.FuncID) int32 {
	position, found := t.profile.Originals.Funcs[id]
	if !found {
		return 0
	}
	return t.originalPosition(position) + 1
}

// noteOriginalOfFrame notes the original position, if there is one, of the frame that a row was made from.
func (t *sharedTables) noteOriginalOfFrame(id model.FrameID, row int32) {
	position, found := t.profile.Originals.Frames[id]
	if found {
		t.originals.ofFrame[row] = t.originalPosition(position)
	}
}

// chooseVersion returns the oldest version that holds all that is written. The Firefox Profiler
// empties the columns of version 64 when it upgrades an older one. Version 64 in turn requires a
// display for each counter, which only the profiles that have such columns are sure to give.
func (t *sharedTables) chooseVersion() int {
	hasContent := slices.ContainsFunc(t.sources.rows, func(row sourceRow) bool { return row.content != nil })
	lacksDisplay := slices.ContainsFunc(t.profile.Counters, func(c model.Counter) bool { return c.Display == nil })
	if (hasContent || len(t.originals.positions.rows) > 0) && !lacksDisplay {
		return versionWithOriginals
	}
	return processedVersion
}

// addSourcesTo adds the table of sources and, in the version that has it, the table of original positions.
func (t *sharedTables) addSourcesTo(d *document) {
	sources := t.sources.rows
	columns := []column{
		{"id", each(sources, appendSourceID)},
		{"filename", each(sources, func(b []byte, r *sourceRow) []byte { return appendInt(b, r.filename) })},
		{"startLine", each(sources, func(b []byte, r *sourceRow) []byte { return appendInt(b, max(1, r.startLine)) })},
		{"startColumn", each(sources, func(b []byte, r *sourceRow) []byte {
			return appendInt(b, max(1, r.startColumn))
		})},
		{"sourceMapURL", each(sources, func(b []byte, r *sourceRow) []byte { return appendIndex(b, r.mapURL) })},
	}
	if t.version < versionWithOriginals {
		d.table("sources", len(sources), "", columns...)
		return
	}
	d.table("sources", len(sources), "", append(columns, column{"content", each(sources, appendContent)})...)
	positions := t.originals.positions.rows
	d.table("sourceLocationTable", len(positions), "",
		column{"source", func(b []byte, row int) []byte { return appendInt(b, positions[row].Source) }},
		column{"line", func(b []byte, row int) []byte { return appendInt(b, positions[row].Line) }},
		column{"column", func(b []byte, row int) []byte { return appendInt(b, positions[row].Column) }})
}

// originalColumns returns the columns of functions and of frames that point at original positions.
// They have no cells in the version without those.
func (t *sharedTables) originalColumns() (ofFuncs, ofFrames column) {
	if t.version < versionWithOriginals {
		return column{}, column{}
	}
	ofFunc := func(b []byte, row int) []byte { return appendIndex(b, t.funcs.rows[row].original-1) }
	ofFrame := func(b []byte, row int) []byte {
		position, found := t.originals.ofFrame[int32(row)]
		if !found {
			position = model.None
		}
		return appendIndex(b, position)
	}
	return column{"originalLocation", ofFunc}, column{"originalLocation", ofFrame}
}

func appendSourceID(dst []byte, row *sourceRow) []byte {
	if row.id == "" {
		return append(dst, "null"...)
	}
	return rawjson.AppendString(dst, row.id)
}

func appendContent(dst []byte, row *sourceRow) []byte {
	if row.content == nil {
		return append(dst, "null"...)
	}
	return rawjson.AppendString(dst, *row.content)
}
