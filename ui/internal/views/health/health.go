// Package health is the Health view, which says whether the stacks can be trusted. It covers every
// thread, in the selected range. Like every view, it reaches the page only through view.Host.
package health

import (
	"context"
	"math"

	"fyne.io/fyne/v2"

	"tokay/app"
	"tokay/internal/app/report"
	"tokay/internal/app/viewstate"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/ui/internal/cells"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/view"
)

// Spec describes the view.
var Spec = view.Spec{ID: "health", Title: "Health", Needs: report.HasHealth, NeedsWhole: true, New: newHealthView}

const columnWidth = 104

type healthView struct {
	host  view.Host
	sheet *controls.Sheet
	box   fyne.CanvasObject
	// verdict and figures are nil until the first result has arrived.
	verdict *app.Health
	figures *report.Health
	// unit is that of the figures' weights.
	unit model.WeightUnit
}

func newHealthView(host view.Host) view.View {
	v := &healthView{host: host}
	v.sheet = host.Controls().Sheet(v.compose)
	v.box = controls.On(controls.Content, v.sheet)
	return v
}

func (v *healthView) Object() fyne.CanvasObject { return v.box }
func (v *healthView) Focus()                    { v.sheet.Focus() }
func (v *healthView) Text() string              { return v.sheet.Text() }
func (v *healthView) Summary() string           { return "All threads" }

func (v *healthView) Plan(request *view.Request) view.Builder {
	doc := v.host.Document()
	everyThread := analysis.Query{Range: request.Query.Range}
	return func(ctx context.Context, result *view.Result) (func(), error) {
		verdict, err := doc.Health(ctx, everyThread)
		if err != nil {
			return nil, err
		}
		figures := report.HealthOf(verdict)
		unit := result.Snapshot.Analyzer.MainUnit()
		return func() {
			v.unit = unit
			v.verdict = verdict
			v.figures = figures
			v.sheet.Refresh()
		}, nil
	}
}

func (v *healthView) compose(page *controls.Page) {
	if v.verdict == nil {
		page.Empty = "Reading the libraries' unwind tables…"
		return
	}
	page.Title("Can these stacks be trusted?")
	page.Paragraph(v.verdict.Summary, paint.Regular, page.Text)
	for _, advice := range v.verdict.Advice {
		page.Callout(advice)
	}
	for _, advice := range v.figures.LibraryAdvice() {
		page.Callout(advice)
	}
	v.composeLags(page)
	if len(v.figures.Threads) == 0 { // The summary has said that there is nothing to judge.
		return
	}
	v.composeEnds(page)
	v.composeThreads(page)
	v.composeUnwindTables(page)
}

// composeLags lists the worst stretches in which the sampler fell behind, each as a link to that range.
func (v *healthView) composeLags(page *controls.Page) {
	if len(v.verdict.Lags) == 0 {
		return
	}
	profile := v.host.Snapshot().Profile
	page.Heading("Where the sampler fell behind")
	addTitles(page, "Thread", "From", "To", "Samples due", "Taken")
	listed, others := report.WorstLags(v.verdict.Lags)
	for _, lag := range listed {
		page.Line(controls.Line{
			Tip:   "Select this thread and range in the timeline",
			OnTap: func() { v.showLag(lag) },
			Fields: []controls.Field{
				{Spans: paint.Inked(report.ThreadsLabel(profile, []int{lag.Thread}), page.AccentText)},
				figureField(report.Moment(profile, lag.Start), columnWidth),
				figureField(report.Moment(profile, lag.End), columnWidth),
				figureField(report.Figure(math.Round(lag.Due)), columnWidth),
				figureField(report.Figure(math.Round(lag.Taken)), columnWidth),
			},
		})
	}
	page.Note(others)
}

func (v *healthView) showLag(lag analysis.Lag) {
	v.host.Jump(func(state *viewstate.State) {
		state.SelectThreads([]int{lag.Thread})
		state.Mark(lag.Range)
		state.View = viewstate.CallTree
	})
}

func (v *healthView) composeEnds(page *controls.Page) {
	if len(v.figures.Ends) == 0 {
		return
	}
	page.Heading("Where stacks break off")
	for _, end := range v.figures.Ends {
		name := paint.Inked(end.Library, page.AccentText)
		if !end.Judged {
			name = append(name, paint.Span{Text: "   without its file, these cannot be judged", Ink: page.Dim})
		}
		if end.Reason.Words != "" {
			name = append(name, paint.Span{Text: "   " + end.Reason.Words, Ink: page.Dim})
		}
		page.Line(controls.Line{
			Tip:   "Show these samples in the call tree",
			OnTap: func() { v.showSamples(end) },
			Fields: []controls.Field{
				{Spans: name},
				figureField(report.Weight(end.Weight, v.unit), 130),
				shareField(end.Share),
			},
		})
	}
}

// showSamples goes to the call tree of the samples, on every thread, whose stacks end in one place.
func (v *healthView) showSamples(end report.StackEnd) {
	threads := v.figures.ThreadsCutShort()
	v.host.Jump(func(state *viewstate.State) {
		state.SelectThreads(threads)
		state.Narrow(viewstate.Step{Label: "Ending in " + end.Library, EndsAt: end.Frames})
	})
}

func (v *healthView) composeThreads(page *controls.Page) {
	page.Heading("Stacks that reach their thread's entry point")
	addTitles(page, "Thread", "Broken", "Not judged", "Complete")
	addStacks(page, paint.Span{Text: "All threads", Font: paint.Bold}, v.figures.Stacks)
	for _, thread := range v.figures.Threads {
		label := report.ThreadsLabel(v.host.Snapshot().Profile, []int{thread.Index})
		addStacks(page, paint.Span{Text: label}, thread.Stacks)
	}
}

func addStacks(page *controls.Page, label paint.Span, stacks report.Stacks) {
	page.Row(
		controls.Field{Spans: []paint.Span{label}},
		figureField(report.Figure(stacks.Counts.Broken), columnWidth),
		figureField(report.Figure(stacks.Counts.Unknown), columnWidth),
		shareField(stacks.Shares.Complete),
	)
}

func (v *healthView) composeUnwindTables(page *controls.Page) {
	if v.figures.Unmeasured == len(v.figures.Libraries) {
		return
	}
	page.Heading("Code covered by unwind tables, and return addresses that follow a call")
	kinds := v.figures.TablesInUse()
	titles := []string{"Code"}
	for _, kind := range kinds {
		titles = append(titles, report.UnwindTables()[kind])
	}
	addTitles(page, "Library", append(titles, "After a call")...)
	for _, lib := range v.figures.Libraries {
		if lib.TextBytes > 0 {
			page.Row(libraryFields(page, lib, kinds)...)
		}
	}
	if v.figures.Unmeasured > 0 {
		unmeasured := report.Counted(v.figures.Unmeasured, "sampled library", "sampled libraries")
		page.Note("For " + unmeasured + ", no binary is at hand to measure.")
	}
}

func libraryFields(page *controls.Page, lib report.LibraryHealth, kinds []int) []controls.Field {
	fields := []controls.Field{
		{Spans: paint.Plain(lib.Name)},
		figureField(report.ByteSize(float64(lib.TextBytes)), columnWidth),
	}
	for _, kind := range kinds {
		coverage := lib.Coverage[kind]
		field := figureField(report.ByteSize(float64(coverage.Bytes)), columnWidth)
		field.Bar = coverage.Share
		if coverage.Bytes == 0 {
			field.Spans = paint.Inked(report.Nothing, page.Dim)
		}
		fields = append(fields, field)
	}
	evidence := controls.Field{Spans: cells.Evidence(page.Palette, lib.Evidence), Width: columnWidth, Right: true}
	return append(fields, evidence)
}

// addTitles adds the titles of a table: one for the names, and then some for figures.
func addTitles(page *controls.Page, names string, figures ...string) {
	fields := []controls.Field{{Spans: paint.Inked(names, page.Dim)}}
	for _, title := range figures {
		fields = append(fields, controls.Field{Spans: paint.Inked(title, page.Dim), Width: columnWidth, Right: true})
	}
	page.Row(fields...)
}

func figureField(text string, width float32) controls.Field {
	return controls.Field{Spans: paint.Plain(text), Width: width, Right: true}
}

func shareField(share float64) controls.Field {
	field := figureField(report.Percent(share), columnWidth)
	field.Bar = share
	return field
}
