package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"tokay/internal/app/report"
	"tokay/internal/searchterm"
	"tokay/model/analysis"
)

// checkExpressions refuses a search with a bad regular expression, unless that term occurs in the
// profile as plain text, as a path such as /c++/ may.
func (o *opened) checkExpressions(ctx context.Context, searches ...string) error {
	for _, search := range searches {
		bad := searchterm.Check(search)
		if bad == nil {
			continue
		}
		occurs, err := o.holdsText(ctx, bad.Term)
		if err != nil {
			return err
		}
		if !occurs {
			return usageErrorf("%v", bad)
		}
	}
	return nil
}

// warnOfExpressions stands in for checkExpressions where there are many profiles, of which any may hold the text.
func (f *queryFlags) warnOfExpressions(cmd *cobra.Command) {
	for _, search := range []string{f.query.Search, f.during} {
		bad := searchterm.Check(search)
		if bad != nil {
			warnf(cmd, "%v; it is looked for as plain text", bad)
		}
	}
}

// holdsText reports whether any function, marker or request holds a term of a search.
func (o *opened) holdsText(ctx context.Context, term string) (bool, error) {
	functions := o.Analyzer.Functions()
	matches := analysis.Matcher(term)
	for id := range analysis.FuncID(functions.Len()) {
		if matches(functions.At(id)) {
			return true, nil
		}
	}
	// A term that leaves rows out must be asked the other way round.
	term = strings.TrimPrefix(term, "-")
	index := o.document.Markers
	markers, err := findMarkers(ctx, index, analysis.Query{}, term)
	return len(markers) > 0 || len(report.Requests(index, analysis.Query{}, term)) > 0, err
}
