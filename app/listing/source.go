// Package listing shows a function as source or as assembly, with the time spent on each line.
//
// It reads source files and the bytes of binaries, and writes nothing.
package listing

import (
	"cmp"
	"context"
	"errors"

	"tokay/app"
	"tokay/app/settings"
	"tokay/internal/app/sourcepath"
	"tokay/internal/symbolicate/sources"
	"tokay/model/analysis"
)

var errNoFile = errors.New("no source file is recorded for this function; native code needs debug info for that")

// NotFoundError means that a source is not on this machine, or not where it was recorded.
// Pass Recorded to Locate with the file that the user points out.
type NotFoundError struct{ Recorded string }

func (e *NotFoundError) Error() string { return e.Recorded + " is not on this machine" }

// Source is a whole file, weighed by one function's samples.
type Source struct {
	Recorded string // the path or URL, as the profile or the symbols give it
	Path     string // where it was found
	Lines    []Line // a row for each line, or several for a long line of a script
	Hottest  int    // the index of the line to show first
	// Stale is set if samples lie past the file's end, so it cannot be the version that ran.
	Stale bool
}

// Line is one row of source: a whole line, or a piece of a long one.
type Line struct {
	// Number and Column say where the row starts. They count from 1.
	Number, Column int32
	// Continues is set if the row before holds the start of the same line.
	Continues bool
	Spans     []Span
	analysis.Weights
}

// LoadSource reads and highlights the file that holds most of a function's time. It reads
// local files only, trying the prefixes in order and then the recorded path.
func LoadSource(
	ctx context.Context, view *analysis.View, fn analysis.FuncID, prefixes []settings.Prefix,
) (*Source, error) {
	return LoadSourceFrom(ctx, view, fn, func(recorded string, _ int) (string, string, error) {
		return readSource(recorded, sourcepath.Local(recorded, prefixes))
	})
}

// LoadSourceFrom is LoadSource with another way to find the file. That is given the recorded path and the last
// line that has samples, and returns the Source's Path and its text.
func LoadSourceFrom(
	ctx context.Context, view *analysis.View, fn analysis.FuncID,
	find func(recorded string, lastLine int) (path, text string, err error),
) (*Source, error) {
	sampled, err := view.Lines(ctx, fn)
	if err != nil {
		return nil, err
	}
	function := view.Functions().At(fn)
	source := &Source{Recorded: cmp.Or(heaviestFile(sampled), function.File)}
	if source.Recorded == "" {
		return nil, errNoFile
	}
	lastLine := 0
	for _, line := range sampled {
		if line.File == source.Recorded {
			lastLine = max(lastLine, int(line.Line))
		}
	}
	var text string
	source.Path, text, err = find(source.Recorded, lastLine)
	if err != nil {
		return nil, err
	}
	lines, err := highlight(ctx, sourcepath.Plain(source.Recorded), text)
	if err != nil {
		return nil, err
	}
	source.Lines = make([]Line, len(lines))
	for i, spans := range lines {
		source.Lines[i] = Line{Number: int32(i + 1), Column: 1, Spans: spans}
	}
	source.Hottest = max(0, min(int(function.Line), len(lines))-1)
	source.weigh(sampled)
	return source, nil
}

func heaviestFile(sampled []analysis.LineWeights) (heaviest string) {
	totals := map[string]float64{}
	for _, line := range sampled {
		if line.File == "" {
			continue
		}
		totals[line.File] += cmp.Or(line.TotalMs, line.Total)
		if totals[line.File] > totals[heaviest] {
			heaviest = line.File
		}
	}
	return heaviest
}

func (s *Source) weigh(sampled []analysis.LineWeights) {
	for _, line := range sampled {
		switch index := int(line.Line) - 1; {
		case line.File != s.Recorded || index < 0:
		case index >= len(s.Lines):
			s.Stale = true
		default:
			s.Lines[index].Weights = line.Weights
			if analysis.ByTotal(line.Weights, s.Lines[s.Hottest].Weights) < 0 {
				s.Hottest = index
			}
		}
	}
}

func readSource(recorded string, paths []string) (path, text string, err error) {
	for _, path := range paths {
		content, err := sources.ReadFile(path)
		if err == nil && content == nil {
			continue
		}
		if err == nil {
			text, err = sources.Text(content)
		}
		if err != nil {
			return "", "", &app.FileError{Name: path, Err: err}
		}
		return path, text, nil
	}
	return "", "", &NotFoundError{recorded}
}
