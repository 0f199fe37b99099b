package viewstate

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// The timeline keeps the user's layout in options, as lists of its tracks' keys. A key holds no white space.
const (
	trackOrderOption = "timeline.order"
	// trackChoicesOption puts "+" before each track that the user has shown, and "-" before each hidden one.
	trackChoicesOption = "timeline.tracks"
)

// TrackLayout is how the user has arranged the timeline. Two are equal if the timeline looks the same.
type TrackLayout struct{ order, choices, tabChoices string }

// TrackLayout returns the layout for the state's tab of the browser.
func (s State) TrackLayout() TrackLayout {
	layout := TrackLayout{order: s.Option(trackOrderOption), choices: s.Option(trackChoicesOption)}
	if s.Filters.Tab != 0 {
		layout.tabChoices = s.Option(s.choicesOption())
	}
	return layout
}

// Order returns the keys of the tracks from top to bottom, or none if the user has moved no track.
func (l TrackLayout) Order() []string { return strings.Fields(l.order) }

// Choices says, for each track that the user has shown or hidden with all tabs in view, whether it is shown.
func (l TrackLayout) Choices() map[string]bool { return parseChoices(l.choices) }

// TabChoices is Choices for what the user did with the present tab alone in view.
func (l TrackLayout) TabChoices() map[string]bool { return parseChoices(l.tabChoices) }

// SetTrackOrder stores the keys of all tracks, from top to bottom.
func (s *State) SetTrackOrder(keys []string) { s.SetOption(trackOrderOption, strings.Join(keys, " ")) }

// ChooseTracks shows or hides some tracks. A choice that is made within one tab holds for that tab alone.
func (s *State) ChooseTracks(shown map[string]bool) {
	choices := parseChoices(s.Option(s.choicesOption()))
	maps.Copy(choices, shown)
	var words []string
	for _, key := range slices.Sorted(maps.Keys(choices)) {
		sign := "-"
		if choices[key] {
			sign = "+"
		}
		words = append(words, sign+key)
	}
	s.SetOption(s.choicesOption(), strings.Join(words, " "))
}

func (s State) choicesOption() string {
	if s.Filters.Tab == 0 {
		return trackChoicesOption
	}
	return trackChoicesOption + "." + strconv.FormatUint(s.Filters.Tab, 10)
}

func parseChoices(option string) map[string]bool {
	choices := map[string]bool{}
	for _, word := range strings.Fields(option) {
		choices[word[1:]] = word[0] == '+'
	}
	return choices
}
