package ui

import (
	"context"
	"errors"
	"os"

	"tokay/app"
	"tokay/app/record"
	"tokay/internal/app/report"
	"tokay/internal/app/viewstate"
	"tokay/internal/app/workspace"
	"tokay/internal/crash"
	"tokay/internal/model/unpack"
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
	// event chooses among the file's events. If prefersEvent is set, a file without it shows its usual one.
	event        string
	prefersEvent bool
	// carried and folders are the state and the symbol folders of a page that shows another event of the file.
	carried *viewstate.State
	folders []string
	// entry is nil unless the profile is one of a workspace.
	entry *workspaceEntry
	// onOpened, if set, gets the finished page.
	onOpened func(*page.Page)
}

// Open opens a profile, or each profile of a workspace, in a tab of its own. Call it on the UI goroutine.
func (w *Window) Open(input app.Input) { w.open(opening{input: input}) }

func (w *Window) openDemo()  { w.Open(app.Input{Demo: true}) }
func (w *Window) askToOpen() { w.askForProfile(opening{}) }

// askForProfile completes a request with the file that the user picks.
func (w *Window) askForProfile(request opening) {
	w.shell.Scope.AskPath(filedialog.File, "Open a Profile or Workspace", "", func(path string) {
		request.input = app.ParseInput(path, os.Stdin)
		w.open(request)
	})
}

// open reads a profile behind a placeholder tab.
func (w *Window) open(request opening) {
	if workspace.IsNamed(request.input.Path) {
		w.openWorkspace(request)
		return
	}
	name := request.input.Name()
	placeholder := newWaitingPage(w.shell, name, "Reading "+name, "")
	placeholder.entry = request.entry
	w.shell.Add(placeholder)
	w.read(placeholder, request)
}

// read reads a profile, and puts its page in the place of a tab that waits for it.
func (w *Window) read(placeholder *waitingPage, request opening) {
	options := w.options
	options.Salvage = request.salvage
	// The notes of a workspace, a comparison and a view that is carried over need the whole profile from the start.
	mayComeInParts := request.entry == nil && request.onOpened == nil && request.carried == nil
	options.UnwindLater = mayComeInParts
	early := newFirstRows(w, placeholder)
	if mayComeInParts {
		options.OnPartial = early.await()
	}
	options.Event = request.event
	if request.carried != nil {
		options.Symbols.Paths = request.folders
	}
	options.Progress = placeholder.progress.Set
	var file *workspace.Workspace
	var stored workspace.Entry
	if request.entry != nil {
		file = request.entry.workspace.file
		stored = request.entry.stored()
	}

	early.whileReading(func(ctx context.Context) (func(), error) {
		var missingSymbols string
		if file != nil {
			options, missingSymbols = file.Options(stored, options)
		}
		doc, err := app.Open(ctx, request.input, options)
		if crash.Find(err) != nil {
			return nil, err
		}
		if err != nil {
			return func() {
				early.withdraw()
				w.shell.Remove(placeholder)
				w.explainFailure(request, err)
			}, nil
		}
		// The user may close the tab before the document has reached it.
		keepOpen := context.AfterFunc(ctx, doc.Close)
		overview, err := page.Prepare(ctx, doc)
		if err != nil {
			return nil, err
		}
		start, err := findStartingPoint(ctx, doc, stored.View, w.lastViews)
		start.warning = report.Joined(missingSymbols, start.warning)
		return func() {
			keepOpen()
			opened, keptView := early.showWhole(overview)
			opened.OnEventChosen = func(event string) { w.showEvent(opened, event) }
			if request.carried != nil {
				opened.CarryOver(*request.carried)
			}
			if keptView || request.carried != nil {
				start = startingPoint{}
			}
			w.startPage(opened, start, request.entry)
			w.useWaitingDrops(opened)
			if request.onOpened != nil {
				request.onOpened(opened)
			}
		}, err
	})
}

// explainFailure says why a profile did not open, and offers the next step if there is one.
func (w *Window) explainFailure(request opening, err error) {
	archive, isArchive := errors.AsType[*gecko.ArchiveError](err)
	canReadAgain := request.input.Path != ""
	_, lacksEvent := errors.AsType[*unpack.EventError](err)
	switch {
	case lacksEvent && request.prefersEvent && canReadAgain:
		request.event = ""
		request.prefersEvent = false
		w.open(request)
	case isArchive && canReadAgain:
		dialogs.PickMember(w.shell.Overlays, request.input.Name(), archive.Names, func(member string) {
			request.input.Member = member
			w.open(request)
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
