package htmlreport

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"tokay/internal/app/report"
	"tokay/internal/model/runs"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/analysis/diff"
	"tokay/model/export"
)

// topMarkers is how many kinds of marker a comparison lists.
const topMarkers = 15

type comparisonSection struct {
	// Verdict is the answer, and Trend is the class that colours it.
	Verdict, Trend string
	// Remarks are the advice and the warnings.
	Remarks   []string
	Scope     string
	Sides     []runDots
	Flame     flameGraph
	Functions []changeRow
	Markers   []changeRow
	NoiseRule string
}

// runDots plots the totals of one side's runs. The positions are percentages of a scale that both sides share.
type runDots struct {
	Title, Summary string
	Median         string
	Dots           []runDot
}

type runDot struct{ Position, Tip string }

type changeRow struct {
	FullName                      string // of a function
	Name, Origin                  string
	Before, After, Change, Bounds string
	Trend                         string
}

var trendClasses = map[report.Trend]string{report.Grew: "grew", report.Shrank: "shrank"}

// LearnFromRun tells the report what a run of its comparison holds, so that it can remove that run's
// private text. Call it for every run before AddComparison. Several goroutines may call it.
func (r *Report) LearnFromRun(run *model.Profile) error { return r.runsScrubber.Learn(run) }

// AddComparison puts a comparison at the top. The query holds the filters that it was made with.
func (r *Report) AddComparison(ctx context.Context, c *report.RunComparison, query analysis.Query) error {
	scrubber := r.runsScrubber
	section := &comparisonSection{
		Verdict:   scrubVerdict(c, scrubber),
		Trend:     trendClasses[report.TrendOf(c.Total.Change)],
		Remarks:   remarksOn(c, scrubber),
		Scope:     describeCompared(c, query, scrubber),
		Sides:     plotRuns(c, scrubber),
		Functions: changedFunctions(c, scrubber),
		Markers:   changedMarkers(c, scrubber),
		NoiseRule: report.RunNoiseRule,
	}
	var err error
	section.Flame, err = layOutFlame(ctx, c.Tree, func(box *analysis.FlameBox) (name, tip, colour string) {
		_, total := c.Tree.Change(box.ID)
		tip = scrubber.FuncName(box.Function) + "\n" + originOf(box.Function, scrubber)
		tip += "\n" + c.Amounts.Summarize(total)
		return scrubber.ShortFuncName(box.Function), tip, colourOfChange(total)
	})
	r.comparison = section
	return err
}

// describeCompared tells the reader, who did not choose them, which samples were compared.
func describeCompared(c *report.RunComparison, query analysis.Query, scrubber *export.TextScrubber) string {
	var threads []string
	for _, thread := range c.Threads {
		threads = append(threads, report.KindLabel(thread.ThreadKind))
	}
	parts := []string{report.SomeOf(threads)}
	if scrubber.ChangesText() {
		parts[0] = report.Counted(len(threads), "kind of thread", "kinds of thread")
	}
	parts = append(parts, report.DescribeFilters(query)...)
	if query.Range != (analysis.Range{}) {
		parts = append(parts, "a part of each run")
	}
	if query.Search != "" || len(query.Transforms) > 0 {
		parts = append(parts, "narrowed by a search or by transforms")
	}
	return report.Joined(parts...)
}

// scrubVerdict replaces the one name in the verdict, together with the place that may follow it.
func scrubVerdict(c *report.RunComparison, scrubber *export.TextScrubber) string {
	cause := c.Cause()
	if cause == nil || !scrubber.ChangesText() {
		return c.Sentence
	}
	plain := *cause.Function
	plain.Forced = false // The sentence has that mark already.
	return strings.ReplaceAll(c.Sentence, report.ShortLabel(c.Labels, cause.Function), scrubber.ShortFuncName(&plain))
}

func remarksOn(c *report.RunComparison, scrubber *export.TextScrubber) []string {
	remarks := slices.Clone(c.Advice)
	if scrubber.ChangesText() && len(c.Warnings) > 0 {
		count := report.Counted(len(c.Warnings), "warning is", "warnings are")
		return append(remarks, count+" left out, because warnings name files and sites. 'tokay diff' prints them.")
	}
	for _, warning := range c.Warnings {
		remarks = append(remarks, "Warning: "+warning+".")
	}
	return remarks
}

func plotRuns(c *report.RunComparison, scrubber *export.TextScrubber) []runDots {
	all := slices.Concat(c.Totals(runs.Before), c.Totals(runs.After))
	least := slices.Min(all)
	spread := slices.Max(all) - least
	positionOf := func(total float64) string {
		const margin = 0.03
		if spread == 0 {
			return percentage(0.5)
		}
		return percentage(margin + (1-2*margin)*(total-least)/spread)
	}
	medians := [2]float64{c.Total.Before, c.Total.After}
	var sides []runDots
	for side, title := range []string{"Before", "After"} {
		totals := c.Totals(side)
		folder := c.Names[side]
		if scrubber.ChangesText() {
			folder = ""
		}
		extent := "from " + c.Spell(slices.Min(totals)) + " to " + c.Spell(slices.Max(totals))
		plot := runDots{
			Title: title,
			Summary: report.Joined(
				report.Counted(len(totals), "run", "runs"), "median "+c.Spell(medians[side]), extent, folder,
			),
			Median: positionOf(medians[side]),
		}
		for _, total := range totals {
			plot.Dots = append(plot.Dots, runDot{Position: positionOf(total), Tip: c.Spell(total)})
		}
		sides = append(sides, plot)
	}
	return sides
}

func newChangeRow(amounts report.Amounts, change runs.Change) changeRow {
	return changeRow{
		Before: amounts.Plain(change.Before),
		After:  amounts.Plain(change.After),
		Change: amounts.Describe(change.Change),
		Bounds: amounts.Bounds(change),
		Trend:  trendClasses[report.TrendOf(change.Change)],
	}
}

func changedFunctions(c *report.RunComparison, scrubber *export.TextScrubber) []changeRow {
	var rows []changeRow
	for _, changed := range c.Rows[:min(len(c.Rows), topFunctions)] {
		row := newChangeRow(c.Amounts, changed.Self)
		row.Name = scrubber.ShortFuncName(changed.Function)
		row.FullName = scrubber.FuncName(changed.Function)
		row.Origin = originOf(changed.Function, scrubber)
		rows = append(rows, row)
	}
	return rows
}

func changedMarkers(c *report.RunComparison, scrubber *export.TextScrubber) []changeRow {
	var rows []changeRow
	for i, changed := range c.Markers[:min(len(c.Markers), topMarkers)] {
		row := newChangeRow(report.Amounts{Unit: model.UnitMilliseconds}, changed.Ms)
		row.Name = changed.Name
		// A page chooses the names of its timings, so they could be anything.
		if changed.Kind == runs.UserTiming && scrubber.ChangesText() {
			row.Name = fmt.Sprintf("<text %d>", i+1)
		}
		counts := fmt.Sprintf("%.1f times before, %.1f after", changed.Count.Before, changed.Count.After)
		row.Origin = report.Joined(string(changed.Kind), counts)
		rows = append(rows, row)
	}
	return rows
}

// colourOfChange is red for growth and blue for shrinking, and pale if the change is a small part of the call.
func colourOfChange(change diff.Change) string {
	const strong = 0.25
	colour := map[report.Trend]string{report.Grew: "red", report.Shrank: "blue"}[report.TrendOf(change)]
	switch {
	case colour == "":
		return "grey"
	case report.Strength(change) < strong:
		return "light" + colour
	}
	return colour
}
