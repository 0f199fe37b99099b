package ui

import (
	"context"
	"fmt"
	"strings"
	"time"

	"tokay/ui/internal/controls"
)

// infoView tells how the profile was recorded, as far as it says.
type infoView struct{ reportView }

func newInfoView(p *profilePage) *infoView {
	v := &infoView{}
	v.reportView = newReportView(p, v.compose)
	return v
}

func (v *infoView) plan(*question) builder {
	return func(context.Context, *scene) (func(), error) { return v.sheet.Refresh, nil }
}

func (v *infoView) compose(page *controls.Page) {
	profile, meta := v.p.profile, &v.p.profile.Meta
	page.Title(v.p.title())
	page.Note(v.p.doc.Input.Path)
	for _, warning := range profile.Warnings {
		page.Callout(warning)
	}
	page.Heading("Recording")
	if meta.StartTime > 0 {
		page.Fact("Started", time.UnixMilli(int64(meta.StartTime+meta.Start)).Format("2 January 2006, 15:04:05 MST"))
	}
	page.Fact("Duration", duration(meta.End-meta.Start))
	page.Fact("Interval", duration(meta.Interval))
	page.Fact("Holds", joined(counted(len(profile.Threads), "thread", "threads"), counted(len(profile.Libs), "library", "libraries"),
		counted(len(profile.Counters), "counter", "counters")))
	page.Fact("Features", strings.Join(meta.Features, ", "))
	page.Fact("Thread filters", strings.Join(meta.ThreadFilters, ", "))
	page.Fact("Format", fmt.Sprintf("%s, version %d", meta.Format, meta.Version))

	cores := ""
	if meta.LogicalCPUs > 0 {
		cores = fmt.Sprintf("%d physical, %d logical", meta.PhysicalCPUs, meta.LogicalCPUs)
	}
	section(page, "Application", [][2]string{{"Product", meta.Product}, {"Build", meta.BuildID}, {"Channel", meta.Channel}})
	section(page, "Platform", [][2]string{{"System", joined(meta.OSCPU, meta.Platform)}, {"ABI", meta.ABI}, {"Processor", meta.CPU}, {"Cores", cores}})
	var extensions [][2]string
	for _, extension := range meta.Extensions {
		extensions = append(extensions, [2]string{extension.Name, extension.ID})
	}
	section(page, "Extensions", extensions)
}

// section lists labels with their values, or says that there are none.
func section(page *controls.Page, heading string, facts [][2]string) {
	page.Heading(heading)
	recorded := false
	for _, fact := range facts {
		page.Fact(fact[0], fact[1])
		recorded = recorded || fact[1] != ""
	}
	if !recorded {
		page.Note("Not recorded.")
	}
}
