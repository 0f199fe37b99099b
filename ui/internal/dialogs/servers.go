package dialogs

import (
	"context"
	"fmt"
	"strings"

	"fyne.io/fyne/v2"

	"tokay/app/settings"
	"tokay/internal/app/report"
	"tokay/symbolicate"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/shell"
	"tokay/ui/internal/theme"
	"tokay/ui/internal/widgets"
)

// ShowServers lets the user name symbol servers of their own, take back their consent to others,
// and clear the cache of downloads and names that the options name.
func ShowServers(window *shell.Shell, options symbolicate.Options) {
	overlays := window.Overlays
	saved := window.Settings()
	servers := overlays.Entry("URLs of debuginfod servers or symbol stores, between spaces",
		strings.Join(saved.Servers, " "))
	allowed := overlays.Entry("None: Tokay asks each time", strings.Join(saved.AllowedHosts, " "))
	ownOnly := overlays.Check("Ask no others", nil)
	ownOnly.Checked = saved.OwnServersOnly

	form := overlays.NewForm()
	form.Add("Your servers", servers)
	form.AddHint("They are asked before those in DEBUGINFOD_URLS and _NT_SYMBOL_PATH, Mozilla's and Microsoft's.")
	form.Add("", ownOnly)
	form.Add("Always allowed", allowed)
	form.Add("Cache", newCacheRow(window.Scope, options))

	save := func() {
		urls := strings.Fields(servers.Text)
		hosts := strings.Fields(allowed.Text)
		askNoOthers := ownOnly.Checked
		window.SaveSettings(func(s *settings.Settings) {
			s.Servers = urls
			s.AllowedHosts = hosts
			s.OwnServersOnly = askNoOthers
		})
	}
	dialog := overlays.ShowDialog("Symbol Servers", fyne.NewSize(720, 0), form.Box,
		widgets.Choice{Label: "Save", Do: save})
	dialog.Check = func() error { return symbolicate.Options{Servers: strings.Fields(servers.Text)}.Check() }
	overlays.Controls.Canvas.Focus(servers)
}

// newCacheRow returns the size of the cache, beside a button that clears it.
func newCacheRow(scope *shell.Scope, options symbolicate.Options) fyne.CanvasObject {
	factory := scope.Overlays().Controls
	text := "Measuring…"
	label := controls.NewLabel(factory.Host, func(*theme.Palette) []paint.Span { return paint.Plain(text) })
	measuring := scope.Task("")
	measure := func() {
		measuring.Start(func(context.Context) (func(), error) {
			// A cache that cannot be read holds nothing of use.
			downloads, _ := options.CacheSize()
			names, _ := options.NameCacheSize()
			return func() {
				text = fmt.Sprintf("%s of downloads (at most %s), and %s of names from large symbol files",
					report.ByteSize(float64(downloads)), report.ByteSize(symbolicate.CacheLimit), report.ByteSize(float64(names)))
				label.Update()
			}, nil
		})
	}
	clearButton := factory.Button("Clear", "Delete the downloads and the names", func() {
		scope.InOrder(options.ClearCache, func(err error) {
			scope.Report(err)
			measure()
		})
	})
	measure()
	return controls.Row(controls.ButtonHeight, label, label, clearButton)
}
