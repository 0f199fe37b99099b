package marker

// DurationText returns a marker's duration for people to read. spell writes a number of milliseconds.
// An instant has no duration, and that of an incomplete marker is only a lower bound.
func (m Marker) DurationText(spell func(ms float64) string) string {
	switch {
	case m.Instant && m.Incomplete:
		return "unknown"
	case m.Instant:
		return ""
	}
	return boundText(spell(m.Duration()), m.Incomplete)
}

// TotalText returns a group's total duration in the manner of Marker.DurationText.
func (g Group) TotalText(spell func(ms float64) string) string {
	return boundText(spell(g.Total), g.Incomplete > 0)
}

// LongestText returns a group's longest duration in the manner of Marker.DurationText.
func (g Group) LongestText(spell func(ms float64) string) string {
	return boundText(spell(g.Longest), g.Incomplete > 0)
}

func boundText(duration string, isLowerBound bool) string {
	if isLowerBound {
		return "at least " + duration
	}
	return duration
}
