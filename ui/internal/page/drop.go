package page

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"tokay/app"
	"tokay/internal/app/drop"
	"tokay/internal/app/report"
	"tokay/internal/app/viewstate"
	"tokay/ui/internal/task"
	"tokay/ui/internal/view"
	"tokay/ui/internal/widgets"
)

// dropHandler puts dropped symbols and sources to use, and says in a banner what they changed.
type dropHandler struct {
	page      *Page
	answering *task.Task
	matching  *task.Task
	// sourceRoots are the dropped paths that hold sources. A native function's file is known only once it
	// has a name, so they are searched again whenever new names have arrived.
	sourceRoots []string
}

// dropOutcome is what a drop has changed.
type dropOutcome struct {
	symbols report.SymbolChange
	sources []drop.SourceMatch
	// mappedScripts is set if some script took its names from a source map.
	mappedScripts bool
}

func newDropHandler(p *Page) *dropHandler {
	d := &dropHandler{page: p, answering: p.Task(""), matching: p.Task("")}
	p.OnNamesSettled(d.matchSourcesAgain)
	return d
}

// AddPath implements view.Host.
func (p *Page) AddPath(path string) {
	p.Task("Reading " + filepath.Base(path)).Start(func(ctx context.Context) (func(), error) {
		item, err := drop.Identify(ctx, path)
		return func() { p.UseDropped([]drop.Item{item}, nil) }, err
	})
}

// UseDropped takes dropped paths that are no profiles. If the view has a use of its own for a single file,
// useInView is that. Otherwise it is nil, and symbols are searched for every open profile.
func (p *Page) UseDropped(items []drop.Item, useInView view.DropUse) {
	if len(items) == 0 {
		return
	}
	if p.doc.IsPartial() {
		p.banners.answer.ShowGoodNews(report.DescribeAllDropped(items) + " It will be used once the profile has been read.")
		p.partial.waiting = append(p.partial.waiting, func() { p.UseDropped(items, nil) })
		return
	}
	var symbolPaths, sourceRoots []string
	for _, item := range items {
		if item.HasSymbols() {
			symbolPaths = append(symbolPaths, item.Path)
		}
		if item.HasSources {
			sourceRoots = append(sourceRoots, item.Path)
		}
	}
	takenFor := report.DescribeAllDropped(items)
	if len(symbolPaths) == 0 && len(sourceRoots) == 0 {
		p.drops.stopAnswering()
		p.banners.answer.Show(takenFor)
		return
	}

	p.banners.answer.ShowGoodNews(takenFor + " Looking through it…")
	p.drops.sourceRoots = append(p.drops.sourceRoots, sourceRoots...)
	before := p.snapshot
	usedInView := false
	if len(items) == 1 && useInView != nil {
		usedInView = useInView(items[0])
	}
	if !usedInView && len(symbolPaths) > 0 {
		p.EditDocuments(func(doc *app.Document) error { return doc.AddFolders(symbolPaths...) })
	}
	// Edits run in order, so this job ends after the document has begun its search.
	p.InOrder(func() error { return nil }, func(error) {
		p.drops.answerWhenSettled(takenFor, before, symbolPaths, sourceRoots)
	})
}

func (d *dropHandler) answerWhenSettled(takenFor string, before *app.Snapshot, symbolPaths, sourceRoots []string) {
	doc := d.page.doc
	d.stopAnswering()
	d.answering.Start(func(ctx context.Context) (func(), error) {
		after, err := doc.Wait(ctx)
		if err != nil {
			return nil, err
		}
		outcome := dropOutcome{mappedScripts: after.Scripts != before.Scripts}
		if len(symbolPaths) > 0 {
			outcome.symbols = report.SymbolChangeOf(before, after, symbolPaths...)
		}
		outcome.sources, err = matchSources(ctx, after, sourceRoots)
		return func() {
			d.saveSources(outcome.sources)
			d.showAnswer(takenFor, outcome)
			d.page.code.Update() // A bundle without a map changes no name, but can be shown.
		}, err
	})
}

// stopAnswering gives up the answer to an earlier drop. The sources in that drop are still put to use.
func (d *dropHandler) stopAnswering() {
	if d.answering.Busy() {
		d.answering.Stop()
		d.matchSourcesAgain()
	}
}

func matchSources(ctx context.Context, snapshot *app.Snapshot, roots []string) ([]drop.SourceMatch, error) {
	var matches []drop.SourceMatch
	for _, root := range roots {
		match, err := drop.MatchSources(ctx, snapshot, root)
		if err != nil {
			return nil, err
		}
		matches = append(matches, match)
	}
	return matches, nil
}

func (d *dropHandler) matchSourcesAgain() {
	if len(d.sourceRoots) == 0 {
		return
	}
	snapshot := d.page.snapshot
	roots := slices.Clone(d.sourceRoots)
	d.matching.Start(func(ctx context.Context) (func(), error) {
		matches, err := matchSources(ctx, snapshot, roots)
		return func() { d.saveSources(matches) }, err
	})
}

// saveSources lets the source view find the files that were matched.
func (d *dropHandler) saveSources(matches []drop.SourceMatch) {
	for _, match := range matches {
		if match.Found > 0 {
			d.page.ChangeSettings(match.AddTo, d.page.code.Update)
		}
	}
}

func (d *dropHandler) showAnswer(takenFor string, outcome dropOutcome) {
	sentences := []string{takenFor}
	if outcome.symbols.Text != "" {
		sentences = append(sentences, outcome.symbols.Text)
	}
	helped := outcome.symbols.Tone == report.Good
	for _, match := range outcome.sources {
		sentences = append(sentences, report.DescribeSourceMatch(match))
		helped = helped || match.Found > 0
	}
	text := strings.Join(sentences, " ")

	banner := d.page.banners.answer
	refused := outcome.symbols.Refused
	refusedScripts := outcome.symbols.RefusedScripts
	switch {
	case len(refusedScripts) > 0:
		banner.Show(text, widgets.Choice{Label: "See Why", Do: func() {
			banner.Hide()
			d.page.showScript(&d.page.snapshot.ScriptStates[refusedScripts[0]])
		}})
	case len(refused) > 0:
		banner.Show(text, widgets.Choice{Label: "See Why", Do: func() {
			banner.Hide()
			d.page.Jump(func(state *viewstate.State) { state.ShowLibrary(refused[0]) })
		}})
	case outcome.symbols.Tone == report.Good && outcome.mappedScripts && !d.page.state.Filters.OwnCode:
		banner.ShowGoodNews(text, widgets.Choice{Label: "Show Own Code", Do: d.page.showOwnCode})
	case helped && outcome.symbols.Tone != report.Bad:
		banner.ShowGoodNews(text)
	default:
		banner.Show(text)
	}
}
