package model

import "slices"

// These index the categories that a Builder starts with. They are those of the Firefox Profiler.
const (
	CategoryIdle CategoryID = iota
	CategoryOther
	CategoryLayout
	CategoryJavaScript
	CategoryGC
	CategoryNetwork
	CategoryGraphics
	CategoryDOM
)

var standardCategories = []Category{
	CategoryIdle:       {Name: "Idle", Color: "transparent"},
	CategoryOther:      {Name: "Other", Color: "grey"},
	CategoryLayout:     {Name: "Layout", Color: "purple"},
	CategoryJavaScript: {Name: "JavaScript", Color: "yellow"},
	CategoryGC:         {Name: "GC / CC", Color: "orange"},
	CategoryNetwork:    {Name: "Network", Color: "lightblue"},
	CategoryGraphics:   {Name: "Graphics", Color: "green"},
	CategoryDOM:        {Name: "DOM", Color: "blue"},
}

// SetCategories replaces the standard categories with a file's own, which keep their indexes.
func (b *Builder) SetCategories(listed []Category) {
	b.profile.Categories = completeCategories(slices.Clone(listed))
}

// StandardCategory returns the index that one of the standard categories has after SetCategories.
// It goes by the name, and adds the category if the file has none of that name.
func (b *Builder) StandardCategory(standard CategoryID) CategoryID {
	wanted := standardCategories[standard]
	categories := &b.profile.Categories
	id := slices.IndexFunc(*categories, func(category Category) bool { return category.Name == wanted.Name })
	if id < 0 {
		id = len(*categories)
		*categories = completeCategories(append(*categories, wanted))
	}
	return CategoryID(id)
}

// completeCategories adds a grey category if there is none, and a subcategory wherever there is none.
func completeCategories(categories []Category) []Category {
	if !slices.ContainsFunc(categories, isGrey) {
		categories = append(categories, Category{Name: "Other", Color: "grey"})
	}
	for i := range categories {
		if len(categories[i].Subcategories) == 0 {
			categories[i].Subcategories = []string{"Other"}
		}
	}
	return categories
}

func isGrey(category Category) bool { return category.Color == "grey" }
