package report

import (
	"fmt"
	"slices"

	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/analysis/diff"
)

// Pairing says which threads of a later profile stand for some threads of an earlier one.
type Pairing struct {
	// Before lists the chosen threads that have a partner, and After lists their partners.
	Before, After []int
	// Unpaired lists the chosen threads that have none.
	Unpaired []int
	// Warning names those. It is empty if every chosen thread has a partner.
	Warning string
}

// PairThreads finds partners by name and process type. No chosen threads means all, as in a query.
func PairThreads(before, after *analysis.Analyzer, chosen []int) Pairing {
	var pairing Pairing
	var unpairedNames []string
	for _, pair := range diff.PairThreads(before, after) {
		isChosen := len(chosen) == 0 || slices.Contains(chosen, pair.Before)
		switch {
		case pair.Before == model.None || !isChosen:
		case pair.After == model.None:
			pairing.Unpaired = append(pairing.Unpaired, pair.Before)
			unpairedNames = append(unpairedNames, NumberedThread(before.Profile(), pair.Before))
		default:
			pairing.Before = append(pairing.Before, pair.Before)
			pairing.After = append(pairing.After, pair.After)
		}
	}
	if len(unpairedNames) > 0 {
		pairing.Warning = fmt.Sprintf("the \"after\" profile has no partner for %s, so that time counts as a gain",
			SomeOf(unpairedNames))
	}
	return pairing
}

// NumberedThread names a thread with the index that the commands take, as in "thread 1 (Compositor)".
func NumberedThread(p *model.Profile, index int) string {
	return fmt.Sprintf("thread %d (%s)", index, p.Threads[index].Name)
}

// EventWarnings tells of two sides that show different events, as when only one recorded its waiting.
func EventWarnings(before, after *model.Profile) []string {
	first, second := before.Meta.Event, after.Meta.Event
	if first == "" || second == "" || first == second {
		return nil
	}
	return []string{fmt.Sprintf("“Before” measures %s and “After” %s, so a change may come from that alone. "+
		"Choose the same event for both.", first, second)}
}

// SideWarnings tells of the threads that make two sides of a comparison unlike: those of the first that have
// no partner in another profile, and those that a side leaves out because their unit is not the others'.
// It also tells of a side without samples, beside which every function looks new or gone.
func SideWarnings(views [2]*analysis.View, queries [2]analysis.Query) []string {
	var warnings []string
	before, after := views[0].Analyzer(), views[1].Analyzer()
	pairing := PairThreads(before, after, queries[0].Threads)
	if pairing.Warning != "" && len(queries[0].Threads) != len(queries[1].Threads) {
		warnings = append(warnings, pairing.Warning)
	}
	warnings = append(warnings, EventWarnings(before.Profile(), after.Profile())...)
	sideNames := [2]string{"Before", "After"}
	for side, view := range views {
		if view.Empty() {
			warnings = append(warnings, "“"+sideNames[side]+"” has no samples in its threads and range that pass the filters.")
		}
		omitted := view.Analyzer().OmittedThreads(queries[side])
		if len(omitted) > 0 {
			threads := ThreadsLabel(view.Analyzer().Profile(), omitted)
			warnings = append(warnings, "the unit of weight differs, so this leaves out "+threads)
		}
	}
	return warnings
}
