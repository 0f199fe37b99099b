package page

import (
	"context"

	"tokay/internal/app/report"
	"tokay/internal/app/viewstate"
	"tokay/ui/internal/widgets"
)

// offerDemoSymbols raises the banner that supplies the demo's symbols, and reports whether it did.
func (b *banners) offerDemoSymbols() bool {
	text := report.DemoBanner(b.page.doc, b.page.snapshot)
	if text == "" || b.unnamed.Dismissed {
		return false
	}
	b.checking.Stop()
	b.unnamed.Show(text, widgets.Choice{Label: "Supply the Symbols", Do: b.supplyDemoSymbols})
	return true
}

// supplyDemoSymbols answers as a drop does, since the rows that get names may all be out of sight.
func (b *banners) supplyDemoSymbols() {
	p := b.page
	doc := p.doc
	before := p.snapshot
	showFunctions := widgets.Choice{Label: "Show the Functions", Do: func() { p.ShowView(viewstate.Functions) }}
	p.drops.answering.Start(func(ctx context.Context) (func(), error) {
		doc.SupplyDemoSymbols()
		after, err := doc.Wait(ctx)
		if err != nil {
			return nil, err
		}
		text := report.DemoAnswer(before, after)
		return func() {
			if text != "" {
				b.answer.ShowGoodNews(text, showFunctions)
			}
		}, nil
	})
}
