package codeview

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"tokay/app/listing"
	"tokay/internal/app/report"
	"tokay/model"
	"tokay/model/analysis"
)

// Source is a function's source file, or the reason why it cannot be shown.
type Source struct {
	// Recorded is the path as the symbols give it. It is empty if they give none.
	Recorded string
	// Origin says where the lines came from.
	Origin string
	Lines  []listing.Line
	// Hottest is the row to show first, and HotSpots are the rows with samples, the heaviest first.
	Hottest  int
	HotSpots []int

	// Problem says why there are no lines, and what to do next.
	Problem string
	// Warning says why the lines may not be those that were compiled.
	Warning string
	// Offer has hosts if a download may bring the file, or a better one.
	Offer Offer
	// Downloading has the hosts that a request with Full effort would contact.
	Downloading []string
	// IsPartial is set if more effort may give more.
	IsPartial bool
}

const staleWarning = "This cannot be the version that ran: the samples do not fit it."

// Source finds and weighs a function's source. It fails only if it is cancelled or meets a bug.
func (r *Reader) Source(ctx context.Context, request Request) (*Source, error) {
	source := &Source{}
	var loaded *listing.Source
	var err error
	if function := request.function(); function.Kind == model.Script && function.File != "" {
		loaded, err = r.loadScript(ctx, request, source)
	} else {
		finder := &finder{reader: r, ctx: ctx, request: request, source: source}
		loaded, err = listing.LoadSourceFrom(ctx, request.View, request.Function, finder.find)
	}
	if isFatal(ctx, err) {
		return nil, err
	}
	if err != nil {
		source.Problem = cmp.Or(source.Problem, report.Sentence(err))
		return source, nil
	}

	source.Recorded = loaded.Recorded
	source.Origin = cmp.Or(source.Origin, loaded.Path)
	source.Lines = loaded.Lines
	source.Hottest = loaded.Hottest
	source.HotSpots = hotSpots(len(source.Lines), func(row int) analysis.Weights { return source.Lines[row].Weights })
	if loaded.Stale {
		source.Warning = cmp.Or(source.Warning, staleWarning)
	}
	return source, nil
}

func (r *Reader) loadScript(ctx context.Context, request Request, source *Source) (*listing.Source, error) {
	prefixes := r.document.SourcePrefixes()
	loaded, err := listing.LoadSourceIn(ctx, request.Snapshot, request.View, request.Function, prefixes)
	if notFound, ok := errors.AsType[*listing.NotFoundError](err); ok {
		source.Recorded = notFound.Recorded
		if report.ScriptOf(request.Snapshot, request.function()) != nil {
			err = fmt.Errorf("%w. Drop the build's dist folder or the project's sources here to see it", err)
		}
	}
	if err != nil {
		return nil, err
	}
	isFromMap := report.LastPart(loaded.Path) != report.LastPart(loaded.Recorded)
	if isFromMap {
		source.Origin = report.Joined(loaded.Recorded, report.LastPart(loaded.Path))
	}
	return loaded, nil
}

// RowOf returns the row that shows a place, or model.None. A long line of a script has several rows.
func (s *Source) RowOf(place model.ScriptPlace) int {
	found := model.None
	if report.LastPart(place.File) != report.LastPart(s.Recorded) {
		return found
	}
	for row := range s.Lines {
		line := &s.Lines[row]
		if line.Number == place.Line && (!line.Continues || line.Column <= place.Column) {
			found = row
		}
	}
	return found
}
