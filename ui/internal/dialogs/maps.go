package dialogs

import (
	"errors"
	"strings"

	"tokay/app"
	"tokay/ui/internal/view"
	"tokay/ui/internal/widgets"
)

// DownloadMaps fetches the source maps of some scripts, once the user has agreed to each host.
func DownloadMaps(host view.Host, scripts []app.ScriptID) {
	doc := host.Document()
	start := func() error { return doc.DownloadMaps(scripts...) }
	host.InOrder(start, func(err error) {
		consent, needsConsent := errors.AsType[*app.ConsentError](err)
		if !needsConsent {
			host.Report(err)
			return
		}
		allow := func() {
			host.Edit(func(doc *app.Document) error { return doc.AllowHosts(consent.Hosts, false) })
			DownloadMaps(host, scripts)
		}
		question := "The profile says where its scripts' source maps are, so whoever made it chose the addresses. " +
			"Tokay will ask for them at:\n" + strings.Join(consent.Hosts, ", ")
		host.Overlays().Confirm("Download source maps?", question,
			widgets.Choice{Label: "Allow for This Profile", Do: allow})
	})
}
