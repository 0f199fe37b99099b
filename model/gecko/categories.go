package gecko

import (
	"math"
	"slices"

	"tokay/model"
)

// oldCategories serve profiles that list none. Their frames hold one of these flags instead.
var oldCategories = []struct {
	name, color string
	flags       []float64
}{
	{"Idle", "transparent", nil},
	{"Other", "grey", nil},
	{"Layout", "purple", []float64{32}},
	{"JavaScript", "yellow", []float64{64}},
	{"GC / CC", "orange", []float64{128, 256}},
	{"Network", "lightblue", []float64{512}},
	{"Graphics", "green", []float64{1024}},
	{"DOM", "blue", nil},
}

// setCategories gives the profile a grey category, and each category a subcategory.
func (b *builder) setCategories(listed []model.Category) {
	categories := slices.Clone(listed)
	if b.categoryFlags = len(listed) == 0; b.categoryFlags {
		for _, old := range oldCategories {
			categories = append(categories, model.Category{Name: old.name, Color: old.color})
		}
	}
	if !slices.ContainsFunc(categories, func(c model.Category) bool { return c.Color == "grey" }) {
		categories = append(categories, model.Category{Name: "Other", Color: "grey"})
	}
	for i := range categories {
		if len(categories[i].Subcategories) == 0 {
			categories[i].Subcategories = []string{"Other"}
		}
	}
	b.profile.Categories = categories
	b.otherCategory = b.profile.DefaultCategory()
}

// category interprets a cell that is not null. A wrong one costs only a colour, so it is
// no reason to refuse the profile.
func (b *builder) category(cell float64) model.CategoryID {
	switch {
	case b.categoryFlags:
		for id, old := range oldCategories {
			if slices.Contains(old.flags, cell) {
				return model.CategoryID(id)
			}
		}
	case isIndex(cell, len(b.profile.Categories)):
		return model.CategoryID(cell)
	default:
		b.warn("some frames or markers have a category that the profile does not list; they count as Other")
	}
	return b.otherCategory
}

// frameColumns are the columns that raw and processed frame tables have in common.
type frameColumns struct{ line, column, window, category, subcategory column }

func frameColumnsOf(t *table) frameColumns {
	c := t.columns
	return frameColumns{c["line"], c["column"], c["innerWindowID"], c["category"], c["subcategory"]}
}

// newFrame returns a row as a frame that has neither a function nor an address yet.
func (b *builder) newFrame(c *frameColumns, row int) model.Frame {
	frame := model.Frame{
		Func: model.None, Lib: model.None, Category: model.None,
		Line: position(c.line.at(row)), Column: position(c.column.at(row)),
		InnerWindowID: identifier(c.window.at(row)),
	}
	b.categorize(&frame, c.category.at(row), c.subcategory.at(row))
	return frame
}

func (b *builder) categorize(frame *model.Frame, category, subcategory float64) {
	if isNull(category) || category == model.None {
		return
	}
	frame.Category = b.category(category)
	if isIndex(subcategory, min(len(b.profile.Categories[frame.Category].Subcategories), math.MaxInt16)) {
		frame.Subcategory = int16(subcategory)
	}
}
