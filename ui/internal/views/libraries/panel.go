package libraries

import (
	"context"

	"tokay/app"
	"tokay/internal/app/report"
	"tokay/internal/crash"
	"tokay/model"
	"tokay/symbolicate"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/task"
	"tokay/ui/internal/widgets"
)

// previewRows is how many of the hottest addresses a preview names.
const previewRows = 5

// libraryPanel says why the selected library has the names that it has, and lets the user mend that.
type libraryPanel struct {
	*widgets.SidePanel
	owner          *librariesView
	useButton      *controls.Button
	cancelButton   *controls.Button
	downloadButton *controls.Button
	resetButton    *controls.Button
	previewing     *task.Task

	// lib is the library on show, or model.None. The fields below belong to its state in library.
	lib     model.LibID
	library *app.Library
	// previewed is the index of the candidate whose names are previewed, or model.None.
	previewed int
	// previews holds the names that each candidate would give, by its index.
	previews map[int][]app.PreviewRow
}

func newLibraryPanel(owner *librariesView) *libraryPanel {
	host := owner.host
	factory := host.Controls()
	p := &libraryPanel{owner: owner, lib: model.None, previewing: host.Task("Previewing names")}
	p.useButton = factory.Button("", "Take the names from the file that is being previewed", p.usePreviewed)
	p.cancelButton = factory.Button("Cancel", "Stop the work on this library", func() {
		host.Document().CancelLibrary(p.lib)
	})
	fileButton := factory.Button("Choose File…", "Use a binary or symbol file, whatever its ID", owner.askForFile)
	p.downloadButton = factory.Button("Download", "Ask the symbol servers, after you have agreed",
		owner.downloadSelected)
	offsetButton := factory.Button("Offset…", "Add an offset to this library's addresses", owner.askForOffset)
	p.resetButton = factory.Button("Reset", "Take back your choices for this library", owner.reset)
	p.SidePanel = factory.SidePanel(p.compose,
		p.useButton, p.cancelButton, fileButton, p.downloadButton, offsetButton, p.resetButton)
	p.Buttons.Hide()
	return p
}

func (p *libraryPanel) recorded() *model.Lib { return &p.owner.host.Snapshot().Profile.Libs[p.lib] }

// update follows the selection and the document.
func (p *libraryPanel) update() {
	defer p.Refresh()
	p.lib = p.owner.selected()
	controls.SetShown(p.Buttons, p.lib != model.None)
	if p.lib == model.None {
		p.library = nil
		return
	}
	library := &p.owner.host.Snapshot().Libraries[p.lib]
	hasNewResult := p.library == nil || p.library.Result != library.Result
	p.library = library
	if hasNewResult {
		p.previewed = report.Likeliest(library)
		p.previews = map[int][]app.PreviewRow{}
		p.fetchPreviews()
	}
	p.updateButtons()
}

// canUsePreviewed reports whether a file is previewed that does not give the names already.
func (p *libraryPanel) canUsePreviewed() bool {
	return p.library != nil && p.previewed != model.None && !p.library.Candidates[p.previewed].InUse()
}

func (p *libraryPanel) updateButtons() {
	recorded := p.recorded()
	controls.SetShown(p.useButton, p.canUsePreviewed())
	if p.canUsePreviewed() {
		choice := report.ChoiceOf(recorded, p.library.Candidates[p.previewed])
		p.useButton.SetText(choice.Label)
		p.useButton.SetOn(!choice.EvidenceAgainst)
	}
	controls.SetShown(p.cancelButton, p.library.State == app.Pending)
	p.downloadButton.SetEnabled(recorded.ID != "" || recorded.CodeID != "")
	p.resetButton.SetEnabled(p.library.Fix != symbolicate.Fix{})
}

// fetchPreviews finds the names that the previewed candidate and every slice would give, unless they are known.
func (p *libraryPanel) fetchPreviews() {
	fixes := map[int]symbolicate.Fix{}
	for i, candidate := range p.library.Candidates {
		_, known := p.previews[i]
		isSlice := candidate.Container != ""
		if !known && candidate.Selectable() && (i == p.previewed || isSlice) {
			fix := candidate.Fix()
			fix.Bias = p.library.Fix.Bias
			fix.BiasSet = p.library.Fix.BiasSet
			fixes[i] = fix
		}
	}
	doc := p.owner.host.Document()
	lib := p.lib
	p.previewing.Start(func(ctx context.Context) (func(), error) {
		found := map[int][]app.PreviewRow{}
		for candidate, fix := range fixes {
			rows, err := doc.Preview(ctx, lib, fix, previewRows)
			// For any other error there are no rows, and the panel says that there is no preview.
			if crash.Find(err) != nil {
				return nil, err
			}
			found[candidate] = rows
		}
		return func() {
			for candidate, rows := range found {
				p.previews[candidate] = rows
			}
			p.Sheet.Refresh()
		}, nil
	})
}

func (p *libraryPanel) preview(candidate int) {
	p.previewed = candidate
	p.fetchPreviews()
	p.update()
}

func (p *libraryPanel) usePreviewed() { p.use(p.library.Candidates[p.previewed]) }

func (p *libraryPanel) use(candidate symbolicate.Candidate) {
	lib := p.lib
	p.owner.host.Edit(func(doc *app.Document) error { return doc.UseCandidate(lib, candidate) })
}
