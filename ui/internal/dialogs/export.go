// Package dialogs has the dialogs that belong to no one view, one in each file. Each is a function
// that shows the dialog and hands the user's answer to its caller.
package dialogs

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"tokay/internal/app/report"
	"tokay/internal/app/viewstate"
	"tokay/model/export"
	"tokay/ui/internal/command"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/view"
	"tokay/ui/internal/widgets"
)

// exportForm holds the controls of the Export dialog.
type exportForm struct {
	host         view.Host
	format       export.FormatInfo
	formatButton *controls.Button
	onlyThreads  *widget.Check
	onlyRange    *widget.Check
	urls         *widget.Check
	paths        *widget.Check
	screenshots  *widget.Check
}

// AskWhatToExport asks for a format, and for what to keep and remove. Unless the user cancels, chosen gets the options.
func AskWhatToExport(host view.Host, chosen func(export.Options)) {
	overlays := host.Overlays()
	state := host.State()
	f := &exportForm{host: host}
	f.formatButton = overlays.Controls.DropDown("", f.formatItems)
	f.setFormat(export.FormatInfos()[0])
	f.onlyThreads = widget.NewCheck("Only "+report.ThreadsLabel(host.Snapshot().Profile, state.Filters.Threads), nil)
	f.onlyRange = widget.NewCheck("Only the selected range", nil)
	if state.Query().Range == viewstate.NoRange {
		f.onlyRange.Disable()
	}
	f.urls = widget.NewCheck("URLs", nil)
	f.paths = widget.NewCheck("File paths", nil)
	f.screenshots = widget.NewCheck("Screenshots", nil)

	form := overlays.NewForm()
	form.Add("Format", f.formatButton)
	form.Add("Keep", container.NewVBox(f.onlyThreads, f.onlyRange))
	form.Add("Remove", container.NewHBox(f.urls, f.paths, f.screenshots))
	if host.Snapshot().Total > 0 {
		form.AddHint("Names are still arriving. The export waits for them.")
	} else {
		form.AddHint("The formats that hold a call tree follow the filters and transforms.")
	}
	title := "Export " + host.Document().Input.Name()
	accept := widgets.Choice{Label: "Export…", Do: func() { chosen(f.options()) }}
	overlays.ShowDialog(title, fyne.NewSize(560, 0), form.Box, accept)
}

func (f *exportForm) setFormat(format export.FormatInfo) {
	f.format = format
	f.formatButton.SetText(format.Label)
}

func (f *exportForm) formatItems() []*fyne.MenuItem {
	var items []*fyne.MenuItem
	for _, each := range export.FormatInfos() {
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
		Inverted: result != nil && result.Inverted,
		Remove:   export.Removal{URLs: f.urls.Checked, Paths: f.paths.Checked, Screenshots: f.screenshots.Checked},
	}
	if f.onlyThreads.Checked {
		options.Threads = slices.Sorted(slices.Values(query.Threads))
	}
	if f.onlyRange.Checked {
		options.Range = query.Range
	}
	return options
}
