package analysis

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"tokay/model"
)

// ColorBy says what the colours of a chart stand for.
type ColorBy uint8

// The meanings of colour.
const (
	ColorAsSuits ColorBy = iota // by library if the profile's categories say little, and else by category
	ColorByCategory
	ColorByLibrary // a script counts as a library
)

// MeansLibrary reports whether the colours of a profile stand for libraries.
func (by ColorBy) MeansLibrary(p *model.Profile) bool {
	if by != ColorAsSuits {
		return by == ColorByLibrary
	}
	return len(p.Libs) > 0 && !slices.ContainsFunc(p.Categories, namesKindOfWork)
}

// namesKindOfWork is false for the few categories that a profiler can tell without the program's help.
func namesKindOfWork(category model.Category) bool {
	switch strings.ToLower(category.Name) {
	case "other", "user", "kernel", "native", "jit", "java", "javascript":
		return false
	}
	return !category.Idle()
}

// Swatch is a colour, spelled as in model.Category, with the name of what it stands for.
type Swatch struct {
	Name, Color string
	// IsScript is set if Name is a script's URL.
	IsScript bool
}

// libraryColors are given out in this order, so that the heaviest libraries differ most.
var libraryColors = []string{
	"blue", "orange", "green", "purple", "yellow", "magenta", "brown", "lightblue", "red", "lightgreen",
}

// The indexes of the swatches that stand for no one library.
const (
	noLibrary = iota
	otherLibraries
)

// Colors gives functions their colours. Those of libraries depend on the recording alone, so they stay
// the same under every range, filter and set of names.
type Colors struct {
	profile *model.Profile
	// The rest is nil for colours by category.
	swatches []Swatch
	indexOf  map[string]uint8 // by the name of a library or the URL of a script
	ofStack  []uint8
}

// Colors returns the colours of the profile. The first call for libraries reads every sample.
func (a *Analyzer) Colors(by ColorBy) *Colors {
	if by.MeansLibrary(a.profile) {
		return a.libraryColors()
	}
	return &Colors{profile: a.profile}
}

// Of returns the swatch of a function, whose call has a category.
func (c *Colors) Of(fn *Function, category model.CategoryID) Swatch {
	if c.swatches == nil {
		return Swatch{Name: c.profile.Categories[category].Name, Color: c.profile.Categories[category].Color}
	}
	return c.swatches[c.indexFor(cmp.Or(fn.Library, fn.Script))]
}

func (c *Colors) indexFor(origin string) uint8 {
	index, hasOwn := c.indexOf[origin]
	switch {
	case origin == "":
		return noLibrary
	case !hasOwn:
		return otherLibraries
	}
	return index
}

func (r *recording) newLibraryColors() *Colors {
	p := r.profile
	c := &Colors{profile: p, indexOf: map[string]uint8{}}
	c.swatches = []Swatch{
		noLibrary:      {Name: "No library", Color: "grey"},
		otherLibraries: {Name: "Other libraries", Color: "darkgray"},
	}
	origins := rankOrigins(p, r.categories())
	for rank, origin := range origins[:min(len(origins), len(libraryColors))] {
		isLibrary := slices.ContainsFunc(p.Libs, func(lib model.Lib) bool { return lib.Name == origin })
		c.indexOf[origin] = uint8(len(c.swatches))
		c.swatches = append(c.swatches, Swatch{Name: origin, Color: libraryColors[rank], IsScript: !isLibrary})
	}
	ofFrame := make([]uint8, len(p.Frames))
	for frame := range ofFrame {
		ofFrame[frame] = c.indexFor(originOfFrame(p, &p.Frames[frame]))
	}
	// A label belongs to the library that it was pushed from.
	c.ofStack = make([]uint8, len(p.Stacks.Frame))
	for stack, frame := range p.Stacks.Frame {
		c.ofStack[stack] = ofFrame[frame]
		parent := p.Stacks.Parent[stack]
		if ofFrame[frame] == noLibrary && parent != none {
			c.ofStack[stack] = c.ofStack[parent]
		}
	}
	return c
}

// originOfFrame returns the name of a frame's library, the URL of its script, or nothing.
func originOfFrame(p *model.Profile, frame *model.Frame) string {
	if frame.Func == none {
		return p.Libs[frame.Lib].Name
	}
	fn := &p.Funcs[frame.Func]
	switch {
	case fn.Lib != none:
		return p.Libs[fn.Lib].Name
	case fn.Kind == model.Script:
		return fn.File
	}
	return ""
}

// rankOrigins lists libraries and scripts by how much they show. That is their share of the tracks, which
// draw the innermost frames, plus their share of a flame graph's area.
func rankOrigins(p *model.Profile, categories []model.CategoryID) []string {
	self := make([]float64, len(p.Frames))
	totals := make([]float32, len(p.Stacks.Frame))
	allSelf := math.SmallestNonzeroFloat64
	for thread := range p.Threads {
		samples := &p.Threads[thread].Samples
		for row, stack := range samples.Stack {
			weight, counts := Timing.weight(samples, row)
			if counts && !p.Categories[categories[stack]].Idle() {
				totals[stack] += float32(math.Abs(weight))
				self[p.Stacks.Frame[stack]] += math.Abs(weight)
				allSelf += math.Abs(weight)
			}
		}
	}
	area := make([]float64, len(p.Frames))
	allArea := math.SmallestNonzeroFloat64
	for stack, parent := range slices.Backward(p.Stacks.Parent) {
		area[p.Stacks.Frame[stack]] += float64(totals[stack])
		allArea += float64(totals[stack])
		if parent != none {
			totals[parent] += totals[stack]
		}
	}
	scores := map[string]float64{}
	for frame := range p.Frames {
		scores[originOfFrame(p, &p.Frames[frame])] += self[frame]/allSelf + area[frame]/allArea
	}
	delete(scores, "")
	return largestFirst(scores, strings.Compare)
}

func largestFirst[Key comparable](sizes map[Key]float64, breakTie func(a, b Key) int) []Key {
	return slices.SortedFunc(maps.Keys(sizes), func(a, b Key) int {
		return cmp.Or(cmp.Compare(sizes[b], sizes[a]), breakTie(a, b))
	})
}

// Legend sums the widths of a chart's boxes by their swatches.
type Legend map[Swatch]float64

// Swatches returns the swatches, those that cover most of the chart first.
func (l Legend) Swatches() []Swatch {
	return largestFirst(l, func(a, b Swatch) int { return strings.Compare(a.Name, b.Name) })
}

// Legend returns the swatches of the boxes of a flame graph.
func (c *Colors) Legend(boxes []FlameBox) []Swatch {
	legend := Legend{}
	for i := range boxes {
		box := &boxes[i]
		legend[c.Of(box.Function, box.Category)] += box.Right - box.Left
	}
	return legend.Swatches()
}
