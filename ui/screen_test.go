package ui

import (
	"strings"

	"tokay/ui/internal/chart"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/table"
)

// The helpers in this file find things as a user does: by looking at the screen, hovering and clicking.

// sheetText returns the text of every sidebar, report or dialog on screen.
func (r *rig) sheetText() string {
	text := ""
	for _, sheet := range onScreen[*controls.Sheet](r) {
		text += sheet.Text()
	}
	return text
}

// labelText returns the text of every banner and label on screen.
func (r *rig) labelText() string {
	text := ""
	for _, label := range onScreen[*controls.Label](r) {
		text += label.Text() + "\n"
	}
	return text
}

// follow clicks the first link on screen whose text holds a phrase.
func (r *rig) follow(phrase string) {
	r.Helper()
	for _, sheet := range onScreen[*controls.Sheet](r) {
		followed := sheet.Follow(phrase)
		if followed {
			r.settle()
			return
		}
	}
	r.Fatalf("no link has %q in:\n%s", phrase, r.sheetText())
}

// focusedPane returns the table or chart that has the keyboard.
func (r *rig) focusedPane() *controls.Pane { return r.window.Canvas().Focused().(*controls.Pane) }

// timeline returns the one pane that a click does not give the keyboard to.
func (r *rig) timeline() *controls.Pane {
	for _, pane := range onScreen[*controls.Pane](r) {
		if pane.KeepsFocusAway {
			return pane
		}
	}
	r.Fatal("no timeline is on screen")
	return nil
}

func (r *rig) timelineAxis() paint.Axis {
	p := r.profile()
	shown := p.State().Zoomed(p.Snapshot().Profile)
	return paint.Axis{Area: r.timeline().Bounds().From(chart.LabelWidth), Start: shown.Start, End: shown.End}
}

// tableTitled returns the table on screen that has a column. It leaves the keyboard where it was.
func (r *rig) tableTitled(title string) *table.Table {
	r.Helper()
	canvas := r.window.Canvas()
	defer canvas.Focus(canvas.Focused())
	for _, pane := range onScreen[*controls.Pane](r) {
		pane.Focus()
		list := r.currentTable()
		for i := 0; list != nil && i < len(list.Columns); i++ {
			if list.Columns[i].Title == title {
				return list
			}
		}
	}
	r.Fatalf("no table on screen has the column %q", title)
	return nil
}

// hoverFor returns the middle of the topmost box of a pane whose tooltip holds a phrase, and that tooltip.
func (r *rig) hoverFor(pane *controls.Surface, phrase string) (x, y float32, tip string) {
	r.Helper()
	hasPhrase := func(x, y float32) bool {
		tip, _ := pane.OnHover(x, y)
		return strings.Contains(tip, phrase)
	}
	for y = 2; y < pane.Size().Height; y += 4 {
		for left := float32(1); left < pane.Size().Width; left += 2 {
			if !hasPhrase(left, y) {
				continue
			}
			right := left
			for right < pane.Size().Width && hasPhrase(right+1, y) {
				right++
			}
			x = (left + right) / 2
			tip, _ = pane.OnHover(x, y)
			return x, y, tip
		}
	}
	r.Fatalf("no tooltip holds %q", phrase)
	return 0, 0, ""
}

// clickOn clicks the box of a pane whose tooltip holds a phrase.
func (r *rig) clickOn(pane *controls.Surface, phrase string) {
	r.Helper()
	x, y, _ := r.hoverFor(pane, phrase)
	r.click(pane, x, y)
}

// breadcrumbs returns the strip above the view.
func (r *rig) breadcrumbs() *controls.Surface {
	for _, surface := range onScreen[*controls.Surface](r) {
		if surface.OnClick != nil && surface.Min.Height == controls.ButtonHeight {
			return surface
		}
	}
	r.Fatal("no breadcrumbs are on screen")
	return nil
}
