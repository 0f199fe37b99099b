package libraries

import (
	"tokay/app"
	"tokay/internal/app/report"
	"tokay/internal/symbolicate/scripts"
	"tokay/model"
	"tokay/symbolicate"
	"tokay/ui/internal/cells"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/dialogs"
	"tokay/ui/internal/filedialog"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/view"
	"tokay/ui/internal/widgets"
)

// scriptPanel says why the selected script has the names that it has, and lets the user mend that.
type scriptPanel struct {
	*widgets.SidePanel
	host           view.Host
	downloadButton *controls.Button
	resetButton    *controls.Button

	// id is the script on show, or model.None.
	id app.ScriptID
}

func newScriptPanel(host view.Host) *scriptPanel {
	factory := host.Controls()
	p := &scriptPanel{host: host, id: model.None}
	folderButton := factory.Button("Add Folder…", "Look for source maps in a build's folder",
		func() { askForSymbolFolder(host) })
	mapButton := factory.Button("Choose Map…", "Use a source map, whatever the evidence", p.askForMap)
	p.downloadButton = factory.Button("Download", "Fetch the script's map, after you have agreed", p.download)
	p.resetButton = factory.Button("Reset", "Take back your choice for this script", p.reset)
	p.SidePanel = factory.SidePanel(p.compose, folderButton, mapButton, p.downloadButton, p.resetButton)
	return p
}

func (p *scriptPanel) script() *app.Script { return &p.host.Snapshot().ScriptStates[p.id] }

// update follows the selection and the document.
func (p *scriptPanel) update(id app.ScriptID) {
	p.id = id
	if id != model.None {
		p.downloadButton.SetEnabled(p.script().Recorded.MapHost() != "")
		p.resetButton.SetEnabled(p.script().Chosen != "")
	}
	p.Refresh()
}

func (p *scriptPanel) askForMap() {
	id := p.id
	title := "Choose a Source Map for " + p.script().Recorded.Name()
	p.host.AskPath(filedialog.File, title, "", func(path string) { p.useFile(id, path) })
}

func (p *scriptPanel) useFile(id app.ScriptID, path string) {
	p.host.Edit(func(doc *app.Document) error { return doc.ChooseMap(id, path) })
}

func (p *scriptPanel) use(candidate scripts.Candidate) {
	id := p.id
	p.host.Edit(func(doc *app.Document) error { return doc.UseMap(id, candidate) })
}

func (p *scriptPanel) reset() {
	id := p.id
	p.host.Edit(func(doc *app.Document) error { return doc.ResetScript(id) })
}

func (p *scriptPanel) download() { dialogs.DownloadMaps(p.host, []app.ScriptID{p.id}) }

// compose writes the script's status, then the evidence for it.
func (p *scriptPanel) compose(page *controls.Page) {
	if p.id == model.None {
		return
	}
	script := p.script()
	page.Title(script.Recorded.Name())
	page.Note(script.Recorded.File)
	composeNotice(page, report.ScriptStatusOf(script), script.Problems)

	page.Heading("Maps tried")
	if len(script.Candidates) == 0 {
		page.Note("None.")
	}
	for _, candidate := range script.Candidates {
		p.composeCandidate(page, candidate)
	}

	page.Heading("The script")
	page.Fact("Map address", report.MapAddress(script))
	page.Fact("Debug ID", script.DebugID)
	page.Fact("Your copy", script.BundlePath())
	page.Fact("Functions", report.Count(script.Functions)+" in the profile")
}

func (p *scriptPanel) composeCandidate(page *controls.Page, candidate scripts.Candidate) {
	choice := report.MapChoiceOf(candidate)
	inUse := candidate.Path == p.script().File
	line := triedLine(page, candidate.Path, candidate.Verdict, choice.Tone)
	line.Marked = inUse
	line.Tip = candidate.Path + "\n" + candidate.Reason
	page.Line(line)
	page.Detail(report.Joined(candidate.Reason, candidate.DebugID), page.Dim)
	if candidate.FoundBy != "" {
		page.Detail("Found by "+candidate.FoundBy, page.Dim)
	}
	evidence, tone := report.MapEvidence(candidate.Evidence)
	if evidence != "" {
		page.Detail("Functions that fit: "+evidence, cells.Ink(page.Palette, tone))
	}
	if candidate.Selectable() && !inUse {
		addLink(page, choice.Label, func() { p.use(candidate) })
	}
}

// composeNotice explains the status of a library or a script.
func composeNotice(page *controls.Page, status report.Status, problems []string) {
	if status.NeedsAttention {
		page.Callout(status.Notice)
	} else {
		page.Paragraph(status.Notice, paint.Regular, page.Text)
	}
	for _, problem := range problems {
		page.Paragraph(problem, paint.Regular, page.Warn)
	}
}

// triedLine shows a file that was tried, with its verdict.
func triedLine(page *controls.Page, path string, verdict symbolicate.Verdict, tone report.Tone) controls.Line {
	const verdictWidth = 126
	return controls.Line{Fields: []controls.Field{
		{Spans: paint.Plain(paint.Regular.Tail(path, page.Width()-verdictWidth-10))},
		{Spans: paint.Inked(string(verdict), cells.Ink(page.Palette, tone)), Width: verdictWidth, Right: true},
	}}
}
