package listing

import (
	"context"
	"slices"
	"sort"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"tokay/app"
	"tokay/app/settings"
	"tokay/internal/app/sourcepath"
	"tokay/internal/symbolicate/jstext"
	"tokay/internal/symbolicate/scripts"
	"tokay/model"
	"tokay/model/analysis"
)

// A script's line is cut into rows if it is longer than longLine. A row then ends after a brace, a
// semicolon or a comma once it has shortRow characters, and at longRow in any case.
const (
	longLine = 300
	shortRow = 80
	longRow  = 140
)

// LoadSourceIn is LoadSource with the snapshot whose Analyzer made the view. For a script it shows the
// original file that a source map leads to, or else the script itself: from the profile, from the user's
// folders, or from the prefixes. A long line of a script becomes several rows.
func LoadSourceIn(
	ctx context.Context, snapshot *app.Snapshot, view *analysis.View, fn analysis.FuncID, prefixes []settings.Prefix,
) (*Source, error) {
	function := view.Functions().At(fn)
	if function.Kind != model.Script || function.File == "" {
		return LoadSource(ctx, view, fn, prefixes)
	}
	sampled, err := view.Lines(ctx, fn)
	if err != nil {
		return nil, err
	}
	source := &Source{Recorded: fileToShow(function, sampled)}
	text, err := findScriptText(snapshot, function, source.Recorded, prefixes)
	if err != nil {
		return nil, err
	}
	source.Path = text.Path
	source.Stale = text.stale
	rows := source.cutIntoRows(text, function)
	if err := source.highlightRows(ctx, rows); err != nil {
		return nil, err
	}
	return source, source.weighRows(ctx, view, fn)
}

// fileToShow prefers the function's own file, unless most of its time is on lines of another. A bundler
// can put the code of one function into another.
func fileToShow(function *analysis.Function, sampled []analysis.LineWeights) string {
	lacksLine := func(line analysis.LineWeights) bool { return line.Line == 0 }
	withLines := slices.DeleteFunc(slices.Clone(sampled), lacksLine)
	if heaviest := heaviestFile(withLines); heaviest != "" {
		return heaviest
	}
	return function.File
}

// scriptText is the text of a script or of an original source.
type scriptText struct {
	scripts.Text
	// start places a script inside its page. It is zero for a whole file.
	startLine, startColumn int32
	stale                  bool
}

func findScriptText(
	snapshot *app.Snapshot, function *analysis.Function, file string, prefixes []settings.Prefix,
) (scriptText, error) {
	script := scriptAt(snapshot, function)
	if script == nil {
		return browserScriptText(snapshot.Profile, file, prefixes)
	}
	if file != script.Recorded.File || function.File != function.Script {
		return originalText(snapshot, file, prefixes)
	}
	recorded := script.Recorded
	if recorded.Content != "" {
		text := scripts.Text{Path: scripts.InlinePath, Content: recorded.Content}
		return scriptText{Text: text, startLine: recorded.StartLine, startColumn: recorded.StartColumn}, nil
	}
	if original, ok := script.Original(file); ok && original.Content != "" {
		// The source has the script's own URL, as with a development server.
		return scriptText{Text: original}, nil
	}
	text, err := script.Bundle()
	if err != nil {
		return scriptText{}, &app.FileError{Name: text.Path, Err: err}
	}
	if text.Content == "" {
		text.Path, text.Content, err = readSource(file, sourcepath.Local(file, prefixes))
	}
	// A page holds its scripts at their recorded lines, but Fits takes the script alone.
	isWholeFile := recorded.StartLine <= 1 && recorded.StartColumn <= 1
	stale := err == nil && isWholeFile && script.Minified && !recorded.Fits(snapshot.Profile, text.Content)
	return scriptText{Text: text, stale: stale}, err
}

// scriptAt returns the script that holds a function, or nil. Of several in one page, it is the last that
// starts before the function.
func scriptAt(snapshot *app.Snapshot, function *analysis.Function) *app.Script {
	var found *app.Script
	for id := range snapshot.ScriptStates {
		script := &snapshot.ScriptStates[id]
		start := script.Recorded.StartLine
		isNearer := found == nil || start <= function.Line && (start > found.Recorded.StartLine ||
			found.Recorded.StartLine > function.Line)
		if script.Recorded.File == function.Script && isNearer {
			found = script
		}
	}
	return found
}

func browserScriptText(p *model.Profile, file string, prefixes []settings.Prefix) (scriptText, error) {
	for _, source := range p.Sources {
		if source.File == file && source.Content != "" {
			text := scripts.Text{Path: scripts.InlinePath, Content: source.Content}
			return scriptText{Text: text, startLine: source.StartLine, startColumn: source.StartColumn}, nil
		}
	}
	path, content, err := readSource(file, sourcepath.Local(file, prefixes))
	return scriptText{Text: scripts.Text{Path: path, Content: content}}, err
}

// originalText does not try the path itself, since the profile or a server may have chosen it.
func originalText(snapshot *app.Snapshot, file string, prefixes []settings.Prefix) (scriptText, error) {
	for _, script := range snapshot.ScriptStates {
		if original, _ := script.Original(file); original.Content != "" {
			return scriptText{Text: original}, nil
		}
	}
	path, content, err := readSource(file, sourcepath.Prefixed(file, prefixes))
	return scriptText{Text: scripts.Text{Path: path, Content: content}}, err
}

// cutIntoRows adds the source's Lines, without their Spans, and returns the text of each.
// The function's own start begins a row.
func (s *Source) cutIntoRows(text scriptText, function *analysis.Function) []string {
	index := jstext.NewIndex(text.Content)
	var rows []string
	for i := range int32(index.Lines()) {
		start, _ := index.Offset(i, 0)
		end, hasNext := index.Offset(i+1, 0)
		if !hasNext {
			end = len(text.Content)
		}
		if start == len(text.Content) {
			break
		}
		rest := strings.TrimRight(text.Content[start:end], "\r\n\u2028\u2029")
		row := Line{Number: i + max(1, text.startLine), Column: 1}
		if i == 0 {
			row.Column = max(1, text.startColumn)
		}
		isLong := len(rest) > longLine
		for {
			length := len(rest)
			units := int32(0)
			if isLong {
				length, units = rowLength(rest, s.unitsBefore(function, row))
			}
			s.Lines = append(s.Lines, row)
			rows = append(rows, rest[:length])
			rest = rest[length:]
			row.Column += units
			row.Continues = true
			if rest == "" {
				break
			}
		}
	}
	return rows
}

// unitsBefore returns how far a function starts after the start of a row. It is not positive if it does not.
func (s *Source) unitsBefore(function *analysis.Function, row Line) int32 {
	if function.File != s.Recorded || function.Line != row.Number {
		return 0
	}
	return function.Column - row.Column
}

// rowLength measures the first row of a long line in bytes and in UTF-16 units. The row ends after
// forcedUnits if it gets that far.
func rowLength(line string, forcedUnits int32) (length int, units int32) {
	for length < len(line) && units < longRow {
		char, size := utf8.DecodeRuneInString(line[length:])
		length += size
		units += int32(utf16.RuneLen(char))
		if units == forcedUnits || units >= shortRow && strings.ContainsRune("{};,", char) {
			break
		}
	}
	return length, units
}

func (s *Source) highlightRows(ctx context.Context, rows []string) error {
	name, _, _ := strings.Cut(s.Recorded, "?")
	lines, err := highlight(ctx, name, strings.Join(rows, "\n"))
	for i := range min(len(lines), len(s.Lines)) {
		s.Lines[i].Spans = lines[i]
	}
	return err
}

// rowAt returns the index of the row that holds a place. That is model.None if the place is unknown or in
// another file, and the number of rows if it is past the end.
func (s *Source) rowAt(place model.ScriptPlace) int {
	if place.File != s.Recorded || place.Line == 0 || len(s.Lines) == 0 {
		return model.None
	}
	if place.Line > s.Lines[len(s.Lines)-1].Number {
		return len(s.Lines)
	}
	after := sort.Search(len(s.Lines), func(i int) bool {
		row := &s.Lines[i]
		return row.Number > place.Line || row.Number == place.Line && row.Continues && row.Column > place.Column
	})
	return after - 1
}

func (s *Source) weighRows(ctx context.Context, view *analysis.View, fn analysis.FuncID) error {
	weights, err := view.Pieces(ctx, fn, s.rowAt)
	if err != nil || len(s.Lines) == 0 {
		return err
	}
	function := view.Functions().At(fn)
	start := s.rowAt(model.ScriptPlace{File: function.File, Line: function.Line, Column: function.Column})
	s.Hottest = max(0, min(start, len(s.Lines)-1))
	_, isPastEnd := weights[len(s.Lines)]
	s.Stale = s.Stale || isPastEnd || start == len(s.Lines)
	for i := range s.Lines {
		s.Lines[i].Weights = weights[i]
	}
	for i := range s.Lines {
		if analysis.ByTotal(s.Lines[i].Weights, s.Lines[s.Hottest].Weights) < 0 {
			s.Hottest = i
		}
	}
	return nil
}
