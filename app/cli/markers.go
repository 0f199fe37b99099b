package cli

import (
	"bufio"
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"tokay/internal/app/report"
	"tokay/model/analysis"
	"tokay/model/analysis/marker"
)

type markerRow struct {
	Name       string                    `json:"name"`
	Category   string                    `json:"category"`
	Type       string                    `json:"type"`
	Thread     int32                     `json:"thread"`
	Start      float64                   `json:"start"`
	End        float64                   `json:"end"`
	Duration   float64                   `json:"duration"`
	Instant    bool                      `json:"instant"`
	Incomplete bool                      `json:"incomplete"`
	Color      string                    `json:"color"`
	Label      string                    `json:"label"`
	Values     map[string]jsontext.Value `json:"values"`
	Fields     map[string]string         `json:"fields"`
	Phases     []phaseRow                `json:"phases,omitempty"`
	Stack      []string                  `json:"stack,omitempty"`
}

type phaseRow struct {
	Name     string  `json:"name"`
	Start    float64 `json:"start"`
	Duration float64 `json:"duration"`
}

type groupRow struct {
	Key        string  `json:"key"`
	Count      int     `json:"count"`
	Total      float64 `json:"total"`
	Longest    float64 `json:"longest"`
	Incomplete int     `json:"incomplete,omitzero"`
}

type markerFlags struct {
	profileFlags
	style       styleFlags
	group       string
	limit       uint
	minDuration float64
	order       *choice
	details     bool
	names       namesFlag
}

// byCause is the value of --group that groups markers by the function that caused them.
const byCause = "cause"

func newMarkersCommand() *cobra.Command {
	var flags markerFlags
	cmd := &cobra.Command{
		Use:   "markers PROFILE",
		Short: "List markers, paired and formatted",
		Long: `List markers, with starts joined to their ends and text from the profile's own schemas.
Each time that a thread kept events waiting for 50 ms or more is listed as Jank.

Here --search looks in a marker's name, category, type, fields and details. Commas separate
alternatives, KEY:text looks in one field (or in name, cat or type), and -KEY:text leaves
markers out. --thread and --range choose markers too. The filters of frames, such as
--implementation js, apply to the stacks that caused the markers.`,
		Example: `  tokay markers profile.json.gz --search Reflow --sort duration --limit 10
  tokay markers profile.json.gz --search name:Jank
  tokay markers profile.json.gz --group name
  tokay markers profile.json.gz --search name:DOMEvent --group eventType
  tokay markers profile.json.gz --search name:Reflow --group cause`,
		Args: wantArgs(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			// Only the stacks of markers have names.
			listsStacks := flags.group == "" && (flags.details || flags.style.json)
			if !listsStacks && flags.group != byCause {
				flags.skipNames()
			}
			return flags.run(cmd, args[0], func(o *opened) error { return flags.print(cmd, o) })
		},
	}
	cmd.Flags().StringVar(&flags.group, "group", "",
		"count and sum the markers by `KEY`: name, cause, or a field's key")
	cmd.Flags().Float64Var(&flags.minDuration, "min-duration", 0, "only markers that last at least `MS`")
	flags.order = addChoice(cmd.Flags(), "sort", "the order", "start", "duration")
	cmd.Flags().UintVar(&flags.limit, "limit", 0, "print only the first `N`")
	cmd.Flags().BoolVar(&flags.details, "details", false, "print each marker's fields, phases and stack")
	flags.style.register(cmd)
	flags.names.register(cmd)
	flags.register(cmd)
	return cmd
}

func (f *markerFlags) print(cmd *cobra.Command, o *opened) error {
	if o.Profile.Meta.NoTimes {
		warnf(cmd, "%s: there is nothing to list, because %s", o.document.Input, report.NoTimes)
	}
	markers, err := findMarkers(cmd.Context(), o.document.Markers, o.query, o.query.Search)
	if err != nil {
		return err
	}
	tooShort := func(m marker.Marker) bool { return f.minDuration > 0 && m.Duration() < f.minDuration }
	markers = slices.DeleteFunc(slices.Clone(markers), tooShort)
	if f.group != "" {
		return f.printGroups(cmd, o, markers)
	}
	if f.order.String() == "duration" {
		slices.SortStableFunc(markers, func(a, b marker.Marker) int { return cmp.Compare(b.Duration(), a.Duration()) })
	}
	markers = limited(markers, f.limit)
	if f.style.json {
		return printTo(cmd, func(w *bufio.Writer) error {
			return writeJSONList(w, markers, func(m marker.Marker) any { return f.describeMarker(o, m) })
		})
	}
	list := f.markerTable(o, markers)
	r := results{table: list}
	if f.details {
		r.text = func(w *bufio.Writer) {
			list.writeNoted(w, func(row int) []string { return f.markerNotes(o, markers[row]) })
			f.names.writeNote(w)
		}
	}
	return f.style.print(cmd, r)
}

// markerTable lists markers. In CSV a duration stays a bare number, so incomplete markers need one more column.
func (f *markerFlags) markerTable(o *opened, markers []marker.Marker) table {
	header := []string{">Start", ">Duration", ">Thread", "Category", "Name", "Details"}
	hasColumn := f.style.csv && slices.ContainsFunc(markers, func(m marker.Marker) bool { return m.Incomplete })
	if hasColumn {
		header = append(header, "Incomplete")
	}
	return tableOf(markers, header, func(m marker.Marker) []string {
		duration := m.DurationText(milliseconds)
		if f.style.csv {
			duration = bareDuration(m)
		}
		cells := []string{
			milliseconds(m.Start - o.Profile.Meta.Start),
			duration,
			strconv.Itoa(int(m.Thread)),
			o.Profile.Categories[m.Category].Name,
			m.Name,
			o.document.Markers.Label(m, marker.InTable),
		}
		if hasColumn {
			cells = append(cells, strconv.FormatBool(m.Incomplete))
		}
		return cells
	})
}

func bareDuration(m marker.Marker) string {
	if m.Instant {
		return ""
	}
	return milliseconds(m.Duration())
}

// findMarkers returns the markers of a query's threads that touch its range and match a search.
func findMarkers(
	ctx context.Context, index *marker.Index, query analysis.Query, search string,
) ([]marker.Marker, error) {
	markers := index.Markers(query.Threads...)
	if query.Range != (analysis.Range{}) {
		markers = marker.Within(markers, query.Range.Start, query.Range.End)
	}
	return index.Search(ctx, index.OfTab(markers, query.Tab), search)
}

func (f *markerFlags) describeMarker(o *opened, m marker.Marker) markerRow {
	index := o.document.Markers
	zero := o.Profile.Meta.Start
	row := markerRow{
		Name:       m.Name,
		Category:   o.Profile.Categories[m.Category].Name,
		Type:       index.Type(m),
		Thread:     m.Thread,
		Start:      m.Start - zero,
		End:        m.End - zero,
		Duration:   m.Duration(),
		Instant:    m.Instant,
		Incomplete: m.Incomplete,
		Color:      index.Color(m),
		Label:      index.Label(m, marker.InTable),
		Fields:     map[string]string{},
		Values:     map[string]jsontext.Value{},
		Stack:      causeNames(o, m, f.names.inData),
		Phases:     describePhases(o, m),
	}
	for _, field := range index.Fields(m) {
		row.Fields[field.Key] = field.Value
	}
	for key, value := range index.Values(m) {
		row.Values[key] = value
	}
	return row
}

func describePhases(o *opened, m marker.Marker) []phaseRow {
	var rows []phaseRow
	for _, phase := range o.document.Markers.Phases(m) {
		rows = append(rows, phaseRow{phase.Name, phase.Start - o.Profile.Meta.Start, phase.End - phase.Start})
	}
	return rows
}

func phaseNotes(o *opened, m marker.Marker) []string {
	var notes []string
	for _, phase := range describePhases(o, m) {
		notes = append(notes, phase.Name+": "+report.Number(phase.Duration)+" ms")
	}
	return notes
}

func (o *opened) causes() report.Causes {
	return report.Causes{Markers: o.document.Markers, Analyzer: o.Analyzer, Query: o.query}
}

func causeNames(o *opened, m marker.Marker, nameOf func(*analysis.Function) string) []string {
	var names []string
	for _, function := range o.causes().Stack(m) {
		names = append(names, nameOf(function))
	}
	return names
}

func (f *markerFlags) markerNotes(o *opened, m marker.Marker) (notes []string) {
	index := o.document.Markers
	if m.Incomplete {
		notes = append(notes, "Its start or its end lies outside the recording.")
	}
	for _, field := range index.Summary(m) {
		notes = append(notes, field.Label+": "+field.Value)
	}
	notes = append(notes, phaseNotes(o, m)...)
	for _, name := range causeNames(o, m, f.names.inText) {
		notes = append(notes, "at "+name)
	}
	return notes
}

// groupMarkers groups as --group asks. It is a usage error if none of the markers has the field.
func (f *markerFlags) groupMarkers(ctx context.Context, o *opened, markers []marker.Marker) ([]marker.Group, error) {
	index := o.document.Markers
	switch f.group {
	case "name":
		return index.Group(ctx, markers, marker.ByName)
	case byCause:
		return o.causes().Group(ctx, markers)
	}
	groups, err := index.Group(ctx, markers, f.group)
	if len(groups) == 1 && groups[0].Key == "" {
		keys := strings.Join(slices.Concat([]string{"name"}, index.FieldKeys(markers), []string{byCause}), ", ")
		return nil, usageErrorf("these markers have no field %q; they can be grouped by %s", f.group, keys)
	}
	return groups, err
}

func (f *markerFlags) printGroups(cmd *cobra.Command, o *opened, markers []marker.Marker) error {
	groups, err := f.groupMarkers(cmd.Context(), o, markers)
	if err != nil {
		return err
	}
	groups = limited(groups, f.limit)
	if f.group == byCause {
		nameOf := func(fn *analysis.Function) string { return f.names.inTable(fn, f.style) }
		for i, group := range groups {
			groups[i].Key = report.CauseKey(o.causes().Function(group.Markers[0]), nameOf)
		}
	}
	var rows []groupRow
	for _, group := range groups {
		rows = append(rows, groupRow{group.Key, group.Count, group.Total, group.Longest, group.Incomplete})
	}
	list := f.groupTable(groups)
	return f.style.print(cmd, f.names.withNote(results{json: rows, table: list, text: list.writeText}))
}

// groupTable lists groups. It sets incomplete markers apart as markerTable does.
func (f *markerFlags) groupTable(groups []marker.Group) table {
	header := []string{">Count", ">Total ms", ">Longest ms", "Group"}
	hasColumn := f.style.csv && slices.ContainsFunc(groups, func(g marker.Group) bool { return g.Incomplete > 0 })
	if hasColumn {
		header = append(header, "Incomplete")
	}
	return tableOf(groups, header, func(g marker.Group) []string {
		total := g.TotalText(milliseconds)
		longest := g.LongestText(milliseconds)
		if f.style.csv {
			total = milliseconds(g.Total)
			longest = milliseconds(g.Longest)
		}
		cells := []string{strconv.Itoa(g.Count), total, longest, cmp.Or(g.Key, "(none)")}
		if hasColumn {
			cells = append(cells, strconv.Itoa(g.Incomplete))
		}
		return cells
	})
}
