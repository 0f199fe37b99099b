package ui

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"tokay/app"
	"tokay/model"
	"tokay/symbolicate"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
)

const previewRows = 5

// libraryPanel says why the selected library has the names that it has, and lets the user mend that.
type libraryPanel struct {
	*sidePanel
	v                                            *librariesView
	use, file, download, offset, reset, stopping *controls.Button

	// result is the one that looked and previews belong to.
	result *symbolicate.Result
	// looked is the candidate whose names are previewed, or model.None.
	looked     int
	previews   map[int][]app.PreviewRow // by candidate
	previewing *task
}

func newLibraryPanel(v *librariesView) *libraryPanel {
	p := v.p
	l := &libraryPanel{v: v, previewing: p.task("Previewing names")}
	l.use = p.button("", "Take the names from the file that is being previewed", func() { l.useCandidate(l.looked) }).Primary()
	l.file = p.button("Choose File…", "Use a binary or symbol file, whatever its ID", p.askForLibraryFile)
	l.download = p.button("Download", "Ask the symbol servers, after you have agreed", func() { p.download(v.selected) })
	l.offset = p.button("Offset…", "Add an offset to this library's addresses", p.askForOffset)
	l.reset = p.button("Reset", "Take back your choices for this library", p.resetLibrary)
	l.stopping = p.button("Cancel", "Stop the work on this library", func() { p.doc.CancelLibrary(v.selected) })
	l.sidePanel = newSidePanel(p.host, l.compose, l.use, l.stopping, l.file, l.download, l.offset, l.reset)
	l.buttons.Hide()
	return l
}

func (l *libraryPanel) library() *app.Library {
	if l.v.selected == model.None {
		return nil
	}
	return &l.v.p.snapshot.Libraries[l.v.selected]
}

func (l *libraryPanel) update() {
	lib := l.library()
	controls.SetShown(l.buttons, lib != nil)
	if lib == nil {
		l.refresh()
		return
	}
	if lib.Result != l.result {
		l.result, l.previews, l.looked = lib.Result, map[int][]app.PreviewRow{}, likeliest(lib.Result)
		l.preview()
	}
	usable := l.looked >= 0 && !lib.Candidates[l.looked].InUse()
	if controls.SetShown(l.use, usable); usable {
		l.use.SetText(useLabel(lib.Candidates[l.looked]))
	}
	controls.SetShown(l.stopping, lib.State == app.Pending)
	recorded := &l.v.p.profile.Libs[l.v.selected]
	l.download.SetEnabled(recorded.ID != "" || recorded.CodeID != "")
	l.reset.SetEnabled(lib.Fix != symbolicate.Fix{})
	l.refresh()
}

// likeliest returns the candidate that gives the names, or else the one whose code fits best, or model.None.
func likeliest(result *symbolicate.Result) int {
	best := model.None
	for i, candidate := range result.Candidates {
		if candidate.InUse() && candidate.Path == result.File {
			return i
		}
		if candidate.Selectable() && (best == model.None || candidate.Evidence.AfterCall > result.Candidates[best].Evidence.AfterCall) {
			best = i
		}
	}
	return best
}

func useLabel(candidate symbolicate.Candidate) string {
	switch {
	case candidate.Container != "":
		return "Use This Slice"
	case candidate.Verdict == symbolicate.Tied || candidate.Verdict == symbolicate.Spare:
		return "Use This File"
	}
	return "Use Anyway"
}

// preview fetches the names that the looked-at candidate and every slice would give.
func (l *libraryPanel) preview() {
	doc, id, lib := l.v.p.doc, l.v.selected, *l.library()
	var wanted []int
	for i, candidate := range lib.Candidates {
		if _, known := l.previews[i]; !known && candidate.Selectable() && (i == l.looked || candidate.Container != "") {
			wanted = append(wanted, i)
		}
	}
	l.previewing.start(func(ctx context.Context) func() {
		found := make([][]app.PreviewRow, len(wanted))
		for i, candidate := range wanted {
			fix := lib.Candidates[candidate].Fix()
			fix.Bias = lib.Fix.Bias
			found[i], _ = doc.Preview(ctx, id, fix, previewRows) // Without rows, the page says that there is no preview.
		}
		return func() {
			for i, candidate := range wanted {
				l.previews[candidate] = found[i]
			}
			l.sheet.Refresh()
		}
	})
}

func (l *libraryPanel) look(candidate int) {
	l.looked = candidate
	l.preview()
	l.update()
}

func (l *libraryPanel) useCandidate(at int) {
	id, candidate := l.v.selected, l.result.Candidates[at]
	l.v.p.edit(func(doc *app.Document) error { return doc.UseCandidate(id, candidate) })
}

func (l *libraryPanel) compose(page *controls.Page) {
	lib := l.library()
	if lib == nil || lib.Result != l.result {
		page.Empty = "Select a library to see where its names come from."
		return
	}
	recorded := &l.v.p.profile.Libs[l.v.selected]
	page.Title(cmp.Or(recorded.Name, "(no name)"))
	page.Note(recorded.Path)
	if notice := libraryNotice(lib); !needsAttention(lib) {
		page.Paragraph(notice, paint.Regular, page.Text)
	} else {
		page.Callout(notice)
	}
	for _, problem := range lib.Problems {
		page.Paragraph(problem, paint.Regular, page.Warn)
	}
	if suggested := lib.SuggestedBias; suggested != 0 {
		page.Line(controls.Line{OnTap: func() { l.v.p.setOffset(l.v.selected, suggested) }, Fields: []controls.Field{
			{Spans: paint.Inked(fmt.Sprintf("Apply the suggested offset, %+#x", suggested), page.AccentText)},
		}})
	}
	l.composeSlices(page, lib)
	l.composePreview(page)
	l.composeFiles(page, lib)
	composeRecorded(page, recorded, lib)
}

func evidenceSpans(page *controls.Page, evidence symbolicate.Evidence) []paint.Span {
	text := count(evidence.AfterCall) + " of " + count(evidence.Returns)
	switch {
	case evidence.Returns == 0:
		return paint.Inked(nothing, page.Dim)
	case evidence.Contradicts():
		return paint.Inked(text, page.Bad)
	}
	return paint.Inked(text, page.Good)
}

func shortID(id string) string {
	const shown = 8
	if len(id) <= shown {
		return cmp.Or(id, "no ID")
	}
	return id[:shown] + "…"
}

func radio(page *controls.Page, text string, on bool) []paint.Span {
	if on {
		return []paint.Span{{Icon: paint.Dot, Ink: page.AccentText}, {Text: text, Font: paint.Bold}}
	}
	return []paint.Span{{Icon: paint.Ring, Ink: page.Dim}, {Text: text}}
}

// composeSlices lists the slices of each fat file and the ABIs of each archive. One click uses another.
func (l *libraryPanel) composeSlices(page *controls.Page, lib *app.Library) {
	container := ""
	for i, slice := range lib.Candidates {
		if slice.Container == "" {
			continue
		}
		if slice.Container != container {
			container = slice.Container
			page.Heading("Architectures in " + lastPart(container))
			page.Row(controls.Field{Spans: paint.Inked("Slice", page.Dim), Width: 96}, controls.Field{Spans: paint.Inked("ID", page.Dim), Width: 80},
				controls.Field{Spans: paint.Inked("After a call", page.Dim), Width: 90}, controls.Field{Spans: paint.Inked("Hottest address", page.Dim)})
		}
		hottest := ""
		if rows := l.previews[i]; len(rows) > 0 {
			hottest = rows[0].Name()
		}
		page.Line(controls.Line{Marked: slice.InUse(), Tip: slice.Arch + ": " + slice.Reason, OnTap: func() { l.useCandidate(i) }, Fields: []controls.Field{
			{Spans: radio(page, slice.Arch, slice.InUse()), Width: 96},
			{Spans: []paint.Span{{Text: shortID(slice.ID), Font: paint.Mono}}, Width: 80},
			{Spans: evidenceSpans(page, slice.Evidence), Width: 90},
			{Spans: paint.Plain(hottest)},
		}})
		if slice.InUse() {
			page.Note("In use: " + slice.Reason + ".")
		}
	}
}

func (l *libraryPanel) composePreview(page *controls.Page) {
	if l.looked < 0 {
		return
	}
	candidate := l.result.Candidates[l.looked]
	subject, verb := "this file", "would give"
	if candidate.Container != "" {
		subject = candidate.Arch
	}
	if candidate.InUse() {
		verb = "gives"
	}
	page.Heading("Names that " + subject + " " + verb)
	if candidate.Container == "" && !candidate.InUse() {
		page.Detail(paint.Small.Tail(candidate.Path, page.Width()-16), page.Dim)
	}
	rows, known := l.previews[l.looked]
	if !known {
		page.Note("Reading…")
	} else if len(rows) == 0 {
		page.Note("There is nothing to preview: no address is sampled, or the file cannot be read.")
	}
	for _, row := range rows {
		page.Row(controls.Field{Spans: []paint.Span{{Text: fmt.Sprintf("%#x", row.Address), Font: paint.Mono}}, Width: 80},
			controls.Field{Spans: paint.Plain(row.Name())},
			controls.Field{Spans: paint.Plain(figure(row.Self)), Width: 56, Right: true})
	}
}

func (l *libraryPanel) composeFiles(page *controls.Page, lib *app.Library) {
	page.Heading("Files tried")
	if len(lib.Candidates) == 0 {
		page.Note("None.")
	}
	for i, file := range lib.Candidates {
		ink := page.Dim
		switch file.Verdict {
		case symbolicate.Used:
			ink = page.Good
		case symbolicate.OtherBuild, symbolicate.Contradicted, symbolicate.Unreadable:
			ink = page.Bad
		}
		line := controls.Line{Marked: i == l.looked, Tip: file.Path + "\n" + file.Reason, Fields: []controls.Field{
			{Spans: paint.Plain(paint.Regular.Tail(file.Path, page.Width()-136))},
			{Spans: paint.Inked(string(file.Verdict), ink), Width: 126, Right: true},
		}}
		if file.Selectable() {
			line.OnTap = func() { l.look(i) }
		}
		page.Line(line)
		if file.Verdict == symbolicate.Absent {
			continue
		}
		page.Detail(joined(file.Format, file.Arch, file.Kind, file.ID), page.Dim)
		page.Detail(file.Reason, page.Dim)
		if evidence := evidenceSpans(page, file.Evidence)[0]; file.Evidence.Returns > 0 && !strings.Contains(file.Reason, evidence.Text) {
			page.Detail(evidence.Text+" return addresses follow a call in its code", evidence.Ink)
		}
	}
}

func composeRecorded(page *controls.Page, recorded *model.Lib, lib *app.Library) {
	const mostMappings = 8
	page.Heading("Recorded in the profile")
	page.Fact("ID", cmp.Or(recorded.ID, "none"))
	page.Fact("Code ID", recorded.CodeID)
	page.Fact("Architecture", cmp.Or(recorded.Arch, "none"))
	if recorded.DebugPath != recorded.Path {
		page.Fact("Debug file", recorded.DebugPath)
	}
	if lib.Fix.Bias != 0 {
		page.Fact("Your offset", fmt.Sprintf("%+#x", lib.Fix.Bias))
	}
	for _, mapping := range recorded.Mappings[:min(len(recorded.Mappings), mostMappings)] {
		page.Fact("Process "+mapping.PID, fmt.Sprintf("%#x–%#x, offset %#x", mapping.Start, mapping.End, mapping.Offset))
	}
	if more := len(recorded.Mappings) - mostMappings; more > 0 {
		page.Note("and " + counted(more, "more mapping", "more mappings"))
	}
}
