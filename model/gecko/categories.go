package gecko

import (
	"math"

	"tokay/model"
)

// categoryOfFlag serves profiles that list no categories. Their frames hold one of these flags instead.
var categoryOfFlag = map[float64]model.CategoryID{
	32:   model.CategoryLayout,
	64:   model.CategoryJavaScript,
	128:  model.CategoryGC,
	256:  model.CategoryGC,
	512:  model.CategoryNetwork,
	1024: model.CategoryGraphics,
}

// setCategories takes the categories that a profile lists. Without any, it keeps the standard ones.
func (b *builder) setCategories(listed []model.Category) {
	b.categoryFlags = len(listed) == 0
	if !b.categoryFlags {
		b.out.SetCategories(listed)
	}
	b.categories = b.profile.Categories
	b.otherCategory = b.profile.DefaultCategory()
}

// category interprets a cell that is not null. A wrong one costs only a colour, so it is
// no reason to refuse the profile.
func (c *converter) category(cell float64) model.CategoryID {
	switch {
	case c.categoryFlags:
		id, known := categoryOfFlag[cell]
		if known {
			return id
		}
	case isIndex(cell, len(c.categories)):
		return model.CategoryID(cell)
	default:
		c.hasUnlistedCategory = true
	}
	return c.otherCategory
}

// frameColumns are the columns that raw and processed frame tables have in common.
type frameColumns struct{ line, column, window, category, subcategory column }

func frameColumnsOf(t *table) frameColumns {
	c := t.columns
	return frameColumns{c["line"], c["column"], c["innerWindowID"], c["category"], c["subcategory"]}
}

// newFrame returns a row as a frame that has neither a function nor an address yet.
func (c *converter) newFrame(columns *frameColumns, row int) model.Frame {
	frame := model.BlankFrame()
	frame.Line = position(columns.line.at(row))
	frame.Column = position(columns.column.at(row))
	frame.InnerWindowID = identifier(columns.window.at(row))
	c.categorize(&frame, columns.category.at(row), columns.subcategory.at(row))
	return frame
}

func (c *converter) categorize(frame *model.Frame, category, subcategory float64) {
	if isNull(category) || category == model.None {
		return
	}
	frame.Category = c.category(category)
	if isIndex(subcategory, min(len(c.categories[frame.Category].Subcategories), math.MaxInt16)) {
		frame.Subcategory = int16(subcategory)
	}
}

// categoryOfOldMarker serves markers that were recorded without a category. Its keys are a payload's
// type, a "tracing" payload's own category, or the name of a marker without a type. The Firefox
// Profiler assigns the same categories when it upgrades to Gecko 16 and to processed 24.
var categoryOfOldMarker = map[string]model.CategoryID{
	"DOMEvent":                   model.CategoryDOM,
	"UserTiming":                 model.CategoryDOM,
	"Navigation::Start":          model.CategoryDOM,
	"Navigation::DOMInteractive": model.CategoryDOM,
	"Navigation::DOMComplete":    model.CategoryDOM,

	"CC":      model.CategoryGC,
	"GCMajor": model.CategoryGC,
	"GCMinor": model.CategoryGC,
	"GCSlice": model.CategoryGC,

	"Paint":                model.CategoryGraphics,
	"VsyncTimestamp":       model.CategoryGraphics,
	"CompositorScreenshot": model.CategoryGraphics,

	"Styles": model.CategoryLayout,
	"nsRefreshDriver::Tick waiting for paint": model.CategoryLayout,

	"Navigation": model.CategoryNetwork,
	"Network":    model.CategoryNetwork,
}

// guessMarkerCategories gives a category to each row whose cell is null, if its kind is known.
func (b *builder) guessMarkerCategories(m *model.Markers, cells column) {
	payloads := m.Payloads.Cursor()
	for row := range m.Len() {
		key := typeOf(m, row)
		switch key {
		case "":
			key = m.Strings[m.Name[row]]
		case "tracing":
			key = factsOf(payloads.At(row)).category
		}
		standard, known := categoryOfOldMarker[key]
		if known && isNull(cells.at(row)) {
			m.Category[row] = b.out.StandardCategory(standard)
		}
	}
}
