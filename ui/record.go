package ui

import (
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"

	"tokay/app"
	"tokay/app/record"
	"tokay/ui/internal/controls"
)

func (w *Window) askToRecord() {
	home, _ := os.UserHomeDir() // With none, the recording goes in the current folder.
	address := w.newDialogEntry("A page to open, or nothing", "")
	interval := w.newDialogEntry("", strconv.FormatFloat(record.DefaultInterval, 'g', -1, 64))
	features, threads := w.newDialogEntry("", record.DefaultFeatures), w.newDialogEntry("", record.DefaultThreads)
	firefox, folder := w.newDialogEntry("The installed one", ""), w.newDialogEntry("", home)
	w.showDialog("Record Firefox", fyne.NewSize(620, 0), w.form(
		formRow{"Page", address}, formRow{"Interval in ms", interval}, formRow{"Features", features}, formRow{"Threads", threads},
		formRow{"Firefox", firefox}, formRow{"Save in", folder},
		formRow{"", controls.NewHint(w.dialogHost, "Firefox starts with a throw-away browser profile. Close it to finish.")},
	), choice{"Record", func() {
		milliseconds, err := strconv.ParseFloat(strings.TrimSpace(interval.Text), 64)
		if err != nil {
			w.report(fmt.Errorf("the interval %q is not a number of milliseconds", interval.Text))
			return
		}
		options := record.Options{Firefox: firefox.Text, Interval: milliseconds, Features: features.Text, Threads: threads.Text, Out: folder.Text}
		if page := strings.TrimSpace(address.Text); page != "" {
			options.Args = []string{"--url", page}
		}
		w.record(options)
	}})
	w.host.Canvas.Focus(address)
}

func (w *Window) record(options record.Options) {
	waiting := newWaitingPage(w, "Recording", "Recording Firefox", "Do what is slow, then close Firefox. Its profile opens here.")
	w.add(waiting)
	waiting.reading.start(func(ctx context.Context) func() {
		path, err := record.Run(ctx, options)
		return func() {
			w.remove(waiting)
			if w.report(err); err == nil {
				w.Open(app.Input{Path: path})
			}
		}
	})
}
