package shell

import (
	"tokay/internal/crash"
	"tokay/ui/internal/widgets"
)

// failureBanner shows the bug, if any, that the page on screen has run into.
type failureBanner struct {
	shell  *Shell
	banner *widgets.Banner
	// shown is the bug on show, or nil. It happened in the scope owner.
	owner *Scope
	shown *crash.Error
}

func (f *failureBanner) update() {
	if f.banner.Dismissed {
		f.banner.Dismissed = false
		f.owner.bugDismissed = f.owner.bug == f.shown
	}
	current := f.shell.current.scope()
	wanted := current.bug
	if current.bugDismissed {
		wanted = nil
	}
	if wanted == f.shown {
		return
	}
	f.owner = current
	f.shown = wanted
	if wanted == nil {
		f.banner.Hide()
	} else {
		f.shell.showBug(f.banner, wanted)
	}
	f.shell.current.Object().Refresh() // A page that was waiting for the work may look different now.
}

// showBug tells of a panic in a banner, and offers its stack for a bug report.
func (s *Shell) showBug(banner *widgets.Banner, bug *crash.Error) {
	text := "A bug in Tokay stopped some work here, and your files are not at fault: " + bug.Error() + "."
	copyDetails := func() { s.Copy(bug.Report()) }
	banner.Show(text, widgets.Choice{Label: "Copy Details", Do: copyDetails})
}
