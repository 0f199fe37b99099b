package libraries

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"fyne.io/fyne/v2"

	"tokay/app"
	"tokay/internal/app/report"
	"tokay/model"
	"tokay/ui/internal/filedialog"
	"tokay/ui/internal/widgets"
)

func (v *librariesView) askForFile() {
	lib := v.selected()
	title := "Choose a File for " + v.host.Snapshot().Profile.Libs[lib].Name
	v.host.AskPath(filedialog.File, title, "", func(path string) { v.useFile(lib, path) })
}

func (v *librariesView) useFile(lib model.LibID, path string) {
	v.host.Edit(func(doc *app.Document) error { return doc.ChooseFile(lib, path) })
}

func (v *librariesView) reset() {
	lib := v.selected()
	v.host.Edit(func(doc *app.Document) error { return doc.Reset(lib) })
}

func (v *librariesView) setOffset(lib model.LibID, offset int64) {
	v.host.Edit(func(doc *app.Document) error { return doc.SetOffset(lib, offset) })
}

func (v *librariesView) askForOffset() {
	lib := v.selected()
	snapshot := v.host.Snapshot()
	library := snapshot.Libraries[lib]
	overlays := v.host.Overlays()

	proposed := cmp.Or(library.Fix.Bias, library.SuggestedBias)
	entry := overlays.Entry("Such as -0x1000", fmt.Sprintf("%#x", proposed))
	form := overlays.NewForm()
	form.Add("Offset", entry)
	form.AddHint("It is added to each address of this library, in this profile alone.")
	var offset int64
	readOffset := func() (err error) {
		offset, err = app.ParseOffset(strings.TrimSpace(entry.Text))
		return err
	}
	apply := func() { v.setOffset(lib, offset) }
	title := "Offset for " + snapshot.Profile.Libs[lib].Name
	dialog := overlays.ShowDialog(title, fyne.NewSize(520, 0), form.Box, widgets.Choice{Label: "Apply", Do: apply})
	dialog.Check = readOffset
	overlays.Controls.Canvas.Focus(entry)
	entry.TypedShortcut(&fyne.ShortcutSelectAll{})
}

func (v *librariesView) downloadSelected() { v.download([]model.LibID{v.selected()}) }

// downloadLacking asks for every library in which some sampled address has no name.
func (v *librariesView) downloadLacking() {
	lacking := report.LackingNames(v.host.Snapshot())
	if len(lacking) == 0 {
		v.host.Announce("Every sampled address has a name")
		return
	}
	v.download(lacking)
}

// download asks the servers for some libraries, once the user has agreed to each host.
func (v *librariesView) download(libs []model.LibID) {
	doc := v.host.Document()
	start := func() error { return doc.Download(libs...) }
	v.host.InOrder(start, func(err error) {
		consent, needsConsent := errors.AsType[*app.ConsentError](err)
		if needsConsent {
			v.askForConsent(libs, consent.Hosts)
			return
		}
		v.host.Report(err)
	})
}

func (v *librariesView) askForConsent(libs []model.LibID, hosts []string) {
	allow := func(always bool) {
		v.host.Edit(func(doc *app.Document) error { return doc.AllowHosts(hosts, always) })
		v.download(libs)
	}
	question := fmt.Sprintf(
		"Tokay will send the name and ID of %s, and to a symbolication service the sampled addresses, to:\n%s",
		report.Counted(len(libs), "library", "libraries"), strings.Join(hosts, ", "))
	v.host.Overlays().Confirm("Contact symbol servers?", question,
		widgets.Choice{Label: "Allow for This Profile", Do: func() { allow(false) }},
		widgets.Choice{Label: "Always Allow", Do: func() { allow(true) }},
	)
}
