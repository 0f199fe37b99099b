package report

import (
	"net/url"
	"slices"

	"tokay/model"
	"tokay/model/analysis"
)

// IsFromDailyBrowser reports whether a profile was recorded in a build of Firefox that people browse with, and so
// probably holds private data. Developers' own builds and Nightly are taken to hold only their tests.
func IsFromDailyBrowser(p *model.Profile) bool {
	return slices.Contains([]string{"release", "beta", "esr"}, p.Meta.Channel)
}

// SearchfoxURL returns the search for a function in Firefox's source. It is nil if the function has
// no name, or if the profile is of another program.
func SearchfoxURL(p *model.Profile, fn *analysis.Function) *url.URL {
	isElsewhere := p.Meta.IsImported() || string(p.Meta.Rest["sourceCodeIsNotOnSearchfox"]) == "true"
	if isElsewhere || fn.Unnamed() || fn.IsOtherCode() {
		return nil
	}
	query := url.Values{"q": {fn.DisplayName()}}
	return &url.URL{Scheme: "https", Host: "searchfox.org", Path: "/mozilla-central/search", RawQuery: query.Encode()}
}
