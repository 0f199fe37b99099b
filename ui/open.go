package ui

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"

	"fyne.io/fyne/v2"

	"tokay/app"
	"tokay/model/gecko"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/filedialog"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/table"
)

// Open opens a profile in a tab of its own. Call it on the UI goroutine.
func (w *Window) Open(input app.Input) { w.open(input, false, nil) }

// open reads a profile behind a placeholder tab. Unless nil, opened gets the finished page.
func (w *Window) open(input app.Input, salvage bool, opened func(*profilePage)) {
	placeholder := newOpeningPage(w, input)
	options := w.options
	options.Salvage, options.Progress = salvage, placeholder.progress.set
	w.add(placeholder)
	placeholder.reading.start(func(ctx context.Context) func() {
		doc, err := app.Open(ctx, input, options)
		if err != nil {
			return func() {
				w.remove(placeholder)
				w.explainFailure(input, err, opened)
			}
		}
		// The tab may be closed before the document reaches it.
		keep := context.AfterFunc(ctx, doc.Close)
		survey := surveyProfile(doc)
		return func() {
			keep()
			page := newProfilePage(w, doc, survey)
			w.replace(placeholder, page)
			if page.start(); opened != nil {
				opened(page)
			}
		}
	})
}

func (w *Window) explainFailure(input app.Input, err error, opened func(*profilePage)) {
	var archive *gecko.ArchiveError
	switch {
	case errors.As(err, &archive) && input.Path != "":
		w.pickMember(input, archive.Names, opened)
	case errors.Is(err, gecko.ErrCutOff) && input.Path != "":
		w.report(err, choice{"Open the Complete Threads", func() {
			w.notice.hide()
			w.open(input, true, opened)
		}})
	default:
		w.report(err)
	}
}

// pickMember lists the profiles of a zip.
func (w *Window) pickMember(zip app.Input, members []string, opened func(*profilePage)) {
	list := table.New(w.dialogHost, table.Column{Title: "Profile"})
	list.SetRows(table.List(len(members)), func(row int32, _ int) table.Cell { return table.Text(members[row]) }, 0)
	open := func() { w.open(app.Input{Path: zip.Path, Member: members[list.Selected()]}, false, opened) }
	list.OnActivate = func(int32) { w.dialog.accept() }
	w.showDialog(fmt.Sprintf("%s holds %d profiles", zip.Name(), len(members)), fyne.NewSize(640, 320), list.Pane, choice{"Open", open})
	list.Focus()
}

// folderToBrowse is where a file dialog starts.
func (w *Window) folderToBrowse() string {
	if p := w.profile(); p != nil && p.doc.Input.Path != "" {
		if path, err := filepath.Abs(p.doc.Input.Path); err == nil {
			return filepath.Dir(path)
		}
	}
	folder, _ := os.Getwd() // With none, the dialog chooses.
	return folder
}

func (w *Window) askFor(kind filedialog.Kind, title string, chosen func(path string)) {
	w.askPath(filedialog.Request{Kind: kind, Title: title, Start: w.folderToBrowse()}, chosen)
}

func (w *Window) askForProfile(opened func(*profilePage)) {
	w.askFor(filedialog.File, "Open a Profile", func(path string) { w.open(app.ParseInput(path, os.Stdin), false, opened) })
}

// dropped opens profiles, and takes anything else as symbols: for the library under the
// mouse, or for the profiles that came with it, or for the one on screen.
func (w *Window) dropped(at fyne.Position, uris []fyne.URI) {
	paths := make([]string, len(uris))
	for i, uri := range uris {
		paths[i] = filepath.FromSlash(uri.Path())
	}
	target := w.profile()
	var useForLibrary func(string)
	if target != nil {
		useForLibrary = target.libraries.dropTarget(at)
	}
	w.workers.task(w.ctx, "Reading what was dropped").start(func(context.Context) func() {
		profiles, symbols := app.SortDropped(paths)
		oneFile := len(symbols) == 1 && !isPlainFolder(symbols[0])
		return func() {
			for _, input := range profiles {
				w.open(input, false, func(p *profilePage) { p.addSymbols(symbols...) })
			}
			switch {
			case len(profiles) > 0, target != nil && target.ctx.Err() != nil:
			case useForLibrary != nil && oneFile:
				useForLibrary(symbols[0])
			case target != nil:
				target.addSymbols(symbols...)
			default:
				w.addSymbolsForLater(symbols)
			}
		}
	})
}

// isPlainFolder is false for a .dSYM bundle, which stands for one file.
func isPlainFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir() && filepath.Ext(path) != ".dSYM"
}

// addSymbolsForLater serves a drop that comes while no profile is on screen, or one is still being read.
func (w *Window) addSymbolsForLater(paths []string) {
	w.droppedEarly = append(w.droppedEarly, paths...)
	w.notice.show(counted(len(paths), "path", "paths") + " will be searched for the symbols of the next profile that opens.")
}

// progress is a share that a worker sets and the UI goroutine reads.
type progress struct{ perMille atomic.Int64 }

func (p *progress) set(done, total int64) {
	if total > 0 {
		p.perMille.Store(1000 * done / total)
	}
}

func (p *progress) share() float64 { return float64(p.perMille.Load()) / 1000 }

// waitingPage holds a tab while its profile is being read or recorded.
type waitingPage struct {
	w           *Window
	name, doing string
	reading     *task
	progress    progress
	message     *controls.Surface
}

func newOpeningPage(w *Window, input app.Input) *waitingPage {
	return newWaitingPage(w, input.Name(), "Reading "+input.Name(), "")
}

func newWaitingPage(w *Window, name, doing, advice string) *waitingPage {
	p := &waitingPage{w: w, name: name, doing: doing, reading: w.workers.task(w.ctx, doing)}
	p.message = controls.NewSurface(w.host, func(c *paint.Canvas) {
		c.Fill(c.Bounds(), c.Content)
		c.Message(c.Bounds(), doing+"…\n"+advice)
	})
	return p
}

func (p *waitingPage) title() string             { return p.name }
func (p *waitingPage) subtitle() string          { return "" }
func (p *waitingPage) summary() string           { return "" }
func (p *waitingPage) object() fyne.CanvasObject { return p.message }
func (p *waitingPage) focus()                    {}
func (p *waitingPage) close()                    { p.reading.stop() }

func (p *waitingPage) activity() activity {
	return activity{label: p.doing, share: p.progress.share(), cancel: func() { p.w.remove(p) }}
}
