package report

import (
	"fmt"
	"math"
	"slices"

	"tokay/app"
	"tokay/internal/model/runs"
	"tokay/model"
	"tokay/model/analysis/diff"
)

// RunNoiseRule explains to the user what is significant in a comparison of runs.
const RunNoiseRule = "A change counts as noise unless it is larger than the runs of each side vary among " +
	"themselves, with allowance for the number of figures that are tested."

// OneRunWarning is for a verdict that rests on one profile a side.
const OneRunWarning = "one run a side shows little, because runs of one build often differ by 5% or more; " +
	"compare folders of runs, which 'tokay record --duration S --runs 8' makes"

// OneRunNotice is OneRunWarning for the window.
const OneRunNotice = "One run a side shows little, because runs of one build often differ by 5% or more. " +
	"To tell whether a change helped, use File › Compare Runs."

// RunComparison is all that the command, the window and a report show of two sets of runs. It never changes.
type RunComparison struct {
	*runs.Comparison
	// Names are the two folders or zips.
	Names [2]string
	// Sentence is the answer, which is shown first. Tone suits its verdict.
	Sentence string
	Tone     Tone
	// Advice has a sentence for each thing that would make the answer surer.
	Advice []string
	// Warnings tell of what makes the sides unlike. They are phrases, as errors are.
	Warnings []string
	// Amounts spells the figures of Rows and Tree.
	Amounts Amounts
}

// RunSources is what is known of a comparison's inputs.
type RunSources struct {
	Sets [2]*app.RunSet
	// CountsIdle is set if idle samples were not filtered out.
	CountsIdle bool
	Warnings   []string
}

var verdictStyles = map[runs.Verdict]struct {
	ofTime, ofBytes string
	tone            Tone
}{
	runs.Slower: {"Slower", "More memory", Bad},
	runs.Faster: {"Faster", "Less memory", Good},
	runs.Same:   {"The same", "The same", Neutral},
	runs.Unsure: {"Unsure", "Unsure", Doubtful},
}

// DescribeRuns puts a comparison into words.
func DescribeRuns(comparison *runs.Comparison, sources RunSources) *RunComparison {
	c := &RunComparison{
		Comparison: comparison,
		Tone:       verdictStyles[comparison.Verdict].tone,
		Amounts:    Amounts{Unit: comparison.Unit, Scale: comparison.Scale},
	}
	for side, set := range sources.Sets {
		c.Names[side] = set.Input.String()
		c.Warnings = append(c.Warnings, set.Warnings...)
	}
	c.Sentence = c.sentence()
	c.Advice = notEmpty([]string{c.adviseOnRuns(), c.adviseOnIdle(sources.CountsIdle)})
	c.Warnings = slices.Concat(c.warnOfEmptyRuns(), c.warnOfCopies(), c.warnOfThreads(), c.Warnings, sources.Warnings)
	return c
}

// VerdictTitle returns the words that Sentence starts with, before its colon.
func (c *RunComparison) VerdictTitle() string {
	switch {
	case c.Unit.IsCount() && c.Verdict == runs.Slower:
		return "More " + c.Unit.String()
	case c.Unit.IsCount() && c.Verdict == runs.Faster:
		return "Fewer " + c.Unit.String()
	case !c.Unit.IsTime():
		return verdictStyles[c.Verdict].ofBytes
	}
	return verdictStyles[c.Verdict].ofTime
}

// FewestRuns returns the number of runs on the smaller side.
func (c *RunComparison) FewestRuns() int {
	return min(len(c.Runs[runs.Before]), len(c.Runs[runs.After]))
}

// Regressed reports whether the evidence shows a slowdown, and its size is more than a percentage.
func (c *RunComparison) Regressed(percent float64) bool {
	return c.Verdict == runs.Slower && GrewAbove(c.Total.Change, percent)
}

// Spell spells a figure that is in the comparison's unit whatever the scale, such as a run's total.
func (c *RunComparison) Spell(value float64) string {
	if value == 0 {
		return "nothing"
	}
	return Weight(value, c.Unit)
}

// Bounds spells the bounds of a row's change, as in "+31 ms to +58 ms". It is empty if there are none.
func (a Amounts) Bounds(change runs.Change) string {
	if !change.HasBounds() || change.Low == change.High {
		return ""
	}
	signed := func(value float64) string {
		if value == 0 {
			return "0"
		}
		return a.Signed(diff.Change{After: value})
	}
	return signed(change.Low) + " to " + signed(change.High)
}

func (c *RunComparison) sentence() string {
	return c.VerdictTitle() + ": " + c.describeTotal() + c.describeCause() + "."
}

func (c *RunComparison) describeTotal() string {
	total := c.Total
	text := fmt.Sprintf("the typical run went from %s to %s", c.Spell(total.Before), c.Spell(total.After))
	if total.Before == 0 {
		return text
	}
	text += ", a change of " + Growth(total.Change)
	if !total.HasBounds() {
		return text + " that one run cannot tell from noise"
	}
	toPercent := 100 / math.Abs(total.Before)
	return text + fmt.Sprintf(" (between %+.1f%% and %+.1f%%)", total.Low*toPercent, total.High*toPercent)
}

func (c *RunComparison) describeCause() string {
	cause := c.Cause()
	switch {
	case cause == nil && c.Total.Significant():
		return ", and the runs do not show which function accounts for it"
	case cause == nil:
		return ""
	}
	name := ShortLabel(c.Labels, cause.Function)
	if cause.Function.Forced {
		name += " (forced)"
	}
	if !cause.Self.Significant() {
		return fmt.Sprintf(", and the clearest change is in %s, whose share went from %s to %s",
			name, Percent(cause.Share.Before), Percent(cause.Share.After))
	}
	change := c.Amounts.Describe(cause.Self.Change)
	if !c.Total.Significant() {
		return fmt.Sprintf(", but %s did change, by %s", name, change)
	}
	if c.Scale == diff.Absolute && cause.Self.Delta()/c.Total.Delta() >= 0.5 {
		return fmt.Sprintf(", and %s accounts for most of it, with %s", name, change)
	}
	return fmt.Sprintf(", and the largest clear part of it is in %s, with %s", name, change)
}

func (c *RunComparison) adviseOnRuns() string {
	const mostAdvised = 100
	switch {
	case c.FewestRuns() == 1:
		return fmt.Sprintf("One run is too few to measure noise. Record %d a side.", runs.AdvisedRuns)
	case c.RunsNeeded > mostAdvised:
		return fmt.Sprintf("The runs vary so much that even %d a side may be too few. "+
			"Use a quieter machine, or compare only the thread that matters.", mostAdvised)
	case c.RunsNeeded > 0:
		return fmt.Sprintf("%d runs a side are too few for this much noise. About %d would do.",
			c.FewestRuns(), c.RunsNeeded)
	case c.FewestRuns() < runs.FewRuns:
		return fmt.Sprintf("%d runs a side are too few to find most changed functions. %d would do.",
			c.FewestRuns(), runs.AdvisedRuns)
	}
	return ""
}

func (c *RunComparison) adviseOnIdle(countsIdle bool) string {
	hasIdleTime := slices.ContainsFunc(c.Rows, func(row runs.Row) bool {
		return c.Waits(&row) && row.Self.Before+row.Self.After > 0
	})
	if !countsIdle || !hasIdleTime {
		return ""
	}
	return "Idle time is counted, which makes runs of one length look the same. Leave it out, as --no-idle does."
}

// warnOfEmptyRuns matters because a comparison with nothing would pass a gate unnoticed.
func (c *RunComparison) warnOfEmptyRuns() []string {
	var empty []string
	for _, run := range slices.Concat(c.Runs[:]...) {
		if run.Total == 0 {
			empty = append(empty, run.Name)
		}
	}
	if len(empty) == 0 {
		return nil
	}
	return []string{"no sample matches the chosen threads, range and filters in " + SomeOf(empty)}
}

func (c *RunComparison) warnOfCopies() []string {
	var copies []string
	for _, side := range c.Runs {
		seen := map[runs.Run]bool{}
		for _, run := range side {
			nameless := runs.Run{Total: run.Total, StartTime: run.StartTime}
			if seen[nameless] && run.StartTime != 0 {
				copies = append(copies, run.Name)
			}
			seen[nameless] = true
		}
	}
	if len(copies) == 0 {
		return nil
	}
	return []string{"copies of one recording hide the noise, and these seem to be copies: " + SomeOf(copies)}
}

// KindLabel names a kind of thread with its process.
func KindLabel(kind runs.ThreadKind) string {
	thread := &model.Thread{ProcessType: kind.ProcessType, ProcessName: kind.ProcessName, Site: kind.Site}
	process := ProcessName(thread)
	if process == ProcessName(&model.Thread{}) {
		return kind.Name
	}
	return kind.Name + " in " + process
}

var sideNames = [2]string{"before", "after"}

func (c *RunComparison) warnOfThreads() []string {
	var unpaired [2][]string
	var patchy []string
	for _, thread := range c.Threads {
		for side, count := range thread.Runs {
			label := KindLabel(thread.ThreadKind)
			switch {
			case count == 0:
			case !thread.HasPartner:
				unpaired[side] = append(unpaired[side], label)
			case count < len(c.Runs[side]):
				patchy = append(patchy, fmt.Sprintf("%s (in %d of %d %s)",
					label, count, len(c.Runs[side]), sideNames[side]))
			}
		}
	}
	var warnings []string
	for side, outcome := range []string{"a gain", "a loss"} {
		if len(unpaired[side]) > 0 {
			warnings = append(warnings, fmt.Sprintf("the %q runs have no partner for %s, so that time counts as %s",
				sideNames[1-side], SomeOf(unpaired[side]), outcome))
		}
	}
	if len(patchy) > 0 {
		warnings = append(warnings, "a thread counts as nothing in the runs that lack it: "+SomeOf(patchy))
	}
	return warnings
}

// UnnamedInRuns lists the sampled libraries of a set of runs that lack symbols.
func UnnamedInRuns(set *app.RunSet) []string {
	var names []string
	for _, library := range set.Libraries {
		if library.Result.Status.NeedsAttention() {
			names = append(names, library.Lib.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
