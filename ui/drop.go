package ui

import (
	"context"
	"os"
	"path/filepath"

	"fyne.io/fyne/v2"

	"tokay/app"
)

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
