package cli

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"tokay/internal/app/report"
	"tokay/model"
	"tokay/model/analysis"
)

// tabMatchers are the meanings that a name for --tab can have. The first that fits any tab is taken.
var tabMatchers = []func(tab analysis.Tab, name string) bool{
	func(tab analysis.Tab, name string) bool { return strconv.FormatUint(tab.ID, 10) == name },
	func(tab analysis.Tab, name string) bool { return slices.Contains(tab.URLs, name) },
	showedHost,
	func(tab analysis.Tab, name string) bool {
		return slices.ContainsFunc(tab.URLs, func(address string) bool { return strings.Contains(address, name) })
	},
}

func showedHost(tab analysis.Tab, name string) bool {
	return slices.ContainsFunc(tab.URLs, func(address string) bool {
		parsed, err := url.Parse(address)
		return err == nil && (strings.EqualFold(parsed.Host, name) || strings.EqualFold(parsed.Hostname(), name))
	})
}

// findTab returns the ID of the one tab that a name stands for.
func findTab(p *model.Profile, name string) (uint64, error) {
	tabs := analysis.Tabs(p)
	if len(tabs) == 0 {
		return 0, usageErrorf("--tab cannot apply, because the profile lists no tabs")
	}
	for _, matches := range tabMatchers {
		found := slices.DeleteFunc(slices.Clone(tabs), func(tab analysis.Tab) bool { return !matches(tab, name) })
		if len(found) == 1 {
			return found[0].ID, nil
		}
		if len(found) > 1 {
			return 0, usageErrorf("%d tabs match %q; give the ID of one: %s", len(found), name, listTabs(p, found))
		}
	}
	return 0, usageErrorf("there is no tab %q; 'tokay info' lists them", name)
}

func listTabs(p *model.Profile, tabs []analysis.Tab) string {
	var names []string
	for _, tab := range tabs {
		names = append(names, fmt.Sprintf("%d (%s)", tab.ID, report.TabLabel(p, tab)))
	}
	return report.SomeOf(names)
}
