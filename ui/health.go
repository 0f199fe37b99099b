package ui

import (
	"context"

	"fyne.io/fyne/v2"

	"tokay/app"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
)

// reportView is a view that is one sheet of text.
type reportView struct {
	p     *profilePage
	sheet *controls.Sheet
	box   fyne.CanvasObject
}

func newReportView(p *profilePage, compose func(*controls.Page)) reportView {
	sheet := controls.NewSheet(p.host, compose)
	return reportView{p, sheet, controls.On(controls.Content, sheet)}
}

func (v reportView) object() fyne.CanvasObject              { return v.box }
func (v reportView) bar() (left, right []fyne.CanvasObject) { return nil, nil }
func (v reportView) focus()                                 { v.sheet.Focus() }
func (v reportView) text() string                           { return v.sheet.Text() }

// healthView answers "can I trust these stacks?" for every thread, in the selected range.
type healthView struct {
	reportView
	health *app.Health
}

func newHealthView(p *profilePage) *healthView {
	v := &healthView{}
	v.reportView = newReportView(p, v.compose)
	return v
}

func (v *healthView) plan(asked *question) builder {
	doc, query := v.p.doc, analysis.Query{Range: asked.query.Range}
	return func(ctx context.Context, _ *scene) (func(), error) {
		health, err := doc.Health(ctx, query)
		return func() {
			v.health = health
			v.sheet.Refresh()
		}, err
	}
}

func (v *healthView) summary() string { return "All threads" }

// header adds the titles of a table whose first column takes the spare room.
func header(page *controls.Page, width float32, titles ...string) {
	fields := []controls.Field{{Spans: paint.Inked(titles[0], page.Dim)}}
	for _, title := range titles[1:] {
		fields = append(fields, controls.Field{Spans: paint.Inked(title, page.Dim), Width: width, Right: true})
	}
	page.Row(fields...)
}

func (v *healthView) compose(page *controls.Page) {
	if v.health == nil {
		page.Empty = "Reading the libraries' unwind tables…"
		return
	}
	page.Title("Can these stacks be trusted?")
	page.Paragraph(v.health.Summary, paint.Regular, page.Text)
	for _, advice := range v.health.Advice {
		page.Callout(advice)
	}
	for _, lib := range v.health.Libraries {
		for _, advice := range lib.Advice {
			page.Callout(lib.Name + ": " + advice)
		}
	}
	v.composeEnds(page)
	v.composeThreads(page)
	v.composeTables(page)
}

const healthColumn = 104

func (v *healthView) composeEnds(page *controls.Page) {
	page.Heading("Where stacks break off")
	all, listed := v.health.Complete+v.health.Broken+v.health.Unknown, false
	row := func(lib *app.LibraryHealth, note string, samples float64, ends []model.FrameID) {
		if samples == 0 {
			return
		}
		listed = true
		page.Line(controls.Line{Tip: "Show these samples in the call tree", OnTap: func() { v.showEnds(lib.Name, ends) }, Fields: []controls.Field{
			{Spans: []paint.Span{{Text: lib.Name, Ink: page.AccentText}, {Text: note, Ink: page.Dim}}},
			{Spans: paint.Plain(weight(samples, model.UnitSamples)), Width: 130, Right: true},
			{Spans: paint.Plain(percent(samples / all)), Width: healthColumn, Right: true, Bar: samples / all},
		}})
	}
	for i := range v.health.Libraries {
		lib := &v.health.Libraries[i]
		row(lib, "", lib.Broken, lib.BrokenAt)
		row(lib, "   without its file, these cannot be judged", lib.Unknown, lib.UnknownAt)
	}
	if !listed {
		page.Note("Nowhere.")
	}
}

// showEnds shows the samples of every thread whose stacks end at some frames.
func (v *healthView) showEnds(library string, ends []model.FrameID) {
	var threads []int
	for thread, counts := range v.health.Threads {
		if counts.Broken+counts.Unknown > 0 {
			threads = append(threads, thread)
		}
	}
	v.p.selectThreads(threads)
	v.p.narrow(step{label: "Ending in " + library, endsAt: ends})
}

func (v *healthView) composeThreads(page *controls.Page) {
	page.Heading("Stacks that reach their thread's entry point")
	header(page, healthColumn, "Thread", "Broken", "Not judged", "Complete")
	for thread, counts := range v.health.Threads {
		if counts == (analysis.StackCounts{}) {
			continue
		}
		complete := controls.Field{Spans: paint.Plain(nothing), Width: healthColumn, Right: true}
		if share, judged := counts.Share(); judged {
			complete.Spans, complete.Bar = paint.Plain(percent(share)), share
		}
		page.Row(controls.Field{Spans: paint.Plain(v.p.threadsLabel([]int{thread}))},
			controls.Field{Spans: paint.Plain(figure(counts.Broken)), Width: healthColumn, Right: true},
			controls.Field{Spans: paint.Plain(figure(counts.Unknown)), Width: healthColumn, Right: true}, complete)
	}
}

func (v *healthView) composeTables(page *controls.Page) {
	const width = 96
	page.Heading("Code covered by unwind tables, and return addresses that follow a call")
	header(page, width, "Library", "Code", ".eh_frame", ".debug_frame", ".ARM.exidx", ".pdata", "Compact", "After a call")
	unread := 0
	for _, lib := range v.health.Libraries {
		if lib.TextBytes == 0 {
			unread++
			continue
		}
		fields := []controls.Field{{Spans: paint.Plain(lib.Name)}, {Spans: paint.Plain(byteSize(float64(lib.TextBytes))), Width: width, Right: true}}
		for _, covered := range []uint64{lib.EHFrame, lib.DebugFrame, lib.ExIdx, lib.PData, lib.Compact} {
			field := controls.Field{Spans: paint.Inked(nothing, page.Dim), Width: width, Right: true}
			if covered > 0 {
				field.Spans, field.Bar = paint.Plain(byteSize(float64(covered))), float64(covered)/float64(lib.TextBytes)
			}
			fields = append(fields, field)
		}
		page.Row(append(fields, controls.Field{Spans: evidenceSpans(page, lib.Evidence), Width: width, Right: true})...)
	}
	if unread > 0 {
		page.Note("For " + counted(unread, "sampled library", "sampled libraries") + ", no binary is at hand to measure.")
	}
}
