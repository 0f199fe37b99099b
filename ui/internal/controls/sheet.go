package controls

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"tokay/ui/internal/paint"
	"tokay/ui/internal/theme"
)

const sheetMargin = 14

// Sheet is a scrolling page of headings, paragraphs and short tables, for sidebars and reports.
type Sheet struct {
	Pane
	compose func(*Page)
	scroll  Scroll
	chosen  int // the link that the keyboard is on, counting from 1
}

// NewSheet returns a sheet that asks compose for its content whenever it is painted.
func NewSheet(host *Host, compose func(*Page)) *Sheet {
	s := &Sheet{compose: compose}
	s.init(s, host, s.paint)
	host.releases = append(host.releases, func() { s.compose = nil })
	s.OnScroll = func(_, _, dy float32) {
		s.scroll.Wheel(dy)
		s.Refresh()
	}
	s.OnPress = func(at Press) {
		if s.scroll.Press(at) {
			s.Refresh()
		} else if hit := s.blockAt(at.X, at.Y); hit != nil && hit.onTap != nil {
			hit.onTap()
		}
	}
	s.OnDrag = func(_ Press, _, y float32) {
		if s.scroll.Drag(y) {
			s.Refresh()
		}
	}
	s.OnHover = s.hover
	s.OnKey = s.key
	return s
}

// Rewind shows the sheet from its top.
func (s *Sheet) Rewind() {
	s.scroll.Offset, s.chosen = 0, 0
	s.Refresh()
}

// Text returns the whole content, for copying.
func (s *Sheet) Text() string {
	var text strings.Builder
	for _, block := range s.layOut().blocks {
		text.WriteString(block.text + "\n")
	}
	return text.String()
}

// Follow taps the first link whose text holds a phrase, and reports whether there is one.
func (s *Sheet) Follow(phrase string) bool {
	for _, link := range s.layOut().links() {
		if strings.Contains(link.text, phrase) {
			link.onTap()
			return true
		}
	}
	return false
}

func (s *Sheet) layOut() *Page {
	const widest = 920
	page := &Page{Palette: theme.Current(), width: min(s.Size().Width-2*sheetMargin, widest), bottom: sheetMargin - 4}
	s.compose(page)
	s.scroll.Fit(s.Bounds(), float64(page.bottom+sheetMargin))
	return page
}

func (s *Sheet) paint(c *paint.Canvas) {
	page := s.layOut()
	if len(page.blocks) == 0 {
		c.Message(c.Bounds(), page.Empty)
	}
	links := 0
	for _, block := range page.blocks {
		area := block.area
		area.Y -= float32(s.scroll.Offset)
		if block.onTap != nil {
			links++
			if links == s.chosen && s.Focused() {
				c.Box(area.Inset(-4, 0), 3, c.Control, c.AccentText)
			}
		}
		if area.Bottom() > 0 && area.Y < c.Bounds().H {
			block.paint(c, area)
		}
	}
	s.scroll.Paint(c)
}

func (s *Sheet) blockAt(x, y float32) *block {
	for _, block := range s.layOut().blocks {
		if block.area.Holds(x, y+float32(s.scroll.Offset)) {
			return &block
		}
	}
	return nil
}

func (s *Sheet) hover(x, y float32) (string, desktop.Cursor) {
	hit := s.blockAt(x, y)
	switch {
	case hit == nil:
		return "", nil
	case hit.onTap != nil:
		return hit.tip, desktop.PointerCursor
	}
	return hit.tip, nil
}

// key moves among the links with Up and Down, or scrolls where there are none.
func (s *Sheet) key(key fyne.KeyName) bool {
	links := s.layOut().links()
	step := map[fyne.KeyName]int{fyne.KeyUp: -1, fyne.KeyDown: 1}[key]
	switch {
	case key == fyne.KeyPageUp:
		s.scroll.By(float64(-s.Size().Height * 0.9))
	case key == fyne.KeyPageDown:
		s.scroll.By(float64(s.Size().Height * 0.9))
	case step != 0 && s.chosen+step > 0 && s.chosen+step <= len(links):
		s.chosen += step
		chosen := links[s.chosen-1].area
		s.scroll.Reveal(float64(chosen.Y), float64(chosen.H))
	case step != 0:
		s.scroll.Wheel(float32(-step))
	case key == fyne.KeyReturn && s.chosen > 0 && s.chosen <= len(links):
		links[s.chosen-1].onTap()
	default:
		return false
	}
	s.Refresh()
	return true
}
