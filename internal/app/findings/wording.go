package findings

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"tokay/internal/app/report"
	"tokay/model"
	"tokay/model/analysis"
)

// finding puts a cause into words.
func (c *cause) finding() Finding {
	evidence := c.rule.evidence(c)
	f := Finding{
		Rule:            c.rule.name,
		Note:            c.note(),
		Advice:          c.advice(),
		Ms:              math.Round(c.ms*1000) / 1000,
		Count:           c.count,
		AboutRecording:  c.rule.loses == recordingTime,
		Thread:          c.thread.id,
		Threads:         append([]int{c.thread.id}, c.otherThreads...),
		Spans:           c.spans,
		Range:           hull(c.spans),
		Place:           model.ScriptPlace{File: evidence.url},
		Show:            evidence.state,
		evidenceCommand: evidence.command,
		titlePattern:    c.rule.title(c),
		variant:         c.variant,
	}
	if c.rule.namesFile {
		f.NamedFile = report.LastPart(c.detail)
	}
	for _, e := range c.effects {
		f.AlsoRules = append(f.AlsoRules, e.rule.name)
	}
	functionName := ""
	if c.culprit.known() {
		f.Function = c.culpritFunction()
		f.Place = c.thread.placeOf(c.culprit, c.sampledCulprit())
		functionName = f.Function.DisplayName()
	}
	f.Title = f.TitleWith(functionName, f.NamedFile)
	return f
}

// culpritFunction is nil if the cause blames no function.
func (c *cause) culpritFunction() *analysis.Function {
	if !c.culprit.known() {
		return nil
	}
	return c.thread.stacks.functions.At(c.culprit.function)
}

// advice asks for symbols before anything else if the culprit is a bare address, which nobody can change.
func (c *cause) advice() string {
	function := c.culpritFunction()
	if function == nil || !function.Unnamed() || function.Library == "" {
		return c.rule.advice
	}
	return "Add the symbols of " + function.Library + " to see which function this is. " + c.rule.advice
}

// tellCulpritsApart gives a variant to each cause whose culprit has the short name of another's.
func tellCulpritsApart(causes []*cause) {
	culprits := map[*analysis.Function]bool{}
	for _, c := range causes {
		culprits[c.culpritFunction()] = true
	}
	delete(culprits, nil)
	labels := analysis.NewLabels(slices.Collect(maps.Keys(culprits))).WithVariants()
	for _, c := range causes {
		function := c.culpritFunction()
		if function != nil && labels.Variant(function) != "" {
			c.variant = " · " + labels.Variant(function)
		}
	}
}

func (c *cause) note() string {
	var effects []string
	for _, e := range c.effects {
		effects = append(effects, e.rule.effect(e.count, e.ms))
	}
	var sentences []string
	// This comes first, because "that time" is the title's and not that of the effects.
	if c.rule.needsCPU {
		running := c.thread.runningMs(c.spans...)
		if running < c.ms/2 {
			sentences = append(sentences, "The thread ran for only "+duration(running)+
				" of that time, and otherwise waited, perhaps for a free CPU.")
		}
	}
	if len(effects) > 0 {
		sentences = append(sentences, "It also caused "+strings.Join(effects, " and ")+".")
	}
	return strings.Join(sentences, " ")
}

// countedAs returns a rule's effect in the form "2 long tasks (130 ms)".
func countedAs(one, many string) func(count int, ms float64) string {
	return func(count int, ms float64) string {
		return fmt.Sprintf("%s (%s)", report.Counted(count, one, many), duration(ms))
	}
}

// duration spells a time without the decimals that would claim more than sampling can tell.
func duration(ms float64) string { return report.Duration(math.Round(ms)) }

// cost spells the cause's time, and says if several threads add up to it.
func (c *cause) cost() string {
	if len(c.otherThreads) == 0 {
		return duration(c.ms)
	}
	return fmt.Sprintf("%s on %d threads together", duration(c.ms), 1+len(c.otherThreads))
}

// who stands for the culprit in a title, or returns other words if there is none.
func (c *cause) who(otherwise string) string {
	function := c.culpritFunction()
	if function == nil {
		return otherwise
	}
	if function.Unnamed() {
		return functionSlot + " in " + function.Library
	}
	return functionSlot
}

// where says how much of the time the culprit took, as in ", 93% of it in sortRows". Without a culprit
// it names the kind of work that took more than half. It is empty if there is none either.
func (c *cause) where() string {
	if c.culprit.known() {
		return fmt.Sprintf(", %s of it in %s", report.RoughPercent(min(1, c.culprit.ms/c.ms)), c.who(""))
	}
	byKind := map[string]float64{}
	for s := range c.thread.samples(c.spans...) {
		byKind[c.thread.kindOfWork(s)] += s.ms
	}
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		if kind != "" && byKind[kind] > c.ms/2 {
			return ", mostly in " + kind
		}
	}
	return ""
}

// categoryWords has words for those of Firefox's categories that say something.
var categoryWords = map[string]string{
	"Layout":     "style and layout",
	"Graphics":   "painting",
	"GC / CC":    "garbage collection",
	"JavaScript": "scripts",
}

func (t *thread) kindOfWork(s *sample) string {
	kind := categoryWords[t.profile.Categories[s.category].Name]
	switch {
	case s.traits.has(extensionScript) && !s.traits.has(pageScript):
		return "an add-on's script"
	case kind == "scripts" && s.traits.has(pageScript) && s.rank < ownCode:
		return "the scripts of packages"
	}
	return kind
}

// times spells how often something happened.
func times(count int) string {
	if count == 1 {
		return "once"
	}
	return report.Count(count) + " times"
}

// Location spells the finding's Place, as in "src/shelf.ts:12". It adds the column where the line
// alone would not lead there, and marks names that the user has forced. It is empty if there is no Place.
func (f *Finding) Location() string {
	location := report.WithLine(f.Place.File, f.Place.Line)
	if f.Place.Column > longestWrittenLine {
		location += ":" + strconv.Itoa(int(f.Place.Column))
	}
	if f.Function != nil && f.Function.Forced {
		location = strings.TrimSpace(location + model.ForcedSuffix)
	}
	return location
}

// longestWrittenLine is the column beyond which a script is taken to be minified.
const longestWrittenLine = 500

// These stand for names in a sentence until it is shown. Searching the finished sentence for a name such as
// "main" or "0" would find other words too.
const (
	functionSlot = "{function}"
	fileSlot     = "{file}"
)

func fillSlots(pattern, function, file string) string {
	return strings.NewReplacer(functionSlot, function, fileSlot, file).Replace(pattern)
}

// TitleWith returns the title with other words for the function's short name and for NamedFile.
func (f *Finding) TitleWith(function, file string) string {
	return fillSlots(f.titlePattern, function+f.variant, file)
}

// TitleInFull returns the title with the function's full name in place of its short one.
func (f *Finding) TitleInFull() string {
	if f.Function == nil {
		return f.Title
	}
	return fillSlots(f.titlePattern, f.Function.Name, f.NamedFile)
}
