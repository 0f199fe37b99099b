// Package dialogs has the dialogs that belong to no one view, one in each file. Each is a function
// that shows the dialog and hands the user's answer to its caller.
package dialogs

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"

	"tokay/internal/app/htmlreport"
	"tokay/internal/app/report"
	"tokay/internal/app/viewstate"
	"tokay/model/export"
	"tokay/ui/internal/command"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/overlay"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/theme"
	"tokay/ui/internal/view"
	"tokay/ui/internal/widgets"
)

// exportForm holds the controls of the Export dialog.
type exportForm struct {
	host         view.Host
	format       export.FormatInfo
	formatButton *controls.Button
	onlyThreads  *overlay.Check
	onlyRange    *overlay.Check
	formatNote   *controls.Label
	// forSharing is on while every removal is. removals has a box for each of export.Removals.
	forSharing *overlay.Check
	removals   []*overlay.Check
}

// AskWhatToExport asks for a format, and for what to keep and remove. Unless the user cancels, chosen gets the options.
// Their format may also be that of an HTML report.
func AskWhatToExport(host view.Host, chosen func(export.Options)) {
	overlays := host.Overlays()
	state := host.State()
	f := &exportForm{host: host}
	f.formatButton = overlays.Controls.DropDown("", f.formatItems)
	f.formatNote = controls.NewLabel(overlays.Controls.Host, f.describeFormat)
	f.onlyThreads = overlays.Check("Only "+report.ThreadsLabel(host.Snapshot().Profile, state.Filters.Threads), nil)
	f.onlyRange = overlays.Check("Only the selected range", nil)
	f.setFormat(export.FormatInfos()[0])

	form := overlays.NewForm()
	form.Add("Format", f.formatButton)
	form.Add("", f.formatNote)
	form.Add("Keep", container.NewVBox(f.onlyThreads, f.onlyRange))
	form.Add("Remove", f.newRemovalBoxes())
	if report.IsFromDailyBrowser(host.Snapshot().Profile) {
		f.forSharing.SetChecked(true)
		form.AddHint("Removal starts on for a release, beta or ESR build of Firefox.")
	}
	if host.Snapshot().Total > 0 {
		form.AddHint("Names are still arriving. The export waits for them.")
	}
	title := "Export " + host.Document().Input.Name()
	accept := widgets.Choice{Label: "Export…", Do: func() { chosen(f.options()) }}
	overlays.ShowDialog(title, fyne.NewSize(660, 0), form.Box, accept)
}

func (f *exportForm) setFormat(format export.FormatInfo) {
	f.format = format
	f.formatButton.SetText(format.Label)
	f.formatNote.Update()

	// A report always shows the threads and the range that are on screen.
	isReport := format.Format == htmlreport.Format.Format
	hasRange := f.host.State().Query().Range != viewstate.NoRange
	setEnabled(f.onlyThreads, !isReport)
	setEnabled(f.onlyRange, !isReport && hasRange)
}

func setEnabled(box *overlay.Check, enabled bool) {
	if enabled {
		box.Enable()
	} else {
		box.Disable()
	}
}

func (f *exportForm) describeFormat(palette *theme.Palette) []paint.Span {
	text := f.format.Description
	if f.format.HoldsTree {
		text += " It follows the filters."
	}
	return paint.Inked(text, palette.Dim)
}

// newRemovalBoxes returns one switch for sharing, over a box for each thing that it removes.
func (f *exportForm) newRemovalBoxes() fyne.CanvasObject {
	overlays := f.host.Overlays()
	f.forSharing = overlays.Check("All private data, for sharing", f.setEveryRemoval)
	grid := container.NewGridWithColumns(4)
	for _, removal := range export.Removals() {
		box := overlays.Check(removal.Label, func(bool) { f.updateSharingSwitch() })
		f.removals = append(f.removals, box)
		grid.Add(box)
	}
	indented := container.New(layout.NewCustomPaddedLayout(0, 0, 18, 0), grid)
	return container.NewVBox(f.forSharing, indented)
}

// setEveryRemoval and updateSharingSwitch set Checked themselves, since SetChecked would have each call the other.
func (f *exportForm) setEveryRemoval(on bool) {
	for _, box := range f.removals {
		box.Checked = on
		box.Refresh()
	}
}

func (f *exportForm) updateSharingSwitch() {
	isOff := func(box *overlay.Check) bool { return !box.Checked }
	f.forSharing.Checked = !slices.ContainsFunc(f.removals, isOff)
	f.forSharing.Refresh()
}

func (f *exportForm) formatItems() []*fyne.MenuItem {
	var items []*fyne.MenuItem
	for _, each := range append(export.FormatInfos(), htmlreport.Format) {
		item := command.CheckedItem(each.Label, each.Format == f.format.Format, func() { f.setFormat(each) })
		item.Disabled = !each.Accepts(f.host.Snapshot().Profile)
		items = append(items, item)
	}
	return items
}

func (f *exportForm) options() export.Options {
	query := f.host.State().Query()
	result := f.host.Result()
	options := export.Options{
		Format:   f.format.Format,
		Filters:  query,
		ColorBy:  f.host.State().ColorBy(),
		Inverted: result != nil && result.Inverted,
	}
	for i, removal := range export.Removals() {
		*removal.Option(&options.Remove) = f.removals[i].Checked
	}
	if f.onlyThreads.Checked {
		options.Threads = slices.Sorted(slices.Values(query.Threads))
	}
	if f.onlyRange.Checked {
		options.Range = query.Range
	}
	return options
}
