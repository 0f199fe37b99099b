package report

import (
	"io"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"tokay/internal/model/runs"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/analysis/diff"
	"tokay/model/export"
)

// RunSummaryJSON is what `tokay diff --summary --json` prints. Low and High are null if a side has one run.
type RunSummaryJSON struct {
	RunsBefore  int          `json:"runsBefore"`
	RunsAfter   int          `json:"runsAfter"`
	TotalBefore float64      `json:"totalBefore"`
	TotalAfter  float64      `json:"totalAfter"`
	Low         *float64     `json:"low"`
	High        *float64     `json:"high"`
	Verdict     runs.Verdict `json:"verdict"`
	Unit        string       `json:"unit"`
	Sentence    string       `json:"sentence"`
	// Function is the one that Sentence names.
	Function     string          `json:"function,omitempty"`
	RunsNeeded   int             `json:"runsNeeded,omitzero"`
	TotalsBefore []float64       `json:"totalsBefore"`
	TotalsAfter  []float64       `json:"totalsAfter"`
	Markers      []RunMarkerJSON `json:"markers"`
	Advice       []string        `json:"advice"`
	Warnings     []string        `json:"warnings"`
}

// RunMarkerJSON is the markers of one name.
type RunMarkerJSON struct {
	Name  string          `json:"name"`
	Kind  runs.MarkerKind `json:"kind"`
	Count RunChangeJSON   `json:"count"`
	Ms    RunChangeJSON   `json:"ms"`
}

// RunChangeJSON is one figure on both sides.
type RunChangeJSON struct {
	Before float64 `json:"before"`
	After  float64 `json:"after"`
	RunBoundsJSON
}

// RunBoundsJSON is the evidence for a change. Low and High are null if a side has one run.
type RunBoundsJSON struct {
	Significant bool     `json:"significant"`
	Low         *float64 `json:"low"`
	High        *float64 `json:"high"`
}

// DiffRowJSON is one row of `tokay diff --json` for two single profiles.
type DiffRowJSON struct {
	Name        string  `json:"name"`
	Library     string  `json:"library"`
	SelfBefore  float64 `json:"selfBefore"`
	SelfAfter   float64 `json:"selfAfter"`
	TotalBefore float64 `json:"totalBefore"`
	TotalAfter  float64 `json:"totalAfter"`
	SelfNoise   bool    `json:"selfNoise"`
	TotalNoise  bool    `json:"totalNoise"`
	Forced      bool    `json:"forced,omitzero"`
	File        string  `json:"file,omitempty"`
	Line        int32   `json:"line,omitzero"`
	Column      int32   `json:"column,omitzero"`
}

// NewDiffRowJSON describes how a function changed.
func NewDiffRowJSON(function *analysis.Function, self, total diff.Change) DiffRowJSON {
	return DiffRowJSON{
		Name:        function.Name,
		Library:     function.Library,
		SelfBefore:  self.Before,
		SelfAfter:   self.After,
		TotalBefore: total.Before,
		TotalAfter:  total.After,
		SelfNoise:   self.Noise,
		TotalNoise:  total.Noise,
		Forced:      function.Forced,
		File:        function.File,
		Line:        function.Line,
		Column:      function.Column,
	}
}

// RunRowJSON is a row for runs, which adds the bounds of the change in self.
type RunRowJSON struct {
	DiffRowJSON
	RunBoundsJSON
}

// RunComparisonJSON is a whole comparison, as the window exports it.
type RunComparisonJSON struct {
	Version   int            `json:"version"`
	Before    string         `json:"before"`
	After     string         `json:"after"`
	Shares    bool           `json:"shares"`
	Summary   RunSummaryJSON `json:"summary"`
	Functions []RunRowJSON   `json:"functions"`
}

// JSON returns the whole comparison.
func (c *RunComparison) JSON() RunComparisonJSON {
	return RunComparisonJSON{
		Version:   1,
		Before:    c.Names[runs.Before],
		After:     c.Names[runs.After],
		Shares:    c.Scale == diff.Shares,
		Summary:   c.SummaryJSON(),
		Functions: RunRowsJSON(c.Rows),
	}
}

// WriteJSON writes the whole comparison.
func (c *RunComparison) WriteJSON(w io.Writer) error {
	return json.MarshalWrite(w, c.JSON(), jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
}

// WriteCSV writes the functions, as `tokay diff --csv` does.
func (c *RunComparison) WriteCSV(w io.Writer) error {
	rows := make([][]string, len(c.Rows))
	for i, row := range c.Rows {
		rows[i] = c.CSVRow(row)
	}
	return export.WriteCSV(w, RunCSVHeader, rows)
}

// UnitName returns "ms", "bytes", or what else the unit counts.
func UnitName(unit model.WeightUnit) string {
	if !unit.IsTime() {
		return unit.String()
	}
	return "ms"
}

// Totals returns the total of each of a side's runs.
func (c *RunComparison) Totals(side int) []float64 {
	totals := make([]float64, len(c.Runs[side]))
	for i, run := range c.Runs[side] {
		totals[i] = run.Total
	}
	return totals
}

// SummaryJSON returns all but the functions.
func (c *RunComparison) SummaryJSON() RunSummaryJSON {
	bounds := boundsJSON(c.Total)
	summary := RunSummaryJSON{
		RunsBefore:   len(c.Runs[runs.Before]),
		RunsAfter:    len(c.Runs[runs.After]),
		TotalBefore:  c.Total.Before,
		TotalAfter:   c.Total.After,
		Low:          bounds.Low,
		High:         bounds.High,
		Verdict:      c.Verdict,
		Unit:         UnitName(c.Unit),
		Sentence:     c.Sentence,
		RunsNeeded:   c.RunsNeeded,
		TotalsBefore: c.Totals(runs.Before),
		TotalsAfter:  c.Totals(runs.After),
		Advice:       c.Advice,
		Warnings:     c.Warnings,
	}
	cause := c.Cause()
	if cause != nil {
		summary.Function = cause.Function.Name
	}
	for _, row := range c.Markers {
		summary.Markers = append(summary.Markers, RunMarkerJSON{
			Name:  row.Name,
			Kind:  row.Kind,
			Count: RunChangeJSON{row.Count.Before, row.Count.After, boundsJSON(row.Count)},
			Ms:    RunChangeJSON{row.Ms.Before, row.Ms.After, boundsJSON(row.Ms)},
		})
	}
	return summary
}

// SummaryOfOnePair is the summary of a comparison of two single profiles.
func SummaryOfOnePair(times *diff.Comparison) RunSummaryJSON {
	c := &RunComparison{Comparison: runs.OfOnePair(times), Warnings: times.Warnings}
	c.Sentence = c.sentence()
	c.Advice = []string{c.adviseOnRuns()}
	return c.SummaryJSON()
}

// RunRowsJSON describes some rows.
func RunRowsJSON(rows []runs.Row) []RunRowJSON {
	described := make([]RunRowJSON, len(rows))
	for i, row := range rows {
		described[i] = RunRowJSON{NewDiffRowJSON(row.Function, row.Self.Change, row.Total.Change), boundsJSON(row.Self)}
	}
	return described
}

func boundsJSON(change runs.Change) RunBoundsJSON {
	if !change.HasBounds() {
		return RunBoundsJSON{}
	}
	return RunBoundsJSON{Significant: change.Significant(), Low: &change.Low, High: &change.High}
}

// RunCSVHeader starts with the columns of a comparison of two single profiles.
var RunCSVHeader = []string{
	"Self before", "Self after", "Self change", "Self noise",
	"Total before", "Total after", "Total change", "Total noise",
	"Library", "Function", "Significant", "Low", "High",
}

// NoiseMark stands beside a change that is within noise, in text and in CSV.
const NoiseMark = "~"

// CSVRow returns a row's cells under RunCSVHeader.
func (c *RunComparison) CSVRow(row runs.Row) []string {
	cells := append(ChangeCells(row.Self.Change, c.Scale), ChangeCells(row.Total.Change, c.Scale)...)
	cells = append(cells, PlaceOf(c.Labels, row.Function), row.Function.Name,
		strconv.FormatBool(row.Self.Significant()))
	if !row.Self.HasBounds() {
		return append(cells, "", "")
	}
	return append(cells, scaledNumber(row.Self.Low, c.Scale), scaledNumber(row.Self.High, c.Scale))
}

// ChangeCells spells a change for the commands: before, after, the difference, and NoiseMark or nothing.
func ChangeCells(change diff.Change, scale diff.Scale) []string {
	difference := scaledNumber(change.Delta(), scale)
	if change.Delta() > 0 {
		difference = "+" + difference
	}
	mark := ""
	if TrendOf(change) == WithinNoise {
		mark = NoiseMark
	}
	return []string{scaledNumber(change.Before, scale), scaledNumber(change.After, scale), difference, mark}
}

func scaledNumber(value float64, scale diff.Scale) string {
	if scale == diff.Shares {
		return Percent(value)
	}
	return Number(value)
}
