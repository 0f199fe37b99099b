package marker

import (
	"regexp"
	"slices"
	"strings"
)

// A template is a label such as "{marker.name}: {marker.data.url}".
type template []templatePart

// templatePart is text and then an expression, which may be empty.
type templatePart struct {
	text, expression string
	isChoice         bool
	ifSet, ifUnset   string
}

var (
	expressionPattern = regexp.MustCompile(`\{([^}]*)\}`)
	choicePattern     = regexp.MustCompile(`^([\w.]+)\s*\?\s*'([^']*)'\s*:\s*'([^']*)'$`)
)

func parseTemplate(label string) template {
	var parts template
	done := 0
	for _, at := range expressionPattern.FindAllStringSubmatchIndex(label, -1) {
		part := templatePart{text: label[done:at[0]], expression: strings.TrimSpace(label[at[2]:at[3]])}
		if choice := choicePattern.FindStringSubmatch(part.expression); choice != nil {
			part.expression = choice[1]
			part.isChoice = true
			part.ifSet = choice[2]
			part.ifUnset = choice[3]
		}
		parts = append(parts, part)
		done = at[1]
	}
	if done < len(label) {
		parts = append(parts, templatePart{text: label[done:]})
	}
	return parts
}

// fill returns a template's text for one marker.
func (x *Index) fill(m *Marker, label template) string {
	var text strings.Builder
	for _, part := range label {
		text.WriteString(part.text)
		text.WriteString(x.evaluate(m, part))
	}
	return strings.TrimSpace(text.String())
}

func (x *Index) evaluate(m *Marker, part templatePart) string {
	key, isField := strings.CutPrefix(part.expression, "marker.data.")
	switch {
	case isField && part.isChoice:
		if slices.Contains([]string{"", "null", "false", "0", `""`}, string(x.value(m, key))) {
			return part.ifUnset
		}
		return part.ifSet
	case isField:
		return x.fieldText(m, key)
	}
	switch part.expression {
	case "marker.name":
		return m.Name
	case "marker.category":
		return x.profile.Categories[m.Category].Name
	case "marker.start":
		return formatDuration(m.Start)
	case "marker.end":
		return formatDuration(m.End)
	case "marker.duration":
		return formatDuration(m.Duration())
	}
	return ""
}
