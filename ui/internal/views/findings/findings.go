// Package findings is the Findings view, which lists what was slow, worst first, and what could not be checked.
// The page runs the rules. Like every view, this one reaches the page only through view.Host.
package findings

import (
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"tokay/internal/app/findings"
	"tokay/internal/app/report"
	"tokay/internal/app/viewstate"
	"tokay/ui/internal/cells"
	"tokay/ui/internal/command"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/view"
)

// Spec describes the view.
var Spec = view.Spec{
	ID:         viewstate.Findings,
	Title:      "Findings",
	Key:        command.ShiftCtrl(fyne.KeyF),
	Needs:      report.HasDurations,
	NeedsWhole: true,
	New:        newFindingsView,
}

// mostCards keeps the list quick to lay out. The command prints all findings.
const mostCards = 100

type findingsView struct {
	host  view.Host
	sheet *controls.Sheet
	box   fyne.CanvasObject
}

func newFindingsView(host view.Host) view.View {
	v := &findingsView{host: host}
	v.sheet = host.Controls().Sheet(v.compose)
	v.box = controls.On(controls.Content, v.sheet)
	return v
}

func (v *findingsView) Object() fyne.CanvasObject { return v.box }
func (v *findingsView) Focus()                    { v.sheet.Focus() }
func (v *findingsView) Text() string              { return v.sheet.Text() }
func (v *findingsView) DocumentChanged()          { v.sheet.Refresh() }
func (v *findingsView) Summary() string {
	return "The whole recording, whatever the range and the filters"
}

func (v *findingsView) Plan(*view.Request) view.Builder {
	return func(context.Context, *view.Result) (func(), error) { return v.sheet.Refresh, nil }
}

func (v *findingsView) Badge() string {
	found := v.host.Findings().Report
	if found == nil || len(found.Problems()) == 0 {
		return ""
	}
	return report.Count(len(found.Problems()))
}

func (v *findingsView) compose(page *controls.Page) {
	found := v.host.Findings().Report
	if found == nil {
		page.Empty = "Looking for what made it slow…"
		return
	}
	page.Title(found.Summary)
	v.composeThreadChoice(page, found)
	for index := range min(len(found.Findings), mostCards) {
		page.Card(v.cardOf(page, index, &found.Findings[index]))
	}
	if len(found.Findings) > mostCards {
		page.Note("'tokay findings' lists " + report.Count(len(found.Findings)-mostCards) + " more.")
	}
	if len(found.Unchecked) > 0 {
		page.Heading("Not checked")
	}
	for _, gap := range found.Unchecked {
		page.Paragraph(gap.What, paint.Regular, page.Text)
		page.Detail(gap.How, page.Dim)
	}
}

// composeThreadChoice offers to check the selected threads if they were not checked, and offers the way back.
func (v *findingsView) composeThreadChoice(page *controls.Page, found *findings.Report) {
	addLink := func(text string, threads []int) {
		page.Line(controls.Line{
			Fields: []controls.Field{{Spans: paint.Inked(text, page.AccentText)}},
			OnTap:  func() { v.host.CheckThreads(threads) },
		})
	}
	selected := v.host.State().Filters.Threads
	isUnchecked := func(thread int) bool { return !slices.Contains(found.Threads, thread) }
	if slices.ContainsFunc(selected, isUnchecked) {
		addLink("Check "+report.ThreadsLabel(v.host.Snapshot().Profile, selected)+" instead", selected)
	}
	if len(v.host.Findings().Chosen) > 0 {
		addLink("Go back to the first findings", nil)
	}
}

func (v *findingsView) cardOf(page *controls.Page, index int, finding *findings.Finding) controls.Card {
	profile := v.host.Snapshot().Profile
	where := report.Joined(report.ThreadsLabel(profile, finding.Threads),
		report.At(profile, finding.Range.Start))
	return controls.Card{
		PaintTag: func(canvas *paint.Canvas, area paint.Rect) {
			cells.PaintFindingNumber(canvas, area, index, finding)
		},
		Title:       finding.Title,
		Particulars: append(cells.FindingPlace(page.Palette, finding), paint.Span{Text: where, Ink: page.Dim}),
		Text:        strings.TrimSpace(finding.Note + " " + finding.Advice),
		Tip:         strings.TrimSpace(finding.Location() + "\nClick to see the evidence. Back returns here."),
		OnTap:       func() { v.host.ShowFinding(index) },
	}
}
