package page

import (
	"context"

	"fyne.io/fyne/v2"

	"tokay/internal/app/report"
	"tokay/internal/app/viewstate"
	"tokay/ui/internal/task"
	"tokay/ui/internal/widgets"
)

// banners are the strips above the view that tell of trouble with this profile.
type banners struct {
	page *Page
	// warnings has what the reader said of the file, and unnamed tells of missing symbols.
	warnings *widgets.Banner
	unnamed  *widgets.Banner
	checking *task.Task
}

func newBanners(p *Page, relayout func()) *banners {
	return &banners{
		page:     p,
		warnings: p.Controls().Banner(relayout),
		unnamed:  p.Controls().Banner(relayout),
		checking: p.Task(""),
	}
}

func (b *banners) boxes() []fyne.CanvasObject {
	return []fyne.CanvasObject{b.warnings.Box, b.unnamed.Box}
}

func (b *banners) showWarnings() {
	warnings := b.page.doc.Profile.Warnings
	if len(warnings) > 0 {
		b.warnings.Show(report.Joined(warnings...))
	}
}

// checkNames raises a banner if libraries without symbols hold a notable share of the result on screen.
func (b *banners) checkNames() {
	if !b.page.ViewSpec().HasNodes || b.unnamed.Dismissed {
		b.checking.Stop()
		b.unnamed.Hide()
		return
	}
	result := b.page.result
	b.checking.StartWhenFree(func(ctx context.Context) (func(), error) {
		verdict, err := report.UnnamedBanner(ctx, result.Snapshot, result.View, result.Query)
		return func() { b.showUnnamed(verdict) }, err
	})
}

func (b *banners) showUnnamed(verdict report.Banner) {
	if verdict.Text == "" {
		b.unnamed.Hide()
		return
	}
	showWorst := func() {
		b.page.Jump(func(state *viewstate.State) { state.ShowLibrary(verdict.Libraries[0]) })
	}
	b.unnamed.Show(verdict.Text, widgets.Choice{Label: "Fix…", Do: showWorst})
}
