package libraries

import (
	"cmp"
	"fmt"
	"strings"

	"tokay/internal/app/report"
	"tokay/model"
	"tokay/symbolicate"
	"tokay/ui/internal/cells"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
)

// compose writes the text of the panel: the library's status, then the evidence for it.
func (p *libraryPanel) compose(page *controls.Page) {
	if p.library == nil {
		page.Empty = "Select a library or script to see where its names come from."
		return
	}
	p.composeStatus(page)
	p.composeSlices(page)
	p.composePreview(page)
	p.composeFilesTried(page)
	p.composeRecorded(page)
}

func (p *libraryPanel) composeStatus(page *controls.Page) {
	page.Title(cmp.Or(p.recorded().Name, "(no name)"))
	if p.recorded().Path != p.recorded().Name {
		page.Note(p.recorded().Path)
	}
	composeNotice(page, report.StatusOf(p.library), p.library.Problems)
	for _, offer := range report.RightBuilds(p.owner.host.Snapshot()) {
		if offer.Lib == p.lib {
			addLink(page, "Use the right build: "+offer.Candidate.Path, func() { p.use(offer.Candidate) })
		}
	}
	suggested := p.library.SuggestedBias
	if suggested != 0 {
		addLink(page, fmt.Sprintf("Apply the suggested offset, %+#x", suggested), func() {
			p.owner.setOffset(p.lib, suggested)
		})
	}
}

func addLink(page *controls.Page, text string, onTap func()) {
	page.Line(controls.Line{OnTap: onTap, Fields: []controls.Field{{Spans: paint.Inked(text, page.AccentText)}}})
}

// The widths of the columns in the list of slices.
const (
	archWidth     = 96
	idWidth       = 80
	evidenceWidth = 90
)

// composeSlices lists the slices of each fat file and the ABIs of each archive. One click uses another.
func (p *libraryPanel) composeSlices(page *controls.Page) {
	lastContainer := ""
	for i, slice := range p.library.Candidates {
		if slice.Container == "" {
			continue
		}
		if slice.Container != lastContainer {
			lastContainer = slice.Container
			page.Heading("Architectures in " + report.LastPart(slice.Container))
			page.Row(
				controls.Field{Spans: paint.Inked("Slice", page.Dim), Width: archWidth},
				controls.Field{Spans: paint.Inked("ID", page.Dim), Width: idWidth},
				controls.Field{Spans: paint.Inked("After a call", page.Dim), Width: evidenceWidth},
				controls.Field{Spans: paint.Inked("Hottest address", page.Dim)},
			)
		}
		hottest := ""
		if len(p.previews[i]) > 0 {
			hottest = p.previews[i][0].Name()
		}
		page.Line(controls.Line{
			Marked: slice.InUse(),
			Tip:    slice.Arch + ": " + slice.Reason,
			OnTap:  func() { p.use(slice) },
			Fields: []controls.Field{
				{Spans: radioButton(page, slice.Arch, slice.InUse()), Width: archWidth},
				{Spans: []paint.Span{{Text: shortID(slice.ID), Font: paint.Mono}}, Width: idWidth},
				{Spans: cells.Evidence(page.Palette, slice.Evidence), Width: evidenceWidth},
				{Spans: paint.Plain(hottest)},
			},
		})
	}
}

func radioButton(page *controls.Page, text string, on bool) []paint.Span {
	if on {
		return []paint.Span{{Icon: paint.Dot, Ink: page.AccentText}, {Text: text, Font: paint.Bold}}
	}
	return []paint.Span{{Icon: paint.Ring, Ink: page.Dim}, {Text: text}}
}

func shortID(id string) string {
	const shown = 8
	if len(id) <= shown {
		return cmp.Or(id, "no ID")
	}
	return id[:shown] + "…"
}

func (p *libraryPanel) composePreview(page *controls.Page) {
	if p.previewed == model.None {
		return
	}
	candidate := p.library.Candidates[p.previewed]
	subject := "this file"
	if candidate.Container != "" {
		subject = candidate.Arch
	}
	verb := "would give"
	if candidate.InUse() {
		verb = "gives"
	}
	page.Heading("Names that " + subject + " " + verb)
	if candidate.Container == "" && !candidate.InUse() {
		page.Detail(paint.Small.Tail(candidate.Path, page.Width()-16), page.Dim)
	}

	rows, known := p.previews[p.previewed]
	if !known {
		page.Note("Reading…")
	} else if len(rows) == 0 {
		page.Note("There is nothing to preview: no address is sampled, or the file cannot be read.")
	}
	for _, row := range rows {
		address := paint.Span{Text: fmt.Sprintf("%#x", row.Address), Font: paint.Mono}
		page.Row(
			controls.Field{Spans: []paint.Span{address}, Width: 80},
			controls.Field{Spans: paint.Plain(row.Name())},
			controls.Field{Spans: paint.Plain(report.Figure(row.Self)), Width: 56, Right: true},
		)
	}
}

func (p *libraryPanel) composeFilesTried(page *controls.Page) {
	page.Heading("Files tried")
	if len(p.library.Candidates) == 0 {
		page.Note("None.")
	}
	for i, file := range p.library.Candidates {
		line := triedLine(page, file.Path, file.Verdict, report.ChoiceOf(p.recorded(), file).Tone)
		line.Marked = i == p.previewed
		line.Tip = file.Path + "\n" + file.Reason
		if file.Selectable() {
			line.OnTap = func() { p.preview(i) }
		}
		page.Line(line)
		composeFileDetails(page, file)
	}
}

func composeFileDetails(page *controls.Page, file symbolicate.Candidate) {
	page.Detail(report.Joined(file.Format, file.Arch, file.Kind, file.ID), page.Dim)
	page.Detail(file.Reason, page.Dim)
	evidence, tone := report.Evidence(file.Evidence)
	if evidence != "" && !strings.Contains(file.Reason, evidence) {
		page.Detail(evidence+" return addresses follow a call in its code", cells.Ink(page.Palette, tone))
	}
}

func (p *libraryPanel) composeRecorded(page *controls.Page) {
	const mostMappings = 8
	recorded := p.recorded()
	page.Heading("Recorded in the profile")
	page.Fact("ID", cmp.Or(recorded.ID, "none"))
	page.Fact("Code ID", recorded.CodeID)
	page.Fact("Architecture", recorded.Arch)
	if recorded.DebugPath != recorded.Path {
		page.Fact("Debug file", recorded.DebugPath)
	}
	if p.library.Fix.Bias != 0 {
		page.Fact("Your offset", fmt.Sprintf("%+#x", p.library.Fix.Bias))
	}
	for _, mapping := range recorded.Mappings[:min(len(recorded.Mappings), mostMappings)] {
		page.Fact("Process "+mapping.PID, fmt.Sprintf("%#x–%#x, offset %#x",
			mapping.Start, mapping.End, mapping.Offset))
	}
	more := len(recorded.Mappings) - mostMappings
	if more > 0 {
		page.Note("and " + report.Counted(more, "more mapping", "more mappings"))
	}
}
