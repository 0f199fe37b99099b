package app

import (
	"context"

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
	request := symbolicate.Request{Lib: &d.Profile.Libs[lib], Fix: fix, ProfileDir: d.Input.dir(), ProfileLibs: d.Profile.Libs}
	locations, err := d.session.Preview(ctx, d.symbolOptions(d.Snapshot().Folders, nil), request, addresses)
	if err != nil {
		return nil, err
	}
	rows := make([]PreviewRow, len(addresses))
	for i, address := range addresses {
		rows[i] = PreviewRow{locations[i], heat.Addresses[lib][address]}
	}
	return rows, nil
}
