package report

import (
	"slices"
	"strings"

	"tokay/app"
	"tokay/internal/symbolicate/scripts"
	"tokay/symbolicate"
)

// addedMaps is what some added paths hold for one script.
type addedMaps struct {
	before, after *app.Script
	candidates    []scripts.Candidate
	holdsBundle   bool
}

// mapEffects is tried from the top for each script, and the first row that applies counts.
// In a sentence, SCRIPTS stands for their names.
var mapEffects = []struct {
	applies  func(addedMaps) bool
	tone     Tone
	sentence string
}{
	{addedMaps.holdsFittingMapOfForced, Doubtful,
		"It holds a map that fits SCRIPTS, but the one that you forced stays in use until you switch."},
	{addedMaps.isForced, Bad, "It does not fit SCRIPTS, so those names are forced and may be wrong."},
	{addedMaps.gaveNames, Good, "It mapped SCRIPTS to the original sources."},
	{hasMapVerdict(symbolicate.Used, symbolicate.Spare), Neutral, "It fits SCRIPTS, but adds no names there."},
	{hasMapVerdict(symbolicate.Tied), Doubtful,
		"Several maps fit SCRIPTS equally, so choose one in the Libraries view."},
	{hasMapVerdict(symbolicate.OtherBuild, symbolicate.Contradicted), Bad,
		"It holds the map of another build of SCRIPTS than the one that ran, so that was not used."},
	{hasMapVerdict(symbolicate.Unreadable), Bad, "The map that it holds for SCRIPTS cannot be read."},
	{addedMaps.holdsOnlyBundle, Doubtful, "It holds SCRIPTS but no map, so the source view shows the code as it ran."},
}

// addMapEffects adds what the paths have done for the scripts.
func (change *SymbolChange) addMapEffects(before, after *app.Snapshot, paths []string) {
	affected := make([][]string, len(mapEffects))
	for id := range after.ScriptStates {
		added := addedMaps{before: &before.ScriptStates[id], after: &after.ScriptStates[id]}
		added.holdsBundle = liesUnder(added.after.BundlePath(), paths)
		for _, candidate := range added.after.Candidates {
			if liesUnder(candidate.Path, paths) {
				added.candidates = append(added.candidates, candidate)
			}
		}
		for row, effect := range mapEffects {
			if effect.applies(added) {
				affected[row] = append(affected[row], added.after.Recorded.Name())
				break
			}
		}
		if slices.ContainsFunc(added.candidates, scripts.Candidate.IsOtherBuild) && added.after.Names == nil {
			change.RefusedScripts = append(change.RefusedScripts, app.ScriptID(id))
		}
	}
	for row, effect := range mapEffects {
		if len(affected[row]) > 0 {
			sentence := strings.Replace(effect.sentence, "SCRIPTS", listNames(affected[row]), 1)
			change.Text = sentences(change.Text, sentence)
			change.Tone = max(change.Tone, effect.tone)
		}
	}
}

func hasMapVerdict(verdicts ...symbolicate.Verdict) func(addedMaps) bool {
	return func(m addedMaps) bool {
		return slices.ContainsFunc(m.candidates, func(c scripts.Candidate) bool {
			return slices.Contains(verdicts, c.Verdict)
		})
	}
}

func (m addedMaps) holdsFittingMapOfForced() bool {
	return m.after.Status == symbolicate.Forced && hasMapVerdict(symbolicate.NotChosen)(m)
}

func (m addedMaps) isForced() bool {
	return m.after.Status == symbolicate.Forced && hasMapVerdict(symbolicate.Used)(m)
}

func (m addedMaps) gaveNames() bool {
	return hasMapVerdict(symbolicate.Used)(m) && !scripts.SameNames(m.before.Names, m.after.Names)
}

func (m addedMaps) holdsOnlyBundle() bool {
	return m.holdsBundle && m.after.Names == nil
}
