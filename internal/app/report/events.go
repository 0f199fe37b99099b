package report

import (
	"cmp"
	"slices"
	"strings"

	"tokay/model"
	"tokay/model/analysis"
)

// NoTimes is the reason for everything that a profile with model.Meta.NoTimes lacks. It follows "because".
const NoTimes = "the file does not say when its samples were taken"

// EventUnit says in a word what an event's samples weigh.
func EventUnit(event model.Event) string {
	if event.Unit.IsTime() {
		return "time"
	}
	return event.Unit.String()
}

// EventLabel names an event with what it weighs, unless its name says that already.
func EventLabel(event model.Event) string {
	unit := EventUnit(event)
	if strings.Contains(event.Name, unit) {
		return event.Name
	}
	return event.Name + " (" + unit + ")"
}

// OtherEvents lists the events of a file that its profile does not show.
func OtherEvents(p *model.Profile) string {
	var labels []string
	for _, event := range p.Meta.Events {
		if event.Name != p.Meta.Event {
			labels = append(labels, EventLabel(event))
		}
	}
	return strings.Join(labels, ", ")
}

// ShownEvent returns the label of the event that a profile shows, or "" if its format has no events.
func ShownEvent(p *model.Profile) string {
	shown := slices.IndexFunc(p.Meta.Events, func(event model.Event) bool { return event.Name == p.Meta.Event })
	if shown < 0 {
		return ""
	}
	return EventLabel(p.Meta.Events[shown])
}

// At spells when something began, as in "at 1.250 s". It returns "" for a profile without times.
func At(p *model.Profile, time float64) string {
	if p.Meta.NoTimes {
		return ""
	}
	return "at " + Moment(p, time)
}

// HeaviestThreads returns the indexes of all threads, the heaviest first.
func HeaviestThreads(summaries []analysis.ThreadSummary) []int {
	order := make([]int, len(summaries))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(summaries[b].Weight, summaries[a].Weight) })
	return order
}
