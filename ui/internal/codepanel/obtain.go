package codepanel

import (
	"strings"

	"tokay/app/listing"
	"tokay/app/settings"
	"tokay/internal/app/report"
	"tokay/internal/app/sourcepath"
	"tokay/ui/internal/filedialog"
	"tokay/ui/internal/widgets"
)

func (p *Panel) askForSource() {
	recorded := p.shown.source.Recorded
	p.host.AskPath(filedialog.File, "Locate "+report.LastPart(sourcepath.Plain(recorded)), "", func(path string) {
		addPrefix := func(s *settings.Settings) { s.AddSourcePrefix(listing.Locate(recorded, path)) }
		p.host.ChangeSettings(addPrefix, p.Update)
	})
}

// download asks for the source, once the user has agreed to each host.
func (p *Panel) download() {
	offer := p.shown.source.Offer
	start := func() {
		p.reader.Ask(offer.Hosts)
		p.Update()
	}
	if !offer.NeedsConsent {
		start()
		return
	}

	document := p.host.Document()
	allow := func(always bool) {
		p.host.InOrder(func() error { return document.AllowHosts(offer.Hosts, always) }, func(err error) {
			p.host.Report(err)
			start()
		})
	}
	question := "For each source that you view and that is not on this machine, " +
		"Tokay will send its path, and its revision or its library's ID, to:\n" + strings.Join(offer.Hosts, ", ")
	choices := []widgets.Choice{{Label: "Allow for This Profile", Do: func() { allow(false) }}}
	if offer.HasUntrustedHost {
		question = "Whoever made the profile or its symbols chose where the source is. " + question
	} else {
		choices = append(choices, widgets.Choice{Label: "Always Allow", Do: func() { allow(true) }})
	}
	p.host.Overlays().Confirm("Download sources?", question, choices...)
}

func (p *Panel) cancelDownload() {
	p.reader.StopAsking(p.shown.source.Downloading)
	p.Update()
}
