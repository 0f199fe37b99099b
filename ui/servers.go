package ui

import (
	"context"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"tokay/app/settings"
	"tokay/symbolicate"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/theme"
)

// showServers lets the user name servers of their own, take back consent, and clear the cache.
func (w *Window) showServers() {
	saved, options, tools := w.store.Get(), w.options.Symbols, kit{w, w.dialogHost}
	servers := w.newDialogEntry("URLs of debuginfod servers or symbol stores, between spaces", strings.Join(saved.Servers, " "))
	allowed := w.newDialogEntry("None: Tokay asks each time", strings.Join(saved.AllowedHosts, " "))
	ownOnly := widget.NewCheck("Ask no others", nil)
	ownOnly.Checked = saved.OwnServersOnly
	size := "Measuring…"
	sizeLabel := controls.NewLabel(tools.host, func(*theme.Palette) []paint.Span { return paint.Plain(size) })
	measuring := w.workers.task(w.ctx, "")
	measure := func(first func() error) {
		measuring.start(func(context.Context) func() {
			err := first()
			bytes, _ := options.CacheSize() // A cache that cannot be read holds nothing of use.
			return func() {
				size = byteSize(float64(bytes)) + " of at most " + byteSize(symbolicate.CacheLimit)
				sizeLabel.Update()
				w.report(err)
			}
		})
	}
	measure(func() error { return nil })
	w.showDialog("Symbol Servers", fyne.NewSize(680, 0), w.form(
		formRow{"Your servers", servers},
		formRow{"", controls.NewHint(tools.host, "They are asked before those in DEBUGINFOD_URLS, Mozilla's and Microsoft's.")},
		formRow{"", ownOnly},
		formRow{"Always allowed", allowed},
		formRow{"Downloads", controls.Row(controls.ButtonHeight, sizeLabel, sizeLabel, tools.button("Clear", "", func() { measure(options.ClearCache) }))},
	), choice{"Save", func() {
		urls, hosts, only := strings.Fields(servers.Text), strings.Fields(allowed.Text), ownOnly.Checked
		err := symbolicate.Options{Servers: urls}.Check()
		if w.report(err); err == nil {
			w.save(func(s *settings.Settings) { s.Servers, s.AllowedHosts, s.OwnServersOnly = urls, hosts, only })
		}
	}})
	w.host.Canvas.Focus(servers)
}
