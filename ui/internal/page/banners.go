package page

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"

	"tokay/app"
	"tokay/internal/app/report"
	"tokay/internal/app/viewstate"
	"tokay/ui/internal/dialogs"
	"tokay/ui/internal/task"
	"tokay/ui/internal/widgets"
)

// banners are the strips above the view that tell of trouble with this profile.
type banners struct {
	page *Page
	// warnings has what the reader said of the file.
	warnings *widgets.Banner
	// answer says what came of the user's last drop, or why their last request was refused.
	answer *widgets.Banner
	// rightBuild offers the right file for a library that was forced.
	rightBuild *widgets.Banner
	// minified tells of scripts without source maps. It takes the place of unnamed, which tells of missing symbols.
	minified *widgets.Banner
	unnamed  *widgets.Banner
	checking *task.Task
}

func newBanners(p *Page, relayout func()) *banners {
	return &banners{
		page:       p,
		warnings:   p.Controls().Banner(relayout),
		answer:     p.Controls().Banner(relayout),
		rightBuild: p.Controls().Banner(relayout),
		minified:   p.Controls().Banner(relayout),
		unnamed:    p.Controls().Banner(relayout),
		checking:   p.FollowUpTask(),
	}
}

func (b *banners) boxes() []fyne.CanvasObject {
	return []fyne.CanvasObject{b.warnings.Box, b.answer.Box, b.rightBuild.Box, b.minified.Box, b.unnamed.Box}
}

func (b *banners) showWarnings() {
	warnings := b.page.doc.Profile.Warnings
	if len(warnings) > 0 {
		b.warnings.Show(report.Joined(warnings...))
	}
}

// offerRightBuild raises a banner while the right build of a forced library is at hand.
func (b *banners) offerRightBuild() {
	offers := report.RightBuilds(b.page.snapshot)
	if len(offers) == 0 {
		b.rightBuild.Dismissed = false // A later offer is news again.
	}
	if len(offers) == 0 || b.rightBuild.Dismissed {
		b.rightBuild.Hide()
		return
	}
	offer := offers[0]
	accept := func() {
		b.answer.Hide()
		b.page.Edit(func(doc *app.Document) error { return doc.UseCandidate(offer.Lib, offer.Candidate) })
	}
	b.rightBuild.Show(offer.Text, widgets.Choice{Label: "Use the Right Build", Do: accept})
}

// checkNames raises a banner if minified scripts or libraries without symbols hold a notable share of the
// result on screen.
func (b *banners) checkNames() {
	isOffered := b.offerDemoSymbols()
	if isOffered {
		return
	}
	if b.page.IsPartial() || !b.page.ViewSpec().HasNodes || b.minified.Dismissed && b.unnamed.Dismissed {
		b.checking.Stop()
		b.minified.Hide()
		b.unnamed.Hide()
		return
	}
	result := b.page.result
	b.checking.StartWhenFree(func(ctx context.Context) (func(), error) {
		scripts, err := report.MinifiedBanner(ctx, result.Snapshot, result.View, result.Query)
		if err != nil {
			return nil, err
		}
		libraries, err := report.UnnamedBanner(ctx, result.Snapshot, result.View, result.Query)
		return func() {
			b.showMinified(scripts)
			b.showUnnamed(libraries)
		}, err
	})
}

func (b *banners) showMinified(verdict report.ScriptBanner) {
	if verdict.Text == "" || b.minified.Dismissed {
		b.minified.Hide()
		return
	}
	p := b.page
	var choices []widgets.Choice
	if verdict.CanDownload {
		lacking := report.LackingMaps(p.snapshot)
		hot := slices.DeleteFunc(lacking, func(id app.ScriptID) bool { return !slices.Contains(verdict.Scripts, id) })
		choices = append(choices, widgets.Choice{Label: "Download…", Do: func() { dialogs.DownloadMaps(p, hot) }})
	}
	showWorst := func() { p.showScript(&p.snapshot.ScriptStates[verdict.Scripts[0]]) }
	b.minified.Show(verdict.Text, append(choices, widgets.Choice{Label: "Fix…", Do: showWorst})...)
}

func (b *banners) showUnnamed(verdict report.Banner) {
	if verdict.Text == "" || b.unnamed.Dismissed || b.minified.Text() != "" {
		b.unnamed.Hide()
		return
	}
	showWorst := func() {
		b.page.Jump(func(state *viewstate.State) { state.ShowLibrary(verdict.Libraries[0]) })
	}
	b.unnamed.Show(verdict.Text, widgets.Choice{Label: "Fix…", Do: showWorst})
}
