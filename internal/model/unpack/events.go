package unpack

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tokay/model"
)

// EventError is the error for an event that a file does not have.
type EventError struct {
	Wanted string
	Events []model.Event // those that it has
}

func (e *EventError) Error() string {
	if len(e.Events) == 0 {
		return fmt.Sprintf("there is no event %q: this profile has no events to choose from", e.Wanted)
	}
	const mostListed = 40
	var names []string
	for _, event := range e.Events[:min(len(e.Events), mostListed)] {
		names = append(names, strconv.Quote(event.Name))
	}
	if len(e.Events) > mostListed {
		names = append(names, fmt.Sprintf("and %d more", len(e.Events)-mostListed))
	}
	return fmt.Sprintf("there is no event %q; the events are %s", e.Wanted, strings.Join(names, ", "))
}

// ChooseEvent returns the index of the event that the user wants, which is usual if wanted is empty.
// An event of the very name comes before one that only matches.
func ChooseEvent(events []model.Event, wanted string, usual int) (int, error) {
	if wanted == "" {
		return usual, nil
	}
	index := slices.IndexFunc(events, func(event model.Event) bool { return event.Name == wanted })
	if index < 0 {
		index = slices.IndexFunc(events, func(event model.Event) bool { return EventMatches(event.Name, wanted) })
	}
	if index < 0 {
		return 0, &EventError{Wanted: wanted, Events: events}
	}
	return index, nil
}

// EventMatches reports whether an event is the wanted one, perhaps with perf's modifiers or terms,
// as in "cycles:u" or "cpu-clock/freq=99/".
func EventMatches(name, wanted string) bool {
	rest, found := strings.CutPrefix(name, wanted)
	if !found {
		return false
	}
	modifiers, hasColon := strings.CutPrefix(rest, ":")
	return rest == "" || rest[0] == '/' || hasColon && strings.Trim(modifiers, "ukhIGHpPSDWebR") == ""
}
