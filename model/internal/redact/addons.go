package redact

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"tokay/model"
)

var (
	// bracedID is the other form of an add-on's ID, besides that of an e-mail address.
	bracedID = regexp.MustCompile(`\{[0-9A-Fa-f]{8}(-[0-9A-Fa-f]{4}){3}-[0-9A-Fa-f]{12}\}`)
	// These find the add-on in the text of a marker whose name starts with "Extension".
	callingAddOn  = regexp.MustCompile(`(?s)^.*(, api_(call|event): )`)
	blockingAddOn = regexp.MustCompile(`(?s) by .*$`)
)

// addOns are the extensions that a profile lists.
type addOns struct {
	ids map[string]bool
	// marks replaces the IDs and the hosts of the add-ons' URLs, which can be inside any other word.
	marks *strings.Replacer
	// names holds the add-ons' names, longest first, by their first run of letters and digits.
	names map[string][]string
}

// maxNamesPerWord bounds the cost of a list in which thousands of names start alike.
// Past it, the first word alone is removed.
const maxNamesPerWord = 64

func addOnsOf(p *model.Profile) addOns {
	a := addOns{ids: map[string]bool{}, names: map[string][]string{}}
	var replacements []string
	for _, extension := range p.Meta.Extensions {
		a.ids[extension.ID] = true
		a.addName(extension.Name)
		a.addName(extension.ID)
		_, host, _ := strings.Cut(strings.TrimSuffix(extension.BaseURL, "/"), "://")
		for _, mark := range []string{extension.ID, url.QueryEscape(extension.ID), host} {
			if strings.ContainsAny(mark, "@%{-") && len(mark) > 3 {
				replacements = append(replacements, mark, removedAddOn)
			}
		}
	}
	a.marks = strings.NewReplacer(replacements...)
	for word, names := range a.names {
		slices.SortFunc(names, func(x, y string) int { return cmp.Compare(len(y), len(x)) })
		if len(names) > maxNamesPerWord {
			a.names[word] = append(names[:maxNamesPerWord], word)
		}
	}
	return a
}

func (a *addOns) addName(name string) {
	for name != "" && !isAlphanumeric(name[0]) {
		name = name[1:]
	}
	if name != "" {
		word := name[:alphanumericLength(name)]
		a.names[word] = append(a.names[word], name)
	}
}

func alphanumericLength(text string) int {
	length := 0
	for length < len(text) && isAlphanumeric(text[length]) {
		length++
	}
	return length
}

func isAddOnURL(url string) bool {
	url = strings.ReplaceAll(unescape(url), "+++", "://") // as a storage folder spells it
	return strings.Contains(url, "-extension:") || strings.Contains(url, ".xpi")
}

// remove returns text without the add-ons' IDs and names.
func (a *addOns) remove(text string, where textKind) string {
	if len(a.ids) > 0 {
		text = a.marks.Replace(text)
		text = a.removeNames(text, where)
	}
	if where != inCode && strings.Contains(text, "{") {
		text = bracedID.ReplaceAllLiteralString(text, removedAddOn)
	}
	return text
}

func (a *addOns) removeNames(text string, where textKind) string {
	var out strings.Builder
	copied := 0
	for at := 0; at < len(text); {
		length := alphanumericLength(text[at:])
		name := a.nameAt(text[at:], length, where)
		if name != "" {
			out.WriteString(text[copied:at])
			out.WriteString(removedAddOn)
			length = len(name)
			copied = at + length
		}
		at += max(1, length)
	}
	if copied == 0 {
		return text
	}
	return out.String() + text[copied:]
}

// nameAt returns the add-on's name with which text starts, or nothing.
func (a *addOns) nameAt(text string, wordLength int, where textKind) string {
	for _, name := range a.names[text[:wordLength]] {
		rest, found := strings.CutPrefix(text, name)
		// Firefox has add-ons called "Default" and "Light". In a program's own names, such a word is no add-on.
		isDistinct := where == inText || strings.Contains(name, " ")
		if found && isDistinct && alphanumericLength(rest) == 0 {
			return name
		}
	}
	return ""
}

// withoutAddOn returns the text of a marker such as ExtensionParent, whatever the add-on's ID looks like.
func (r *Redactor) withoutAddOn(text string) string {
	if !r.Extensions {
		return text
	}
	text = callingAddOn.ReplaceAllString(text, removedAddOn+"$1")
	return blockingAddOn.ReplaceAllLiteralString(text, " by "+removedAddOn)
}
