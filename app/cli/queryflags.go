package cli

import (
	"context"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"tokay/app"
	"tokay/internal/app/report"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/analysis/marker"
)

// scopeFlags choose threads and times.
type scopeFlags struct {
	threads []string
	span    *analysis.Range // from the profile's start
}

func (f *scopeFlags) register(flags *pflag.FlagSet, prefix string) {
	flags.StringArrayVar(&f.threads, prefix+"thread", nil,
		"only thread `T`: an index from 'tokay info', or a thread's, process's, site's or host's name (repeatable)")
	flags.Func(prefix+"range",
		"only the time `START-END`, in ms from the profile's start; either may be left out", f.parseRange)
}

func (f *scopeFlags) parseRange(text string) error {
	start, end, ok := strings.Cut(text, "-")
	f.span = &analysis.Range{Start: parseBound(start, math.Inf(-1)), End: parseBound(end, math.Inf(1))}
	if ok && f.span.Start < f.span.End {
		return nil
	}
	return errors.New("want two times in ms, the earlier first, such as 1500-2250")
}

// parseBound returns NaN for a bad number, which then fails every comparison.
func parseBound(text string, open float64) float64 {
	if text == "" {
		return open
	}
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return math.NaN()
	}
	return value
}

// given reports whether either flag was used.
func (f *scopeFlags) given() bool { return f.span != nil || f.threads != nil }

// resolve returns a query with only its threads and range set.
func (f *scopeFlags) resolve(p *model.Profile) (query analysis.Query, err error) {
	for _, name := range f.threads {
		found := findThreads(p, name)
		if len(found) == 0 {
			return query, usageErrorf("there is no thread %q; 'tokay info' lists them", name)
		}
		query.Threads = append(query.Threads, found...)
	}
	slices.Sort(query.Threads)
	query.Threads = slices.Compact(query.Threads)
	if f.span != nil && p.Meta.NoTimes {
		return query, usageErrorf("there is no range to choose, because %s", report.NoTimes)
	}
	if f.span != nil {
		query.Range = analysis.Range{Start: p.Meta.Start + f.span.Start, End: p.Meta.Start + f.span.End}
	}
	return query, nil
}

// queryFlags are the window's filters and transforms.
type queryFlags struct {
	scopeFlags
	query                  analysis.Query
	implementation, source *choice
	cpu                    *choice
	library, during, tab   string
}

// transformFlags name the transforms. Those that act on a node take its path.
var transformFlags = []struct {
	name  string
	kind  analysis.TransformKind
	usage string
}{
	{"focus", analysis.FocusFunction, "make `FUNCTION` the root, and keep only what it calls"},
	{"focus-node", analysis.FocusSubtree,
		"make the node at `PATH` the root; a path is names from the root, joined by ';'"},
	{"focus-inverted-node", analysis.FocusInvertedSubtree, "keep the samples of the inverted tree's node at `PATH`"},
	{"focus-self", analysis.FocusSelf, "keep only the self time of `FUNCTION`, and make it the root"},
	{"focus-category", analysis.FocusCategory, "keep only the frames of `CATEGORY`"},
	{"merge", analysis.MergeFunction, "give the time and callees of `FUNCTION` to its callers"},
	{"merge-node", analysis.MergeNode, "the same for the one node at `PATH`"},
	{"collapse", analysis.CollapseFunction, "count all that `FUNCTION` calls as its own time"},
	{"collapse-library", analysis.CollapseLibrary, "show each run of frames in the library or script `NAME` as one"},
	{"collapse-recursion", analysis.CollapseRecursion, "cut from the outermost call of `FUNCTION` to its innermost"},
	{"collapse-direct-recursion", analysis.CollapseDirectRecursion,
		"the same, only where `FUNCTION` calls itself directly"},
	{"drop", analysis.DropFunction, "leave out the samples that hold `FUNCTION`"},
	{"keep", analysis.KeepMatching, "keep the stacks with `TEXT`, as --search does, but before the later transforms"},
}

func (f *queryFlags) register(cmd *cobra.Command) {
	addSection(cmd, "Filters", func(flags *pflag.FlagSet) {
		f.scopeFlags.register(flags, "")
		flags.StringVar(&f.tab, "tab", "",
			"only the browser's tab `T`: an ID from 'tokay info', or a page's host or a part of its URL")
		flags.StringVar(&f.query.Search, "search", "",
			"only stacks with `TEXT` or /EXPRESSION/ in a function, file or library; commas separate terms")
		flags.StringVar(&f.during, "during", "", "only samples inside the markers that match `TEXT`")
		f.implementation = addChoice(flags, "implementation", "which frames to show", "all", "js", "native")
		flags.BoolVar(&f.query.OwnCode, "own-code", false,
			"give the time of packages, the browser and the system to your code that called them")
		flags.StringVar(&f.library, "library", "", "only the frames in the library `NAME`")
		flags.BoolVar(&f.query.NoInlines, "no-inlines", false, "leave out inlined frames")
		flags.BoolVar(&f.query.NoIdle, "no-idle", false, "leave out idle samples")
		f.cpu = addChoice(flags, "cpu", "only the time spent running (on) or waiting (off)", "all", "on", "off")
		flags.BoolVar(&f.query.FoldUnnamed, "fold-unnamed", false,
			"show each run of unnamed frames in one library as one")
		f.source = addChoice(flags, "allocations", "weigh bytes instead of time",
			"off", "js", "native", "freed", "retained", "freed-origins")
	})
	addSection(cmd, "Transforms, applied in the order given", func(flags *pflag.FlagSet) {
		for _, transform := range transformFlags {
			flags.Func(transform.name, transform.usage, func(name string) error {
				names := []string{name}
				if strings.HasSuffix(transform.name, "-node") {
					names = strings.Split(name, ";")
				}
				named := analysis.NamedTransform(transform.kind, names[0], names[1:]...)
				f.query.Transforms = append(f.query.Transforms, named)
				return nil
			})
		}
	})
}

// sharedQuery returns the part of the query that is the same for any profile. Its range counts from the start.
func (f *queryFlags) sharedQuery() analysis.Query {
	query := f.query
	if f.span != nil {
		query.Range = *f.span
	}
	// The words are in the order of the constants.
	query.Implementation = analysis.Implementation(f.implementation.index)
	query.CPU = analysis.CPUState(f.cpu.index)
	query.Source = analysis.Source(f.source.index)
	return query
}

// resolve turns the flags into a query of one profile.
func (f *queryFlags) resolve(ctx context.Context, p *model.Profile, markers *marker.Index) (analysis.Query, error) {
	scope, err := f.scopeFlags.resolve(p)
	if err != nil {
		return scope, err
	}
	query := f.sharedQuery()
	query.Threads = scope.Threads
	query.Range = scope.Range
	recorded := report.Sources(p)
	needsAddresses := query.Source == analysis.RetainedAllocations || query.Source == analysis.FreedAllocations
	if needsAddresses && !slices.Contains(recorded, query.Source) {
		return query, usageErrorf("--allocations %s needs native allocations with their addresses, "+
			"and this profile has none", f.source)
	}
	if f.tab != "" {
		query.Tab, err = findTab(p, f.tab)
		if err != nil {
			return query, err
		}
		if query.Threads == nil {
			query.Threads = markers.TabThreads(query.Tab)
		}
	}
	if f.library != "" {
		libs := app.FindLibs(p, f.library)
		if len(libs) != 1 {
			return query, usageErrorf("%s the name or ID %q; 'tokay libs --json' lists the IDs",
				counted(len(libs), "library has", "libraries have"), f.library)
		}
		query.Library = &libs[0]
	}
	if f.during != "" {
		matching, err := findMarkers(ctx, markers, query, f.during)
		if err != nil {
			return query, err
		}
		query.During = marker.Covered(matching)
	}
	return query, nil
}

// narrows reports whether any flag but --thread can leave out samples or change their weights.
func (f *queryFlags) narrows() bool { return f.span != nil || f.reshapes() }

// reshapes reports whether any flag but --thread and --range is given.
func (f *queryFlags) reshapes() bool {
	q := &f.query
	return q.Search != "" || f.during != "" || f.library != "" || q.NoInlines || q.NoIdle || q.FoldUnnamed ||
		q.OwnCode || f.tab != "" || f.cpu.index != 0 ||
		f.implementation.index != 0 || f.source.index != 0 || len(q.Transforms) > 0
}
