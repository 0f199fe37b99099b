package gecko

import "tokay/model"

func sourceIDs(sources *table) column {
	if sources.has("uuid") {
		return sources.columns["uuid"]
	}
	return sources.columns["id"]
}

// sourcesOf converts a table of sources. The caller fills in File and SourceMapURL, which a raw
// table holds as text and a processed one as indexes.
func sourcesOf(t *table) []model.Source {
	ids := sourceIDs(t)
	sources := make([]model.Source, t.rows)
	for row := range sources {
		sources[row] = model.Source{
			ID:          ids.text(row),
			StartLine:   position(t.columns["startLine"].at(row)),
			StartColumn: position(t.columns["startColumn"].at(row)),
			Content:     t.columns["content"].text(row),
		}
	}
	return sources
}

func (b *builder) addRawSources(t *table) {
	for row, source := range sourcesOf(t) {
		source.File = t.columns["filename"].text(row)
		source.SourceMapURL = t.columns["sourceMapURL"].text(row)
		b.keepSource(source)
	}
}

// addProcessedSources returns every row of the shared table of sources.
func (b *builder) addProcessedSources(shared *tables) []model.Source {
	sources := sourcesOf(&shared.sources)
	files := b.optionalIndexes(&shared.sources, "filename", len(shared.strings))
	mapURLs := b.optionalIndexes(&shared.sources, "sourceMapURL", len(shared.strings))
	for row := range sources {
		sources[row].File = textAt(shared.strings, files[row])
		sources[row].SourceMapURL = textAt(shared.strings, mapURLs[row])
		b.keepSource(sources[row])
	}
	return sources
}

// keepSource adds a source to the profile if it says more than its functions do.
func (b *builder) keepSource(source model.Source) {
	if source.StartLine > 1 || source.StartColumn > 1 || source.SourceMapURL != "" || source.Content != "" {
		b.out.Source(source)
	}
}

// originalPositions is a processed profile's sourceLocationTable, with the columns that point into it.
type originalPositions struct {
	positions       []model.SourcePosition
	ofFunc, ofFrame []int32
}

func (b *builder) originalPositions(t *tables) originalPositions {
	if t.positions.rows == 0 {
		return originalPositions{}
	}
	o := originalPositions{
		ofFunc:  b.optionalIndexes(&t.funcs, "originalLocation", t.positions.rows),
		ofFrame: b.optionalIndexes(&t.frames, "originalLocation", t.positions.rows),
	}
	sources := b.indexes(&t.positions, "source", len(b.processed.sources))
	if b.err != nil {
		return originalPositions{}
	}
	for row, source := range sources {
		o.positions = append(o.positions, model.SourcePosition{
			Source: b.out.Source(b.processed.sources[source]),
			Line:   position(t.positions.columns["line"].at(row)),
			Column: position(t.positions.columns["column"].at(row)),
		})
	}
	return o
}

// keepOriginals notes the original positions of a frame and its function, if their rows have any.
func (f *processedFrames) keepOriginals(frame model.FrameID, row int32) {
	if f.originals.positions == nil {
		return
	}
	kept := &f.profile.Originals
	if kept.Funcs == nil {
		kept.Funcs = map[model.FuncID]model.SourcePosition{}
		kept.Frames = map[model.FrameID]model.SourcePosition{}
	}
	ofFunc := f.originals.ofFunc[f.funcOf[row]]
	if ofFunc != model.None {
		kept.Funcs[f.profile.Frames[frame].Func] = f.originals.positions[ofFunc]
	}
	ofFrame := f.originals.ofFrame[row]
	if ofFrame != model.None {
		kept.Frames[frame] = f.originals.positions[ofFrame]
	}
}
