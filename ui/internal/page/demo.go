package page

import (
	"tokay/app"
	"tokay/internal/app/report"
	"tokay/ui/internal/widgets"
)

// offerDemoSymbols raises the banner that supplies the demo's symbols, and reports whether it did.
func (b *banners) offerDemoSymbols() bool {
	text := report.DemoBanner(b.page.doc, b.page.snapshot)
	if text == "" || b.unnamed.Dismissed {
		return false
	}
	supply := func() {
		b.page.Edit(func(doc *app.Document) error {
			doc.SupplyDemoSymbols()
			return nil
		})
	}
	b.checking.Stop()
	b.unnamed.Show(text, widgets.Choice{Label: "Supply the Symbols", Do: supply})
	return true
}
