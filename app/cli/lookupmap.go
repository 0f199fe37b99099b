package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"tokay/app"
	"tokay/internal/symbolicate/scripts"
	"tokay/internal/symbolicate/sourcemap"
	"tokay/model/export"
)

// positionRow is the answer for one position. All but Position is null where the map does not tell.
type positionRow struct {
	Position string  `json:"position"`
	File     *string `json:"file"`
	Line     *int64  `json:"line"`
	Column   *int64  `json:"column"`
	Name     *string `json:"name"`
}

// isMapLookup goes by the first position if there is one, since a map may have any name.
func isMapLookup(args []string) bool {
	path := app.LocalPath(args[0])
	if len(args) > 1 && strings.Contains(args[1], ":") {
		return scripts.IsMap(path) || scripts.IsScript(path)
	}
	return scripts.IsMap(path)
}

func lookUpPositions(cmd *cobra.Command, args []string, asJSON bool) error {
	positions, err := parsePositions(args[1:], cmd.InOrStdin())
	if err != nil {
		return err
	}
	parsed, err := scripts.Load(app.LocalPath(args[0]))
	if err != nil {
		return &app.FileError{Name: args[0], Err: err}
	}
	answers, err := parsed.Lookup(cmd.Context(), positions)
	if err != nil {
		return &app.FileError{Name: args[0], Err: err}
	}
	return printTo(cmd, func(w *bufio.Writer) error {
		for i, answer := range answers {
			row := newPositionRow(parsed, positions[i], answer.Segment)
			if !asJSON {
				row.write(w)
				continue
			}
			line, err := json.Marshal(row, jsontext.AllowInvalidUTF8(true))
			if err != nil {
				return err
			}
			fmt.Fprintf(w, "%s\n", line)
		}
		return nil
	})
}

func newPositionRow(parsed *sourcemap.Map, position sourcemap.Position, segment sourcemap.Segment) positionRow {
	row := positionRow{Position: fmt.Sprintf("%d:%d", position.Line+1, position.Column+1)}
	if !segment.Mapped {
		return row
	}
	row.Line = new(int64(segment.Original.Line) + 1)
	row.Column = new(int64(segment.Original.Column) + 1)
	if file := parsed.Sources[segment.Source].URL; file != "" {
		row.File = &file
	}
	if name := parsed.Name(segment); name != "" {
		row.Name = &name
	}
	return row
}

func (row *positionRow) write(w *bufio.Writer) {
	if row.Line == nil {
		fmt.Fprintf(w, "%s  (not mapped)\n", row.Position)
		return
	}
	file := "(unnamed source)"
	if row.File != nil {
		file = export.Printable(*row.File)
	}
	fmt.Fprintf(w, "%s  %s:%d:%d", row.Position, file, *row.Line, *row.Column)
	if row.Name != nil {
		fmt.Fprintf(w, "  %s", export.Printable(*row.Name))
	}
	fmt.Fprintln(w)
}

func parsePositions(words []string, stdin io.Reader) ([]sourcemap.Position, error) {
	if len(words) > 0 {
		stdin = strings.NewReader(strings.Join(words, " "))
	}
	list := bufio.NewScanner(transform.NewReader(stdin, unicode.BOMOverride(transform.Nop)))
	list.Split(bufio.ScanWords)
	var positions []sourcemap.Position
	for list.Scan() {
		lineText, columnText, _ := strings.Cut(list.Text(), ":")
		line, lineErr := strconv.ParseInt(lineText, 10, 32)
		column, columnErr := strconv.ParseInt(columnText, 10, 32)
		if lineErr != nil || columnErr != nil || line < 1 || column < 1 {
			return nil, usageErrorf("%.40q is not a position such as 8:120, counted from 1", list.Text())
		}
		if len(positions) == maxAddresses {
			return nil, usageErrorf("standard input holds over %d positions", maxAddresses)
		}
		positions = append(positions, sourcemap.Position{Line: int32(line - 1), Column: int32(column - 1)})
	}
	switch err := list.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return nil, usageErrorf("standard input is not a list of positions")
	case err != nil:
		return nil, &app.FileError{Name: "standard input", Err: err}
	}
	return positions, nil
}
