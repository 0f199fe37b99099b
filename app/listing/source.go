// Package listing shows a function as source or as assembly, with the time spent on each line.
//
// It reads source files and the bytes of binaries, and writes nothing.
package listing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"tokay/app"
	"tokay/app/settings"
	"tokay/model/analysis"
)

// maxSource is far above the largest generated sources, such as SQLite's 9 MB.
const maxSource = 64 << 20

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
	sampled, err := view.Lines(ctx, fn)
	if err != nil {
		return nil, err
	}
	function := view.Functions().At(fn)
	source := &Source{Recorded: cmp.Or(heaviestFile(sampled), function.File)}
	if source.Recorded == "" {
		return nil, errNoFile
	}
	var text string
	source.Path, text, err = readSource(source.Recorded, localPaths(source.Recorded, prefixes))
	if err != nil {
		return nil, err
	}
	lines, err := highlight(ctx, source.Path, text)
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
		// Reading a pipe or a device might never end, and the kernel's files claim to be empty.
		info, err := os.Stat(path)
		if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
			continue
		}
		if info.Size() > maxSource {
			return "", "", &app.FileError{Name: path, Err: fmt.Errorf("too large to show (over %d MB)", maxSource>>20)}
		}
		content, err := os.ReadFile(path)
		if err == nil {
			content, _, err = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), content)
		}
		if err != nil {
			return "", "", &app.FileError{Name: path, Err: err}
		}
		return path, string(content), nil
	}
	return "", "", &NotFoundError{recorded}
}
