package app

import (
	"context"
	"slices"

	"tokay/model"
	"tokay/model/analysis"
	"tokay/symbolicate"
)

// PreviewRow is one of a library's hottest addresses with the name that a fix would give it.
type PreviewRow struct {
	model.Location
	analysis.Weights // over all threads
}

// Name is the FunctionName of the row's address.
func (r *PreviewRow) Name() string { return FunctionName(&r.Location) }

// FunctionName is the name of the function that encloses an address, or its placeholder.
func FunctionName(location *model.Location) string {
	if len(location.Calls) == 0 {
		return location.Placeholder()
	}
	return location.Calls[0].Name
}

// Preview names up to count of a library's hottest addresses as a fix would, without
// making it. For a candidate, pass its Fix with the library's present Bias.
func (d *Document) Preview(ctx context.Context, lib model.LibID, fix symbolicate.Fix, count int) ([]PreviewRow, error) {
	heat := d.heat()
	addresses := heat.Hottest(lib, count)
	locations, err := d.locate(ctx, lib, fix, addresses)
	if err != nil {
		return nil, err
	}
	rows := make([]PreviewRow, len(addresses))
	for i, address := range addresses {
		rows[i] = PreviewRow{locations[i], heat.Addresses[lib][address]}
	}
	return rows, nil
}

// locate names some addresses as a fix would. The file in use is not read again, since it may be gone.
func (d *Document) locate(
	ctx context.Context, lib model.LibID, fix symbolicate.Fix, addresses []int32,
) ([]model.Location, error) {
	snapshot := d.Snapshot()
	if !snapshot.Libraries[lib].isNamedAsBy(fix) {
		request := symbolicate.Request{
			Lib: &d.Profile.Libs[lib], Fix: fix, ProfileDir: d.Input.dir(), ProfileLibs: d.Profile.Libs,
		}
		return d.source.session.Preview(ctx, d.symbolOptions(snapshot.Folders, nil), request, addresses)
	}
	locations := make([]model.Location, len(addresses))
	for i, address := range addresses {
		locations[i] = snapshot.Libraries[lib].Names.Locations[address]
	}
	return locations, nil
}

// isNamedAsBy reports whether a fix selects the one file that gives the library's names, with their present bias.
func (l *Library) isNamedAsBy(fix symbolicate.Fix) bool {
	var used []symbolicate.Fix
	for _, candidate := range l.Candidates {
		if candidate.InUse() {
			selecting := candidate.Fix()
			selecting.Bias = l.Fix.Bias
			selecting.BiasSet = l.Fix.BiasSet
			used = append(used, selecting)
		}
	}
	return l.State == Settled && l.Names != nil && slices.Equal(used, []symbolicate.Fix{fix})
}
