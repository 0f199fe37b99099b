//go:build cgo

// Package desktop runs the window on the system's display. It holds the one import of
// Fyne's driver, so the rest of ui is tested without a display or OpenGL.
package desktop

import (
	"cmp"
	"context"
	"fmt"
	"os/signal"
	"syscall"

	"fyne.io/fyne/v2"
	fyneapp "fyne.io/fyne/v2/app"

	"tokay/app"
	"tokay/assets"
	"tokay/ui"
	_ "tokay/ui/desktop/internal/clocale" // must be initialised before Fyne
)

// Run shows the window with a tab for each input, until the user closes it.
func Run(inputs []app.Input, options app.Options) (err error) {
	started := false
	// Fyne panics if it cannot reach the display or get an OpenGL context.
	defer func() {
		if !started {
			err = fmt.Errorf("no window could be opened on the display (%v)",
				cmp.Or(recover(), any("it offers no OpenGL 2")))
		}
	}()
	application := fyneapp.New()
	application.SetIcon(fyne.NewStaticResource("tokay.png", assets.Icon))
	window := ui.New(application, options)
	receiveDocuments(window)
	application.Lifecycle().SetOnStarted(func() {
		started = true
		quitOnHangup(application)
		window.OpenAll(inputs)
	})
	window.ShowAndRun()
	return nil
}

// quitOnHangup lets a closed terminal end the window as Fyne lets Ctrl+C do, so that an export removes
// its temporary file. Under nohup the window is meant to outlive its terminal.
func quitOnHangup(application fyne.App) {
	if signal.Ignored(syscall.SIGHUP) {
		return
	}
	hangup, stopListening := signal.NotifyContext(context.Background(), syscall.SIGHUP)
	context.AfterFunc(hangup, func() {
		stopListening()
		fyne.Do(application.Quit)
	})
}
