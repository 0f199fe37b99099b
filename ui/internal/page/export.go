package page

import (
	"context"
	"path/filepath"

	"tokay/app"
	"tokay/internal/app/htmlreport"
	"tokay/model/export"
	"tokay/ui/internal/dialogs"
	"tokay/ui/internal/filedialog"
	"tokay/ui/internal/shell"
	"tokay/ui/internal/task"
)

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
		name := p.doc.ExportName(options.Format)
		if options.Format == htmlreport.Format.Format {
			name = htmlreport.SuggestName(p.doc)
		}
		asked := p.doc.Profile
		p.AskPath(filedialog.Save, "Export", name, func(path string) {
			// The stacks may have been unwound again meanwhile, and the transforms refer to them.
			if p.doc.Profile != asked {
				options.Filters = p.state.Query()
			}
			p.Export(path, options)
		})
	})
}

// writeReport shows a colleague the findings and the samples that are on screen.
func writeReport(ctx context.Context, path string, wanted htmlreport.Profile, remove export.Removal) error {
	page := htmlreport.New(remove)
	err := page.AddProfile(ctx, wanted)
	if err != nil {
		return err
	}
	return app.Origins{Documents: []*app.Document{wanted.Document}}.ExportFile(ctx, path, page.Write)
}

// Export writes the profile or its report in the background, once all its names have arrived.
func (p *Page) Export(path string, options export.Options) {
	doc := p.doc
	p.export.progress = &task.Progress{}
	options.Progress = p.export.progress.SetShare
	inReport := htmlreport.Profile{
		Document:       doc,
		Query:          options.Filters,
		ColorBy:        options.ColorBy,
		FindingThreads: p.findings.Chosen,
		Notes:          p.Notes(),
	}
	p.export.writing.Start(func(ctx context.Context) (func(), error) {
		_, err := doc.Wait(ctx)
		if err != nil {
			return nil, err
		}
		if options.Format == htmlreport.Format.Format {
			err = writeReport(ctx, path, inReport, options.Remove)
		} else {
			err = doc.Export(ctx, path, options)
		}
		return func() {
			p.Announce("Exported to " + filepath.Base(path))
			p.UpdateWindow()
		}, err
	})
	p.UpdateWindow()
}
