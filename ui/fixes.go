package ui

import (
	"errors"
	"fmt"
	"strings"

	"fyne.io/fyne/v2"

	"tokay/app"
	"tokay/model"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/filedialog"
)

// hasLibrary reports whether a library is selected on screen.
func (p *profilePage) hasLibrary() bool {
	return p.place.view == librariesID && p.libraries.selected != model.None
}

// libraryCommands are what can be done with the selected library.
func libraryCommands() []pageCommand {
	selected := (*profilePage).hasLibrary
	previewed := func(p *profilePage) bool { return p.hasLibrary() && p.libraries.panel.use.Visible() }
	return []pageCommand{
		{label: "Show Only Its Frames", when: selected, run: func(p *profilePage) { p.narrowToLibrary(p.libraries.selected) }},
		{label: "Choose File…", when: selected, run: (*profilePage).askForLibraryFile},
		{label: "Use the Previewed File", when: previewed, run: func(p *profilePage) { p.libraries.panel.use.Tap() }},
		{label: "Offset…", when: selected, run: (*profilePage).askForOffset},
		{label: "Download", when: selected, run: func(p *profilePage) { p.download(p.libraries.selected) }},
		{label: "Reset", when: selected, run: (*profilePage).resetLibrary},
	}
}

func (p *profilePage) addSymbols(paths ...string) {
	if len(paths) > 0 {
		p.w.editAll(func(doc *app.Document) error { return doc.AddFolders(paths...) })
	}
}

// editAll changes every open profile, since the window has one list of symbol folders.
func (w *Window) editAll(change func(*app.Document) error) {
	for _, p := range w.profiles() {
		p.edit(change)
	}
}

// askFor asks for a path, and drops the answer if the page has closed meanwhile.
func (p *profilePage) askFor(request filedialog.Request, chosen func(path string)) {
	p.w.askPath(request, func(path string) {
		if p.ctx.Err() == nil {
			chosen(path)
		}
	})
}

func (p *profilePage) askForSymbols(kind filedialog.Kind, title string) {
	p.askFor(filedialog.Request{Kind: kind, Title: title, Start: p.w.folderToBrowse()}, func(path string) { p.addSymbols(path) })
}

func (p *profilePage) askForSymbolFolder() { p.askForSymbols(filedialog.Folder, "Add a Symbol Folder") }
func (p *profilePage) askForSymbolFile() {
	p.askForSymbols(filedialog.File, "Add a Binary, Symbol File or Archive")
}

func (p *profilePage) askForLibraryFile() {
	lib := p.libraries.selected
	request := filedialog.Request{Title: "Choose a File for " + p.profile.Libs[lib].Name, Start: p.w.folderToBrowse()}
	p.askFor(request, func(path string) { p.useFile(lib, path) })
}

func (p *profilePage) useFile(lib model.LibID, path string) {
	p.edit(func(doc *app.Document) error { return doc.ChooseFile(lib, path) })
}

func (p *profilePage) resetLibrary() {
	lib := p.libraries.selected
	p.edit(func(doc *app.Document) error { return doc.Reset(lib) })
}

func (p *profilePage) setOffset(lib model.LibID, offset int64) {
	p.edit(func(doc *app.Document) error { return doc.SetOffset(lib, offset) })
}

func (p *profilePage) askForOffset() {
	w, id := p.w, p.libraries.selected
	lib := p.snapshot.Libraries[id]
	offset := lib.Fix.Bias
	if offset == 0 {
		offset = lib.SuggestedBias
	}
	entry := w.newDialogEntry("Such as -0x1000", fmt.Sprintf("%#x", offset))
	hint := controls.NewHint(w.dialogHost, "It is added to each address of this library, in this profile alone.")
	w.showDialog("Offset for "+p.profile.Libs[id].Name, fyne.NewSize(520, 0), w.form(formRow{"Offset", entry}, formRow{"", hint}), choice{"Apply", func() {
		offset, err := app.ParseOffset(strings.TrimSpace(entry.Text))
		if w.report(err); err == nil {
			p.setOffset(id, offset)
		}
	}})
	w.host.Canvas.Focus(entry)
	entry.TypedShortcut(&fyne.ShortcutSelectAll{})
}

// download asks the servers for some libraries, once the user has agreed to each host.
func (p *profilePage) download(libs ...model.LibID) {
	w, doc := p.w, p.doc
	w.workers.inOrder(func() error { return doc.Download(libs...) }, func(err error) {
		var consent *app.ConsentError
		if !errors.As(err, &consent) {
			w.report(err)
			return
		}
		allow := func(always bool) func() {
			return func() {
				p.edit(func(doc *app.Document) error { return doc.AllowHosts(consent.Hosts, always) })
				p.download(libs...)
			}
		}
		if p.ctx.Err() == nil {
			w.confirm("Contact symbol servers?", fmt.Sprintf("Tokay will send the name and ID of %s, and to a symbolication service the sampled addresses, to:\n%s",
				counted(len(libs), "library", "libraries"), strings.Join(consent.Hosts, ", ")),
				choice{"Allow for This Profile", allow(false)}, choice{"Always Allow", allow(true)})
		}
	})
}

// downloadLacking asks for every library in which some sampled address has no name.
func (p *profilePage) downloadLacking() {
	var lacking []model.LibID
	for id, lib := range p.snapshot.Libraries {
		if lib.Named < lib.Addresses {
			lacking = append(lacking, model.LibID(id))
		}
	}
	if len(lacking) == 0 {
		p.w.status.announce("Every sampled address has a name")
		return
	}
	p.download(lacking...)
}
