package cli

import (
	"bufio"
	"fmt"

	"github.com/spf13/cobra"

	"tokay/internal/app/report"
	"tokay/model"
	"tokay/model/analysis/marker"
)

// pageLoadRow is a page load in JSON. The milestones count from its start, and are left out if they were not recorded.
type pageLoadRow struct {
	URL              string             `json:"url"`
	Thread           int                `json:"thread"`
	Start            float64            `json:"start"`
	Duration         float64            `json:"duration"`
	FirstByte        float64            `json:"firstByte,omitzero"`
	FirstPaint       float64            `json:"firstContentfulPaint,omitzero"`
	LargestPaint     float64            `json:"largestContentfulPaint,omitzero"`
	DOMContentLoaded float64            `json:"domContentLoaded,omitzero"`
	Load             float64            `json:"load,omitzero"`
	Requests         []requestRow       `json:"requests"`
	SampledMs        float64            `json:"sampledMs"`
	RunningMs        float64            `json:"runningMs"`
	Categories       map[string]float64 `json:"categories"`
	JankMs           float64            `json:"jankMs"`
	Jank             []freezeRow        `json:"jank"`
}

type freezeRow struct {
	Start    float64 `json:"start"`
	Duration float64 `json:"duration"`
	Function string  `json:"function,omitempty"`
}

func newPageLoadCommand() *cobra.Command {
	var flags profileFlags
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "pageload PROFILE",
		Short: "Sum up each page load: paints, requests, CPU and jank",
		Long: `Sum up each page load, from the start of its navigation to its last paint or load event: when the
page was painted and loaded, what it requested, what its main thread ran, and when it could not respond.

Of the filters only --range, --tab and --thread count. They choose among the loads, and a thread stands
for its whole process.`,
		Example: `  tokay pageload profile.json.gz
  tokay pageload trace.json --json`,
		Args: wantArgs(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return flags.run(cmd, args[0], func(o *opened) error { return printPageLoads(cmd, o, asJSON) })
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	flags.register(cmd)
	return cmd
}

func printPageLoads(cmd *cobra.Command, o *opened, asJSON bool) error {
	loads, err := report.PageLoads(cmd.Context(), o.Analyzer, o.document.Markers, o.query)
	if err != nil {
		return err
	}
	if len(loads) == 0 {
		warnf(cmd, "%s: %s", o.document.Input, report.NoPageLoads)
	}
	return printTo(cmd, func(w *bufio.Writer) error {
		if asJSON {
			return writeJSONList(w, loads, func(load report.PageLoad) any { return pageLoadRowOf(o, &load) })
		}
		for i := range loads {
			if i > 0 {
				writeLine(w, "")
			}
			writePageLoad(w, o.Profile, &loads[i])
		}
		return nil
	})
}

func writePageLoad(w *bufio.Writer, p *model.Profile, load *report.PageLoad) {
	writeLine(w, load.Title())
	writeLine(w, load.Subtitle(p))
	for _, section := range load.Sections(p) {
		writeLine(w, "")
		writeLine(w, section.Heading)
		for _, fact := range section.Facts {
			writeLine(w, fmt.Sprintf("  %-24s  %s", fact.Label, fact.Value))
		}
	}
}

func pageLoadRowOf(o *opened, load *report.PageLoad) pageLoadRow {
	zero := o.Profile.Meta.Start
	reached := map[marker.MilestoneKind]float64{}
	for _, milestone := range load.Milestones {
		reached[milestone.Kind] = milestone.SinceNavigation
	}
	row := pageLoadRow{
		URL:              load.URL,
		Thread:           load.Thread,
		Start:            load.Start - zero,
		Duration:         load.Duration(),
		FirstByte:        load.FirstByte,
		FirstPaint:       reached[marker.FirstContentfulPaint],
		LargestPaint:     reached[marker.LargestContentfulPaint],
		DOMContentLoaded: reached[marker.DOMContentLoaded],
		Load:             reached[marker.Load],
		SampledMs:        load.SampledMs,
		RunningMs:        load.RunningMs(),
		Categories:       map[string]float64{},
		JankMs:           load.FrozenMs(),
	}
	for _, request := range load.Requests {
		row.Requests = append(row.Requests, requestRowOf(o, request))
	}
	for _, work := range load.Work {
		row.Categories[work.Category] += work.Ms
	}
	for _, freeze := range load.Freezes {
		row.Jank = append(row.Jank, freezeRow{freeze.Start - zero, freeze.Duration(), freeze.Function})
	}
	return row
}
