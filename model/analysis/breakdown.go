package analysis

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"tokay/model"
)

// Grouping is a way to sort the functions of scripts into the parts of a breakdown.
type Grouping uint8

// The groupings.
const (
	ByPackage Grouping = iota // the folder in node_modules
	ByScript                  // the URL of the script that ran
	ByOrigin                  // the scheme, host and port of that URL
)

// The names of the parts that are no package, script or origin.
const (
	noScriptPart = "(no script)"
	ownPart      = "(own code)"
	unmappedPart = "(scripts without a source map)"
	ignoredPart  = "(ignored by its source map)"
	runtimePart  = "(the browser's scripts)"
	localPart    = "(local files)"
)

// Part is one row of a breakdown. Its self time is that of the samples whose innermost script is its own,
// and so includes the native code and the built-in functions that the script calls.
type Part struct {
	Name string
	Weights
	// Functions are the part's own, with self time counted in the same way, the greatest first.
	Functions []FuncWeights
}

// Breakdown splits the view's time among packages, scripts or origins, the greatest self time first.
// The self times add up to the view's total, since one part holds the samples without a script.
func (v *View) Breakdown(ctx context.Context, by Grouping) ([]Part, error) {
	functions, err := v.FunctionList(ctx)
	if err != nil {
		return nil, err
	}
	var parts []Part
	indexOf := map[string]int32{}
	partOf := slices.Repeat([]int32{none}, v.shape.functions.Len())
	for _, row := range functions {
		name := by.partName(row.Function)
		if name == "" {
			continue
		}
		if _, ok := indexOf[name]; !ok {
			indexOf[name] = int32(len(parts))
			parts = append(parts, Part{Name: name})
		}
		index := indexOf[name]
		partOf[row.Func] = index
		parts[index].Functions = append(parts[index].Functions, row)
	}
	totals, err := v.GroupWeights(ctx, partOf, len(parts))
	if err != nil {
		return nil, err
	}
	selfOf, rest := sumByInnermost(v, func(row int32) (FuncID, bool) {
		return v.shape.fn[row], partOf[v.shape.fn[row]] != none
	})
	for index := range parts {
		parts[index].Weights = totals[index]
		v.setSelfTimes(&parts[index], selfOf)
	}
	if rest.count > 0 {
		parts = append(parts, Part{Name: noScriptPart, Weights: v.weights(rest, rest)})
	}
	slices.SortFunc(parts, func(a, b Part) int {
		return cmp.Or(BySelf(a.Weights, b.Weights), strings.Compare(a.Name, b.Name))
	})
	return parts, nil
}

func (v *View) setSelfTimes(part *Part, selfOf map[FuncID]amount) {
	var sum amount
	for i := range part.Functions {
		row := &part.Functions[i]
		self := selfOf[row.Func]
		row.Self = v.weight(self)
		row.SelfMs = v.ms(self)
		sum = sum.plus(self)
	}
	part.Self = v.weight(sum)
	part.SelfMs = v.ms(sum)
	slices.SortStableFunc(part.Functions, func(a, b FuncWeights) int { return BySelf(a.Weights, b.Weights) })
}

// sumByInnermost gives each sample to the key of the innermost shown row of its stack that has one.
// It also returns the samples that have none.
func sumByInnermost[Key comparable](v *View, keyOf func(row int32) (Key, bool)) (map[Key]amount, amount) {
	type keyed struct {
		key Key
		end int32
	}
	s := v.shape
	sums := map[Key]amount{}
	rest := v.all()
	var above []keyed
	for row := int32(0); row < s.len(); row++ {
		if !v.sampled(row) {
			row = s.end[row] - 1
			continue
		}
		if s.fn[row] < 0 {
			continue
		}
		key, ok := keyOf(row)
		if !ok {
			continue
		}
		for len(above) > 0 && above[len(above)-1].end <= row {
			above = above[:len(above)-1]
		}
		// The row takes all its samples from the keyed row above it.
		total := v.total(row)
		if len(above) == 0 {
			rest = rest.minus(total)
		} else {
			outer := above[len(above)-1].key
			sums[outer] = sums[outer].minus(total)
		}
		sums[key] = sums[key].plus(total)
		above = append(above, keyed{key, s.end[row]})
	}
	return sums, rest
}

// partName returns "" for a function whose time goes to its caller.
func (g Grouping) partName(fn *Function) string {
	if fn.Kind != model.Script || fn.File == "" || fn.File == selfHosted {
		return ""
	}
	script := cmp.Or(fn.Script, fn.File)
	switch g {
	case ByScript:
		return script
	case ByOrigin:
		return originOfURL(script)
	}
	name := cmp.Or(packageOf(fn.File), packageOf(script))
	switch {
	case isRuntimeScript(script):
		return runtimePart
	case name != "":
		return name
	case fn.Ignored:
		return ignoredPart
	case fn.File == script:
		return unmappedPart
	}
	return ownPart
}

// packageOf returns the name of the package that a file lies in, or "". The last node_modules counts, since
// packages nest, and since pnpm keeps each at "node_modules/.pnpm/NAME@VERSION/node_modules/NAME".
func packageOf(file string) string {
	file, _, _ = strings.Cut(slashed(file), "?")
	at := strings.LastIndex(file, packagesFolder)
	if at < 0 {
		return ""
	}
	first, rest, _ := strings.Cut(file[at+len(packagesFolder):], "/")
	second, rest, _ := strings.Cut(rest, "/")
	switch {
	case strings.HasPrefix(first, "@") && second != "":
		return first + "/" + second
	case first == ".vite" && rest != "":
		return viteDependency(rest)
	}
	return first
}

// viteDependency names the package that Vite's development server has put in a file such as "react-dom_client.js".
// The server writes an underscore for each slash.
func viteDependency(file string) string {
	parts := strings.Split(strings.TrimSuffix(file, ".js"), "_")
	if strings.HasPrefix(file, "@") && len(parts) > 1 {
		return parts[0] + "/" + parts[1]
	}
	return parts[0]
}

// originOfURL returns the scheme and the host of a script's URL, or only the scheme if it has no host.
func originOfURL(url string) string {
	scheme, rest, hasScheme := strings.Cut(strings.TrimPrefix(url, "blob:"), ":")
	isDrive := len(scheme) == 1
	if !hasScheme || isDrive || scheme == "file" || strings.ContainsAny(scheme, `/\ `) {
		return localPart
	}
	host, hasHost := strings.CutPrefix(rest, "//")
	if end := strings.IndexAny(host, "/?#"); end >= 0 {
		host = host[:end]
	}
	if !hasHost || host == "" {
		return scheme + ":"
	}
	// A user's name and password are no part of an origin.
	return scheme + "://" + host[strings.LastIndexByte(host, '@')+1:]
}
