package ui

import (
	"context"
	"errors"
	"os"

	"tokay/app"
	"tokay/app/record"
	"tokay/internal/crash"
	"tokay/model/gecko"
	"tokay/ui/internal/dialogs"
	"tokay/ui/internal/filedialog"
	"tokay/ui/internal/page"
	"tokay/ui/internal/widgets"
)

// opening is a request to open a profile.
type opening struct {
	input app.Input
	// salvage keeps the complete threads of a file that is cut off.
	salvage bool
	// onOpened, if set, gets the finished page.
	onOpened func(*page.Page)
}

// Open opens a profile in a tab of its own. Call it on the UI goroutine.
func (w *Window) Open(input app.Input) { w.open(opening{input: input}) }

func (w *Window) openDemo()  { w.Open(app.Input{Demo: true}) }
func (w *Window) askToOpen() { w.askForProfile(nil) }

func (w *Window) askForProfile(onOpened func(*page.Page)) {
	w.shell.Scope.AskPath(filedialog.File, "Open a Profile", "", func(path string) {
		w.open(opening{input: app.ParseInput(path, os.Stdin), onOpened: onOpened})
	})
}

// open reads a profile behind a placeholder tab.
func (w *Window) open(request opening) {
	name := request.input.Name()
	placeholder := newWaitingPage(w.shell, name, "Reading "+name, "")
	options := w.options
	options.Salvage = request.salvage
	options.Progress = placeholder.progress.Set
	w.shell.Add(placeholder)

	placeholder.work.Start(func(ctx context.Context) (func(), error) {
		doc, err := app.Open(ctx, request.input, options)
		if crash.Find(err) != nil {
			return nil, err
		}
		if err != nil {
			return func() {
				w.shell.Remove(placeholder)
				w.explainFailure(request, err)
			}, nil
		}
		// The user may close the tab before the document has reached it.
		keepOpen := context.AfterFunc(ctx, doc.Close)
		overview := page.Prepare(doc)
		return func() {
			keepOpen()
			opened := page.New(w.shell.NewScope(), overview, views)
			w.shell.Replace(placeholder, opened)
			opened.Start()
			w.useWaitingDrops(opened)
			if request.onOpened != nil {
				request.onOpened(opened)
			}
		}, nil
	})
}

// explainFailure says why a profile did not open, and offers the next step if there is one.
func (w *Window) explainFailure(request opening, err error) {
	archive, isArchive := errors.AsType[*gecko.ArchiveError](err)
	canReadAgain := request.input.Path != ""
	switch {
	case isArchive && canReadAgain:
		dialogs.PickMember(w.shell.Overlays, request.input.Name(), archive.Names, func(member string) {
			w.open(opening{input: app.Input{Path: request.input.Path, Member: member}, onOpened: request.onOpened})
		})
	case errors.Is(err, gecko.ErrCutOff) && canReadAgain:
		w.shell.Report(err, widgets.Choice{Label: "Open the Complete Threads", Do: func() {
			w.shell.Notice.Hide()
			request.salvage = true
			w.open(request)
		}})
	default:
		w.shell.Report(err)
	}
}

func (w *Window) askToRecord() { dialogs.AskHowToRecord(w.shell.Scope, w.record) }

// record runs Firefox behind a placeholder tab, and opens its profile once it has quit.
func (w *Window) record(options record.Options) {
	placeholder := newWaitingPage(w.shell, "Recording", "Recording Firefox",
		"Do what is slow, then close Firefox. Its profile opens here.")
	w.shell.Add(placeholder)
	placeholder.work.Start(func(ctx context.Context) (func(), error) {
		path, err := record.Run(ctx, options)
		return func() {
			w.shell.Remove(placeholder)
			if err != nil {
				w.shell.Report(err)
				return
			}
			w.Open(app.Input{Path: path})
		}, nil
	})
}
