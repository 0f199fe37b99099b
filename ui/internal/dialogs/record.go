package dialogs

import (
	"fmt"
	"os"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"

	"tokay/app/record"
	"tokay/ui/internal/shell"
	"tokay/ui/internal/widgets"
)

// AskHowToRecord asks how Firefox is to be recorded. Unless the user cancels, chosen gets the options.
func AskHowToRecord(scope *shell.Scope, chosen func(record.Options)) {
	overlays := scope.Overlays()
	home, _ := os.UserHomeDir() // With no home, the recording goes in the working folder.
	address := overlays.Entry("A page to open, or nothing", "")
	interval := overlays.Entry("", strconv.FormatFloat(record.DefaultInterval, 'g', -1, 64))
	features := overlays.Entry("", record.DefaultFeatures)
	threads := overlays.Entry("", record.DefaultThreads)
	firefox := overlays.Entry("The installed one", "")
	folder := overlays.Entry("", home)

	form := overlays.NewForm()
	form.Add("Page", address)
	form.Add("Interval in ms", interval)
	form.Add("Features", features)
	form.Add("Threads", threads)
	form.Add("Firefox", firefox)
	form.Add("Save in", folder)
	form.AddHint("Firefox starts with a throw-away browser profile. Close it to finish.")

	var milliseconds float64
	readInterval := func() (err error) {
		milliseconds, err = strconv.ParseFloat(strings.TrimSpace(interval.Text), 64)
		if err != nil {
			return fmt.Errorf("the interval %q is not a number of milliseconds", interval.Text)
		}
		return nil
	}
	accept := func() {
		options := record.Options{
			Firefox:  firefox.Text,
			Interval: milliseconds,
			Features: features.Text,
			Threads:  threads.Text,
			Out:      folder.Text,
		}
		url := strings.TrimSpace(address.Text)
		if url != "" {
			options.Args = []string{"--url", url}
		}
		chosen(options)
	}
	dialog := overlays.ShowDialog("Record Firefox", fyne.NewSize(620, 0), form.Box,
		widgets.Choice{Label: "Record", Do: accept})
	dialog.Check = readInterval
	overlays.Controls.Canvas.Focus(address)
}
