package shell

import (
	"path/filepath"
	"runtime/debug"
	"slices"

	"fyne.io/fyne/v2"

	"tokay/app"
	"tokay/internal/app/report"
)

// Page fills the window under the toolbar. A page embeds the *Scope through which it uses the window.
type Page interface {
	// Title names the page in its tab and in the window's title, and Subtitle adds to that in the toolbar.
	Title() string
	Subtitle() string
	// Summary is the left of the status bar, and Activity is the right.
	Summary() string
	Activity() Activity
	Object() fyne.CanvasObject
	// Focus gives the keyboard to the page's main control.
	Focus()
	// Close is called once the page has left the screen for good. It must close the page's Scope.
	Close()

	scope() *Scope
}

// documentPage is a page that shows one profile.
type documentPage interface {
	Document() *app.Document
	// Exporting reports whether closing the page would stop an export.
	Exporting() bool
}

// documentOf returns the profile that a page shows, or nil.
func documentOf(page Page) *app.Document {
	withDocument, ok := page.(documentPage)
	if !ok {
		return nil
	}
	return withDocument.Document()
}

// Pages returns the pages that have a tab, from left to right.
func (s *Shell) Pages() []Page { return slices.Clone(s.pages) }

// Current returns the page on screen.
func (s *Shell) Current() Page { return s.current }

// Label returns a page's title, with its folder in front if another tab has the same title.
// Tabs of one file are told apart by their events.
func (s *Shell) Label(page Page) string {
	doc := documentOf(page)
	if doc == nil || doc.Input.Path == "" {
		return page.Title()
	}
	hasSameTitle := func(other Page) bool { return other != page && other.Title() == page.Title() }
	if !slices.ContainsFunc(s.pages, hasSameTitle) {
		return page.Title()
	}
	showsSameFile := func(other Page) bool {
		return other != page && documentOf(other) != nil && documentOf(other).Input == doc.Input
	}
	if doc.Profile.Meta.Event != "" && slices.ContainsFunc(s.pages, showsSameFile) {
		return report.Joined(page.Title(), doc.Profile.Meta.Event)
	}
	folder := filepath.Dir(doc.Input.String())
	return report.LastPart(folder) + "/" + page.Title()
}

// Add gives a page a tab at the right, and shows it.
func (s *Shell) Add(page Page) {
	s.pages = append(s.pages, page)
	s.Show(page)
}

// Show brings a page to the screen.
func (s *Shell) Show(page Page) {
	s.Overlays.HideMenu()
	if page != s.current && !s.Overlays.Covered() {
		s.host.Canvas.Unfocus() // Not even a text box may keep the keyboard once its page has gone.
	}
	s.current = page
	s.Scope.Controls().SwapIn(s.body, page.Object())
	s.Update()
	s.FocusPage()
}

// FocusPage gives the keyboard to the page on screen, unless a dialog or a menu has it.
func (s *Shell) FocusPage() {
	if !s.Overlays.Covered() {
		s.focused = s.current
		s.current.Focus()
	}
}

// Replace puts a page in another's tab, and closes the other.
func (s *Shell) Replace(old, fresh Page) {
	s.closeOverlaysOf(old)
	s.pages[slices.Index(s.pages, old)] = fresh
	old.Close()
	if s.current == old {
		s.Show(fresh)
	}
	s.Update()
}

// MoveInto gives a page that has a tab already the tab of another, and closes the other.
func (s *Shell) MoveInto(old, moving Page) {
	from, to := slices.Index(s.pages, moving), slices.Index(s.pages, old)
	s.pages[from], s.pages[to] = old, moving
	s.Remove(old)
}

// Remove closes a page without asking. It does nothing if the page has no tab.
func (s *Shell) Remove(page Page) {
	at := slices.Index(s.pages, page)
	if at < 0 {
		return
	}
	s.closeOverlaysOf(page)
	s.pages = slices.Delete(s.pages, at, at+1)
	switch {
	case s.current != page:
		s.Update()
	case len(s.pages) == 0:
		s.Show(s.fallback)
	default:
		s.Show(s.pages[min(at, len(s.pages)-1)])
	}
	hadDocument := documentOf(page) != nil
	page.Close()
	if hadDocument {
		s.releaseMemory()
	}
}

// closeOverlaysOf closes a dialog or a menu that may refer to a closing profile. Another page's dialog stays,
// since the user may be writing in it.
func (s *Shell) closeOverlaysOf(closing Page) {
	isOfAnother := s.Overlays.Dialog() != nil && s.focused != closing
	if documentOf(closing) != nil && !isOfAnother {
		s.Overlays.CloseAll()
	}
}

// releaseMemory returns a closed profile's memory to the system, once the work on it has ended.
func (s *Shell) releaseMemory() {
	s.Scope.InBackground(func() error {
		debug.FreeOSMemory()
		return nil
	})
}

// Cycle shows the tab that lies some steps to the right, going round at the ends.
func (s *Shell) Cycle(steps int) {
	count := len(s.pages)
	if count == 0 {
		return
	}
	at := slices.Index(s.pages, s.current)
	s.Show(s.pages[(at+steps+count)%count])
}
