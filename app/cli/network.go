package cli

import (
	"bufio"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"tokay/internal/app/report"
	"tokay/model/analysis/marker"
)

// requestRow is a request in JSON. What was not recorded is left out.
type requestRow struct {
	URL         string         `json:"url"`
	Method      string         `json:"method,omitempty"`
	Outcome     marker.Outcome `json:"outcome"`
	Status      int            `json:"status,omitzero"`
	Error       string         `json:"error,omitempty"`
	RedirectURL string         `json:"redirectUrl,omitempty"`
	Type        string         `json:"type,omitempty"`
	ContentType string         `json:"contentType,omitempty"`
	Bytes       *float64       `json:"bytes,omitzero"`
	Priority    string         `json:"priority,omitempty"`
	Cache       string         `json:"cache,omitempty"`
	Page        string         `json:"page,omitempty"`
	Thread      int32          `json:"thread"`
	Start       float64        `json:"start"`
	Duration    float64        `json:"duration"`
	Incomplete  bool           `json:"incomplete"`
	Phases      []phaseRow     `json:"phases,omitempty"`
}

type networkFlags struct {
	profileFlags
	style   styleFlags
	limit   uint
	order   *choice
	details bool
}

func newNetworkCommand() *cobra.Command {
	var flags networkFlags
	cmd := &cobra.Command{
		Use:   "network PROFILE",
		Short: "List network requests",
		Long: `List network requests, each once, although the parent process repeats those of the pages.
Each step of a redirect is a row of its own.

Here --search looks in url, method, status, type, priority and cache. Commas separate alternatives,
COLUMN:text looks in one column, and -COLUMN:text leaves requests out. Of the other filters only
--range, --tab and --thread count, and a thread stands for its whole process.`,
		Example: `  tokay network profile.json.gz --sort duration --limit 10
  tokay network profile.json.gz --search type:js --details
  tokay network profile.json.gz --search status:failed,status:404 --csv`,
		Args: wantArgs(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			flags.skipNames()
			return flags.run(cmd, args[0], func(o *opened) error { return flags.print(cmd, o) })
		},
	}
	var keys []string
	for _, column := range report.RequestColumns {
		keys = append(keys, column.Key)
	}
	flags.order = addChoice(cmd.Flags(), "sort", "the order", keys...)
	cmd.Flags().UintVar(&flags.limit, "limit", 0, "print only the first `N`")
	cmd.Flags().BoolVar(&flags.details, "details", false, "print each request's details and phases")
	flags.style.register(cmd)
	flags.register(cmd)
	return cmd
}

func (f *networkFlags) print(cmd *cobra.Command, o *opened) error {
	index := o.document.Markers
	rows := report.Requests(index, o.query, o.query.Search)
	if len(rows) == 0 {
		warnf(cmd, "%s: %s", o.document.Input, report.WhyNoRequests(index, o.query, o.query.Search))
	}
	sortRequests(rows, f.order.String())
	rows = limited(rows, f.limit)
	if f.style.json {
		return printTo(cmd, func(w *bufio.Writer) error {
			return writeJSONList(w, rows, func(row report.RequestRow) any { return requestRowOf(o, row) })
		})
	}
	list := f.requestTable(o, rows)
	r := results{table: list}
	if f.details {
		r.text = func(w *bufio.Writer) {
			list.writeNoted(w, func(row int) []string { return requestNotes(o, rows[row]) })
		}
	}
	return f.style.print(cmd, r)
}

// sortRequests puts the longest or the largest first, and sorts by any other column in ascending order.
func sortRequests(rows []report.RequestRow, key string) {
	column := report.RequestColumnOf(key)
	direction := 1
	if key == "duration" || key == "size" {
		direction = -1
	}
	slices.SortStableFunc(rows, func(a, b report.RequestRow) int { return direction * column.Compare(&a, &b) })
}

// requestTable lists requests. In CSV a duration stays a bare number, and a last column says if it is a lower bound.
func (f *networkFlags) requestTable(o *opened, rows []report.RequestRow) table {
	header := []string{">Start", ">Duration", "Method", "Status", "Type", ">Bytes", "Priority", "Cache", "URL"}
	if f.style.csv {
		header = append(header, "Incomplete")
	}
	return tableOf(rows, header, func(row report.RequestRow) []string {
		duration := row.DurationText(milliseconds)
		if f.style.csv {
			duration = milliseconds(row.Duration())
		}
		bytes := ""
		if row.HasBytes {
			bytes = report.Exact(row.Bytes)
		}
		start := milliseconds(row.Start - o.Profile.Meta.Start)
		cells := []string{
			start, duration, row.Method, row.Status, row.Type, bytes, row.PriorityWord, row.CacheWord, row.URL,
		}
		if f.style.csv {
			cells = append(cells, strconv.FormatBool(row.Incomplete))
		}
		return cells
	})
}

func requestRowOf(o *opened, row report.RequestRow) requestRow {
	described := requestRow{
		URL:         row.URL,
		Method:      row.Method,
		Outcome:     row.Outcome,
		Status:      row.HTTPStatus,
		Error:       row.Error,
		RedirectURL: row.RedirectURL,
		Type:        row.Type,
		ContentType: row.ContentType,
		Priority:    row.PriorityWord,
		Cache:       row.CacheWord,
		Page:        row.Page,
		Thread:      row.Thread,
		Start:       row.Start - o.Profile.Meta.Start,
		Duration:    row.Duration(),
		Incomplete:  row.Incomplete,
		Phases:      describePhases(o, row.Marker),
	}
	if row.HasBytes {
		described.Bytes = &row.Bytes
	}
	return described
}

func requestNotes(o *opened, row report.RequestRow) []string {
	var notes []string
	if row.Notice() != "" {
		notes = append(notes, row.Notice())
	}
	for _, fact := range row.Facts(o.Profile) {
		notes = append(notes, fact.Label+": "+fact.Value)
	}
	return append(notes, phaseNotes(o, row.Marker)...)
}
