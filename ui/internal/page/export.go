package page

import (
	"context"
	"path/filepath"

	"fyne.io/fyne/v2"

	"tokay/model/export"
	"tokay/ui/internal/command"
	"tokay/ui/internal/dialogs"
	"tokay/ui/internal/filedialog"
	"tokay/ui/internal/shell"
	"tokay/ui/internal/task"
)

// ExportCommand asks what to export, and where.
var ExportCommand = command.For[*Page]{
	Label: "Export…",
	Key:   command.Ctrl(fyne.KeyE),
	When:  func(p *Page) bool { return !p.Exporting() },
	Run:   (*Page).AskToExport,
}

// exportJob writes one export at a time in the background.
type exportJob struct {
	page     *Page
	writing  *task.Task
	progress *task.Progress
}

func newExportJob(p *Page) *exportJob {
	return &exportJob{page: p, writing: p.Task("Exporting")}
}

func (e *exportJob) activity() shell.Activity {
	return shell.Activity{Label: "Exporting", Share: e.progress.Share(), Cancel: e.cancel}
}

func (e *exportJob) cancel() {
	e.writing.Stop()
	e.page.UpdateWindow()
}

// Exporting reports whether an export is being written.
func (p *Page) Exporting() bool { return p.export.writing.Busy() }

// AskToExport asks what to export, and then for a path.
func (p *Page) AskToExport() {
	dialogs.AskWhatToExport(p, func(options export.Options) {
		p.AskPath(filedialog.Save, "Export", p.doc.ExportName(options.Format), func(path string) {
			p.Export(path, options)
		})
	})
}

// Export writes the profile in the background, once all its names have arrived.
func (p *Page) Export(path string, options export.Options) {
	doc := p.doc
	p.export.progress = &task.Progress{}
	options.Progress = p.export.progress.SetShare
	p.export.writing.Start(func(ctx context.Context) (func(), error) {
		_, err := doc.Wait(ctx)
		if err != nil {
			return nil, err
		}
		err = doc.Export(ctx, path, options)
		return func() {
			p.Announce("Exported to " + filepath.Base(path))
			p.UpdateWindow()
		}, err
	})
	p.UpdateWindow()
}
