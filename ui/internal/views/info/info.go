// Package info is the Info view, which tells how the profile was recorded. It is the smallest view,
// and a good one to copy. Like every view, it reaches the page only through view.Host.
package info

import (
	"context"

	"fyne.io/fyne/v2"

	"tokay/internal/app/report"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/view"
)

// Spec describes the view.
var Spec = view.Spec{ID: "info", Title: "Info", NeedsWhole: true, New: newInfoView}

type infoView struct {
	host  view.Host
	sheet *controls.Sheet
	box   fyne.CanvasObject
	// sections is nil until the first result has arrived.
	sections []report.Section
}

func newInfoView(host view.Host) view.View {
	v := &infoView{host: host}
	v.sheet = host.Controls().Sheet(v.compose)
	v.box = controls.On(controls.Content, v.sheet)
	return v
}

func (v *infoView) Object() fyne.CanvasObject { return v.box }
func (v *infoView) Focus()                    { v.sheet.Focus() }
func (v *infoView) Text() string              { return v.sheet.Text() }

// Plan gets the facts on a worker, and then shows them on the UI goroutine.
func (v *infoView) Plan(request *view.Request) view.Builder {
	span := request.Query.Range
	return func(_ context.Context, result *view.Result) (func(), error) {
		sections := append(report.Sections(result.Profile()), report.MeasuredSections(result.Profile(), span)...)
		show := func() {
			v.sections = sections
			v.sheet.Refresh()
		}
		return show, nil
	}
}

func (v *infoView) compose(page *controls.Page) {
	doc := v.host.Document()
	page.Title(doc.Input.Name())
	page.Note(doc.Input.Path)
	for _, warning := range doc.Profile.Warnings {
		page.Callout(warning)
	}
	for _, section := range v.sections {
		if len(section.Facts) > 0 {
			page.Heading(section.Heading)
		}
		for _, fact := range section.Facts {
			page.Fact(fact.Label, fact.Value)
		}
	}
}
