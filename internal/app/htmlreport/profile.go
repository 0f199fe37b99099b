package htmlreport

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"tokay/app"
	"tokay/internal/app/report"
	"tokay/internal/app/workspace"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/export"
)

// topFunctions is how many functions a profile's table lists.
const topFunctions = 25

// Profile says what a report is to show of one profile.
type Profile struct {
	// ColorBy says what the colours of the flame graph stand for.
	ColorBy  analysis.ColorBy
	Document *app.Document
	// Query chooses the samples of the flame graph and the table.
	Query analysis.Query
	// FindingThreads are the threads that the rules examine. With none, they examine those of the web pages.
	FindingThreads []int
	// Notes go into the report as they are, whatever is removed.
	Notes []workspace.Note
}

type profileSection struct {
	Title    string
	Subtitle string
	Findings *findingList
	Notes    []noteEntry
	// Scope says which samples the flame graph and the table hold.
	Scope     string
	Flame     flameGraph
	Functions []functionRow
}

type noteEntry struct{ Title, When, Text string }

type functionRow struct {
	FullName          string
	Name, Origin      string
	Self, SelfShare   string
	Total, TotalShare string
}

// AddProfile adds a section with the names that the document has at this moment. It may be slow.
func (r *Report) AddProfile(ctx context.Context, wanted Profile) error {
	snapshot := wanted.Document.Snapshot()
	scrubber, err := export.NewScrubber(snapshot.Profile, r.remove)
	if err != nil {
		return err
	}
	section := &profileSection{
		Title:    wanted.Document.Input.Name(),
		Subtitle: scrubber.Text(report.Subtitle(snapshot.Profile)),
		Notes:    noteEntries(snapshot.Profile, wanted.Notes),
	}
	if scrubber.ChangesText() {
		// People name a recording after the site or the customer.
		section.Title = fmt.Sprint("Profile ", len(r.profiles)+1)
	}
	section.Findings, err = listFindings(ctx, wanted, scrubber)
	if err != nil {
		return err
	}
	err = section.addSamples(ctx, snapshot, wanted, scrubber)
	if err != nil {
		return err
	}
	r.profiles = append(r.profiles, section)
	return nil
}

func noteEntries(profile *model.Profile, notes []workspace.Note) []noteEntry {
	var entries []noteEntry
	for _, note := range notes {
		entries = append(entries, noteEntry{
			Title: note.Title,
			When:  describeRange(profile, note.Range()),
			Text:  note.Text,
		})
	}
	return entries
}

// describeRange returns "" for the zero Range.
func describeRange(profile *model.Profile, span analysis.Range) string {
	if span == (analysis.Range{}) {
		return ""
	}
	if math.IsInf(span.Start, -1) {
		span.Start = profile.Meta.Start
	}
	if math.IsInf(span.End, 1) {
		span.End = profile.Meta.End
	}
	return report.Moment(profile, span.Start) + " to " + report.Moment(profile, span.End)
}

// addSamples adds the flame graph and the top functions.
func (s *profileSection) addSamples(
	ctx context.Context, snapshot *app.Snapshot, wanted Profile, scrubber *export.Scrubber,
) error {
	query := wanted.Query
	analyzer := snapshot.Analyzer
	if scrubber.Profile() != snapshot.Profile {
		analyzer = analysis.New(scrubber.Profile(), nil).WithNames(snapshot.Names())
		query.Threads = scrubber.KeptThreads(report.ThreadsOf(snapshot.Profile, query))
		if len(query.Threads) == 0 {
			return errors.New("every chosen thread belongs to a private window, so nothing is left to report")
		}
	}
	view, err := analyzer.View(ctx, query)
	if err != nil {
		return err
	}
	s.Scope = describeScope(view, query, scrubber)
	s.Flame, err = newFlameGraph(ctx, view, wanted.ColorBy, scrubber)
	if err != nil {
		return err
	}
	functions, err := view.FunctionList(ctx)
	if err != nil {
		return err
	}
	for _, row := range functions[:min(len(functions), topFunctions)] {
		s.Functions = append(s.Functions, functionRow{
			Name:       scrubber.ShortFuncName(row.Function),
			FullName:   scrubber.FuncName(row.Function),
			Origin:     originOf(row.Function, scrubber.TextScrubber),
			Self:       amountOf(view, row.Self, row.SelfMs),
			SelfShare:  report.Percent(view.Share(row.Self, row.SelfMs)),
			Total:      amountOf(view, row.Total, row.TotalMs),
			TotalShare: report.Percent(view.Share(row.Total, row.TotalMs)),
		})
	}
	return nil
}

// describeScope tells the reader, who did not choose them, which samples and frames are shown.
func describeScope(view *analysis.View, query analysis.Query, scrubber *export.Scrubber) string {
	profile := view.Analyzer().Profile()
	parts := []string{
		scrubThreadsLabel(report.SummarizeView(view, query.Threads), profile, query.Threads, scrubber),
		describeRange(profile, query.Range),
	}
	parts = append(parts, report.DescribeFilters(query)...)
	// A search and a transform hold names, which could be anything.
	if scrubber.ChangesText() && (query.Search != "" || len(query.Transforms) > 0) {
		return report.Joined(append(parts, "narrowed by a search or by transforms")...)
	}
	parts = append(parts, view.Breadcrumbs()...)
	if strings.TrimSpace(query.Search) != "" {
		parts = append(parts, "Search: "+query.Search)
	}
	return report.Joined(parts...)
}

// scrubThreadsLabel scrubs a text that may end in the process of some threads. That is named by its site
// without the scheme, and no search would find a host such as "payroll" in that form.
func scrubThreadsLabel(text string, profile *model.Profile, threads []int, scrubber *export.Scrubber) string {
	if len(threads) == 0 {
		return scrubber.Text(text)
	}
	thread := &profile.Threads[threads[0]]
	standIn := scrubber.Text(thread.Site)
	body := strings.TrimSuffix(text, ".")
	start, endsInProcess := strings.CutSuffix(body, " "+report.ProcessName(thread))
	if standIn == thread.Site || !endsInProcess {
		return scrubber.Text(text)
	}
	return scrubber.Text(start) + " " + standIn + text[len(body):]
}

// amountOf spells a time, or else a number of bytes.
func amountOf(view *analysis.View, weight, ms float64) string {
	if !view.Timed() {
		return report.Weight(weight, view.Unit())
	}
	return report.Weight(ms, model.UnitMilliseconds)
}

// originOf returns a function's library, or else the last part of its file with the line.
func originOf(function *analysis.Function, scrubber *export.TextScrubber) string {
	file := report.LastPart(scrubber.File(function.File))
	return cmp.Or(scrubber.LibName(function.Library), report.WithLine(file, function.Line))
}
