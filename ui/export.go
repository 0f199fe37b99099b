package ui

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"tokay/app"
	"tokay/model/export"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/filedialog"
)

var formatLabels = map[export.Format]string{
	export.Processed: "Processed JSON, for the Firefox Profiler and Tokay", export.Gecko: "Raw Gecko JSON, in its own version",
	export.Folded: "Folded stacks", export.Pprof: "pprof", export.Speedscope: "speedscope", export.SVG: "Flame graph as SVG",
}

// exportForm asks what to export.
type exportForm struct {
	format                   export.Format
	formats                  *controls.Button
	threads, span            *widget.Check
	urls, paths, screenshots *widget.Check
}

func (p *profilePage) askToExport() {
	w, f := p.w, &exportForm{}
	choose := func(format export.Format) {
		f.format = format
		f.formats.SetText(formatLabels[format])
	}
	f.formats = kit{w, w.dialogHost}.newDropDown(func() (items []*fyne.MenuItem) {
		for _, format := range export.Formats() {
			item := checkedItem(formatLabels[format], format == f.format, func() { choose(format) })
			item.Disabled = format == export.Gecko && p.profile.Meta.Format == "processed"
			items = append(items, item)
		}
		return items
	})
	choose(export.Processed)
	f.threads = widget.NewCheck("Only "+p.threadsLabel(p.place.filters.Threads), nil)
	f.span = widget.NewCheck("Only the selected range", nil)
	if p.place.query().Range == noRange {
		f.span.Disable()
	}
	f.urls, f.paths, f.screenshots = widget.NewCheck("URLs", nil), widget.NewCheck("File paths", nil), widget.NewCheck("Screenshots", nil)
	note := "The formats that hold a call tree follow the filters and transforms."
	if p.snapshot.Total > 0 {
		note = "Names are still arriving. The export waits for them."
	}
	w.showDialog("Export "+p.title(), fyne.NewSize(560, 0), w.form(
		formRow{"Format", f.formats}, formRow{"Keep", container.NewVBox(f.threads, f.span)},
		formRow{"Remove", container.NewHBox(f.urls, f.paths, f.screenshots)}, formRow{"", controls.NewHint(w.dialogHost, note)},
	), choice{"Export…", func() {
		options := f.options(p)
		p.askToSave("Export", p.doc.ExportName(f.format), func(path string) { p.exportTo(path, options) })
	}})
}

func (f *exportForm) options(p *profilePage) export.Options {
	query := p.place.query()
	options := export.Options{
		Format: f.format, Filters: query, Inverted: p.scene != nil && p.scene.inverted,
		Remove: export.Removal{URLs: f.urls.Checked, Paths: f.paths.Checked, Screenshots: f.screenshots.Checked},
	}
	if f.threads.Checked {
		options.Threads = slices.Sorted(slices.Values(query.Threads))
	}
	if f.span.Checked {
		options.Range = query.Range
	}
	return options
}

func (p *profilePage) askToSave(title, name string, chosen func(path string)) {
	p.askFor(filedialog.Request{Kind: filedialog.Save, Title: title, Start: filepath.Join(p.w.folderToBrowse(), name)}, chosen)
}

func (p *profilePage) exportTo(path string, options export.Options) {
	w, doc, done := p.w, p.doc, &progress{}
	options.Progress = func(share float64) { done.set(int64(share*1000), 1000) }
	p.exportProgress = done
	p.export.start(func(ctx context.Context) func() {
		_, err := doc.Wait(ctx)
		if err == nil {
			err = doc.Export(ctx, path, options)
		}
		return func() { w.reportSaved(path, err) }
	})
	w.update()
}

func (p *profilePage) cancelExport() {
	p.export.stop()
	p.w.update()
}

func (w *Window) reportSaved(path string, err error) {
	if w.report(err); err == nil {
		w.status.announce("Exported to " + filepath.Base(path))
	}
	w.update()
}

// askToExportTable saves the rows of the table that has the keyboard, or else of the view, as CSV.
func (w *Window) askToExportTable() {
	titles, rows := w.currentTable().Export()
	name := strings.TrimSuffix(w.current.title(), ".gz") + ".csv"
	w.askPath(filedialog.Request{Kind: filedialog.Save, Title: "Export the Table", Start: filepath.Join(w.folderToBrowse(), name)}, func(path string) {
		w.workers.task(w.ctx, "Exporting the table").start(func(context.Context) func() {
			err := app.ExportCSV(path, titles, rows())
			return func() { w.reportSaved(path, err) }
		})
	})
}
