package ui

import (
	"context"
	"os"
	"path/filepath"

	"fyne.io/fyne/v2"

	"tokay/app"
	"tokay/internal/app/report"
	"tokay/ui/internal/page"
)

// dropped opens profiles, and takes anything else as symbols: for the library under the mouse,
// or for the profiles that came with it, or for the one on screen.
func (w *Window) dropped(at fyne.Position, uris []fyne.URI) {
	paths := make([]string, len(uris))
	for i, uri := range uris {
		paths[i] = filepath.FromSlash(uri.Path())
	}
	target := w.profile()
	var useInView func(path string)
	if target != nil {
		useInView = target.DropAt(at)
	}
	w.shell.Scope.Task("Reading what was dropped").Start(func(context.Context) (func(), error) {
		profiles, symbols := app.SortDropped(paths)
		isOneFile := len(symbols) == 1 && !isPlainFolder(symbols[0])
		return func() {
			switch {
			case len(profiles) > 0:
				for _, input := range profiles {
					w.open(opening{input: input, onOpened: func(*page.Page) { w.addSymbols(symbols) }})
				}
			case target == nil:
				w.keepSymbolsWaiting(symbols)
			case target.Closed():
				return
			case useInView != nil && isOneFile:
				useInView(symbols[0])
			default:
				w.addSymbols(symbols)
			}
		}, nil
	})
}

// isPlainFolder is false for a .dSYM bundle, which stands for one file.
func isPlainFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir() && filepath.Ext(path) != ".dSYM"
}

func (w *Window) addSymbols(paths []string) {
	if len(paths) > 0 {
		w.shell.EditDocuments(func(doc *app.Document) error { return doc.AddFolders(paths...) })
	}
}

// keepSymbolsWaiting serves a drop that comes while no profile is on screen, or one is still being read.
func (w *Window) keepSymbolsWaiting(paths []string) {
	w.waitingSymbols = append(w.waitingSymbols, paths...)
	count := report.Counted(len(paths), "path", "paths")
	w.shell.Notice.Show(count + " will be searched for the symbols of the next profile that opens.")
}

func (w *Window) addWaitingSymbols() {
	if len(w.waitingSymbols) > 0 {
		w.shell.Notice.Hide()
		w.addSymbols(w.waitingSymbols)
		w.waitingSymbols = nil
	}
}
