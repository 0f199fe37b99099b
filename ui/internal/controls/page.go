package controls

import (
	"image/color"
	"strings"

	"tokay/ui/internal/paint"
	"tokay/ui/internal/theme"
)

// Page collects a Sheet's content from top to bottom.
type Page struct {
	*theme.Palette
	// Empty is shown if nothing is added.
	Empty         string
	width, bottom float32
	blocks        []block
}

type block struct {
	area      paint.Rect
	text, tip string
	paint     func(*paint.Canvas, paint.Rect)
	onTap     func()
}

func (p *Page) add(above, height float32, b block) {
	if len(p.blocks) > 0 {
		p.bottom += above
	}
	b.area = paint.Rect{X: sheetMargin, Y: p.bottom, W: p.width, H: height}
	p.blocks, p.bottom = append(p.blocks, b), b.area.Bottom()
}

func (p *Page) links() (links []block) {
	for _, block := range p.blocks {
		if block.onTap != nil {
			links = append(links, block)
		}
	}
	return links
}

// maxLines keeps one endless name from pushing everything else out of sight.
const maxLines = 12

func wrapped(
	text string, font paint.Font, ink color.NRGBA, width float32,
) (height float32, draw func(*paint.Canvas, paint.Rect)) {
	lines := font.Wrap(text, width, maxLines)
	return font.LineHeight() * float32(len(lines)), func(c *paint.Canvas, area paint.Rect) {
		area.H = font.LineHeight()
		for _, line := range lines {
			c.Text(area, line, font, ink)
			area.Y += area.H
		}
	}
}

// Paragraph adds wrapped text, unless it is empty.
func (p *Page) Paragraph(text string, font paint.Font, ink color.NRGBA) {
	if text != "" {
		height, draw := wrapped(text, font, ink, p.width)
		p.add(3, height, block{text: text, paint: draw})
	}
}

// Title adds the name of what the page is about.
func (p *Page) Title(text string) { p.Paragraph(text, paint.Title, p.Text) }

// Note adds a dim paragraph.
func (p *Page) Note(text string) { p.Paragraph(text, paint.Regular, p.Dim) }

// Heading starts a section.
func (p *Page) Heading(text string) {
	text = strings.ToUpper(text)
	p.add(10, theme.RowHeight, block{text: text, paint: func(c *paint.Canvas, area paint.Rect) {
		c.Text(area, text, paint.Heading, c.Dim)
	}})
}

// Callout adds a paragraph in a box that asks for attention.
func (p *Page) Callout(text string) {
	const padding = 7
	height, draw := wrapped(text, paint.Regular, p.Text, p.width-3*padding)
	p.add(8, height+2*padding, block{text: text, paint: func(c *paint.Canvas, area paint.Rect) {
		c.Box(area, 4, c.Notice, c.NoticeBorder)
		draw(c, area.Inset(1.5*padding, padding))
	}})
}

// Fact adds a label with its value wrapped beside it, unless the value is empty. A long label gets its own line.
func (p *Page) Fact(label, value string) {
	if value == "" {
		return
	}
	const gap = 6
	indent := min(max(p.width*0.3, 100), 170)
	var valueTop float32
	labelWidth := indent - gap
	if paint.Regular.Width(label) > labelWidth {
		valueTop = paint.Regular.LineHeight()
		labelWidth = p.width
	}
	height, draw := wrapped(value, paint.Regular, p.Text, p.width-indent)
	p.add(2, valueTop+height, block{text: label + "\t" + value, paint: func(c *paint.Canvas, area paint.Rect) {
		labelArea := paint.Rect{X: area.X, Y: area.Y, W: labelWidth, H: paint.Regular.LineHeight()}
		c.Text(labelArea, label, paint.Regular, c.Dim)
		draw(c, paint.Rect{X: area.X + indent, Y: area.Y + valueTop, W: area.W - indent, H: height})
	}})
}

// Field is one cell of a Line. The one without a Width takes the rest.
type Field struct {
	Spans []paint.Span
	Width float32
	Right bool
	Bar   float64 // a share, drawn behind the text
}

// Line is one row of a short table.
type Line struct {
	Fields []Field
	Marked bool
	Tip    string
	OnTap  func()
}

// Row adds a line of plain fields.
func (p *Page) Row(fields ...Field) { p.Line(Line{Fields: fields}) }

// Line adds a row of a table.
func (p *Page) Line(line Line) {
	rest := p.width
	texts := make([]string, len(line.Fields))
	cut := false
	for _, field := range line.Fields {
		rest -= field.Width
	}
	for i := range line.Fields {
		field := &line.Fields[i]
		if field.Width == 0 {
			field.Width = rest
		}
		texts[i] = paint.String(field.Spans)
		cut = cut || paint.Width(field.Spans) > field.Width-8
	}
	if cut && line.Tip == "" {
		line.Tip = strings.Join(texts, "   ")
	}
	p.add(0, theme.RowHeight, block{
		text:  strings.Join(texts, "\t"),
		tip:   line.Tip,
		onTap: line.OnTap,
		paint: line.paint,
	})
}

func (l Line) paint(c *paint.Canvas, area paint.Rect) {
	if l.Marked {
		c.Fill(area, theme.Fade(c.AccentText, 0.14))
	}
	for _, field := range l.Fields {
		area.W = field.Width
		field.Paint(c, area, 4, false)
		area.X = area.Right()
	}
}

// Paint draws the field in an area, with some padding at its sides.
func (f Field) Paint(c *paint.Canvas, area paint.Rect, padding float32, selected bool) {
	if f.Bar > 0 && !selected {
		c.Fill(area.From(area.Right()-area.W*float32(min(f.Bar, 1))), theme.Fade(c.AccentText, 0.16))
	}
	area = area.Inset(padding, 0)
	if f.Right {
		area = area.From(max(area.X, area.Right()-paint.Width(f.Spans)))
	}
	c.Spans(area, f.Spans, selected)
}

// Width returns how wide the page's content is.
func (p *Page) Width() float32 { return p.width }

// Detail adds small print under a Line, unless it is empty.
func (p *Page) Detail(text string, ink color.NRGBA) {
	const indent = 14
	if text != "" {
		height, draw := wrapped(text, paint.Small, ink, p.width-indent)
		p.add(0, height, block{text: text, paint: func(c *paint.Canvas, area paint.Rect) {
			draw(c, area.From(area.X+indent))
		}})
	}
}
