package series

import (
	"fmt"
	"math"
	"slices"

	"tokay/app"
	"tokay/internal/model/match"
	"tokay/internal/model/runs"
	"tokay/model/analysis"
)

var sideNames = [2]string{"before", "after"}

// naming says where one side's functions have their names from. The sides can be paired only where they agree.
type naming struct {
	// libraries says of each sampled library whether it has symbols.
	libraries map[string]bool
	// scripts says of each script, by its match.ScriptName, whether it has a source map.
	scripts map[string]bool
	// minified holds the scripts that are minified and have no map.
	minified map[string]bool
}

func newNaming(set *app.RunSet) naming {
	n := naming{libraries: map[string]bool{}, scripts: map[string]bool{}, minified: map[string]bool{}}
	for _, library := range set.Libraries {
		name := library.Lib.Name
		n.libraries[name] = n.libraries[name] || !library.Result.Status.NeedsAttention()
	}
	return n
}

// addScripts notes those of one run.
func (n naming) addScripts(scripts []app.Script) {
	for _, script := range scripts {
		name := match.ScriptName(script.Recorded.File)
		hasMap := script.Names != nil
		n.scripts[name] = n.scripts[name] || hasMap
		n.minified[name] = n.minified[name] || script.Minified && !hasMap
	}
}

// pairing tells which functions cannot be paired for want of names.
type pairing [2]naming

// isOneSided reports whether both sides have a library or a script, and only one has names for it.
func isOneSided(before, after map[string]bool, name string) bool {
	isNamedBefore, isBefore := before[name]
	isNamedAfter, isAfter := after[name]
	return isBefore && isAfter && isNamedBefore != isNamedAfter
}

// isInDoubt is the runs.DoubtFunc of a comparison.
func (p pairing) isInDoubt(function *analysis.Function, hasPartner bool) bool {
	before := p[runs.Before]
	after := p[runs.After]
	if function.Script == "" {
		return isOneSided(before.libraries, after.libraries, function.Library)
	}
	script := match.ScriptName(function.Script)
	mayBeRenamed := !hasPartner && p.isMinifiedOnBothSides(script)
	return mayBeRenamed || isOneSided(before.scripts, after.scripts, script)
}

func (p pairing) isMinifiedOnBothSides(script string) bool {
	return p[runs.Before].minified[script] && p[runs.After].minified[script]
}

// warnings names, in order, the libraries and scripts whose rows in a comparison are not to be trusted.
func (p pairing) warnings(c *runs.Comparison) []string {
	var warnings []string
	for side, own := range p {
		other := p[1-side]
		for library, isNamed := range own.libraries {
			if isNamed && isOneSided(own.libraries, other.libraries, library) {
				warnings = append(warnings, fmt.Sprintf(
					"%s has names only in the %q runs, so its functions cannot be matched", library, sideNames[side]))
			}
		}
	}
	for i := range c.Rows {
		warning := p.warnOfScript(&c.Rows[i])
		if warning != "" {
			warnings = append(warnings, warning)
		}
	}
	slices.Sort(warnings)
	return slices.Compact(warnings)
}

// warnOfScript returns "" if a row's script is named alike on both sides, or if the row is of no account.
func (p pairing) warnOfScript(row *runs.Row) string {
	// Most pages load some minified script of a third party, whose rare functions only one side has sampled.
	const leastShare = 0.01
	if row.Function.Script == "" {
		return ""
	}
	script := match.ScriptName(row.Function.Script)
	if isOneSided(p[runs.Before].scripts, p[runs.After].scripts, script) {
		mapped := runs.After
		if p[runs.Before].scripts[script] {
			mapped = runs.Before
		}
		return fmt.Sprintf("%s has a source map only in the %q runs, so its functions cannot be matched",
			script, sideNames[mapped])
	}
	isLargeAndAlone := !row.HasPartner() && math.Abs(row.Share.Delta()) >= leastShare
	if p.isMinifiedOnBothSides(script) && (row.Self.Significant() || isLargeAndAlone) {
		return script + " is minified and has no source map, so a function that a build has renamed cannot be matched"
	}
	return ""
}
