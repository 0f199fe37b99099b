package export

import (
	"bufio"
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/google/pprof/profile"

	"tokay/model"
	"tokay/model/analysis"
)

const nanosecondsPerMs = float64(time.Millisecond)

// writePprof writes a location for each function, so that pprof sees the tree that we show.
func (j *job) writePprof(ctx context.Context, w *bufio.Writer, view *analysis.View) error {
	columns := pprofColumns(view.Unit())
	keepsEventName := j.profile.Meta.Event != "" && j.Filters.Source == analysis.Timing && !view.Unit().IsCount()
	if keepsEventName {
		columns[len(columns)-1].name = j.redact.Name(j.profile.Meta.Event)
	}
	if view.Unit().IsCount() {
		columns[0].name = j.redact.Name(columns[0].name)
	}
	out := &profile.Profile{}
	for _, column := range columns {
		out.SampleType = append(out.SampleType, &profile.ValueType{Type: column.name, Unit: column.unit})
	}
	j.setPprofTimes(out)
	if view.Timed() && len(j.Threads) > 0 && !j.profile.Meta.NoTimes {
		// The real interval may not be the stated one.
		out.Period = int64(view.Analyzer().SampleTimes(j.Threads[0]).Tick * nanosecondsPerMs)
	}
	mappingOf := once(func(id model.LibID) *profile.Mapping {
		// HasFunctions keeps pprof from looking for binaries and naming frames anew.
		mapping := &profile.Mapping{ID: uint64(len(out.Mapping) + 1), HasFunctions: true}
		if id != model.None {
			lib := j.redact.Lib(j.profile.Libs[id])
			mapping.File = cmp.Or(lib.Path, lib.Name)
			mapping.BuildID = lib.CodeID
			for _, note := range j.fixNotes(id) {
				out.Comments = append(out.Comments, Printable(lib.Name+": "+note))
			}
		}
		out.Mapping = append(out.Mapping, mapping)
		return mapping
	})
	locationOf := once(func(id analysis.FuncID) *profile.Location {
		fn := view.Functions().At(id)
		number := uint64(len(out.Location) + 1)
		function := &profile.Function{
			ID:        number,
			Name:      j.funcName(fn),
			Filename:  j.redact.File(fn.File),
			StartLine: int64(fn.Line),
		}
		// pprof takes a name that equals its system name for mangled, and cuts it down.
		if fn.RawName != fn.Name && j.redact.Func(fn.Kind, fn.Name) == fn.Name {
			function.SystemName = j.redact.FuncName(fn.RawName)
		}
		start := profile.Line{Function: function, Line: int64(fn.Line), Column: int64(fn.Column)}
		location := &profile.Location{ID: number, Mapping: mappingOf(fn.Lib), Line: []profile.Line{start}}
		out.Function = append(out.Function, function)
		out.Location = append(out.Location, location)
		return location
	})
	var stack []analysis.FuncID
	err := view.Walk(ctx, false, func(node analysis.Node) error {
		stack = append(stack[:node.Depth], node.Func)
		if node.Self == 0 && node.SelfMs == 0 {
			return nil
		}
		sample := &profile.Sample{Location: make([]*profile.Location, 0, len(stack))}
		for _, column := range columns {
			sample.Value = append(sample.Value, int64(math.Round(column.value(node))))
		}
		for _, fn := range slices.Backward(stack) {
			sample.Location = append(sample.Location, locationOf(fn))
		}
		out.Sample = append(out.Sample, sample)
		return nil
	})
	if err != nil {
		return err
	}
	return out.WriteUncompressed(w)
}

// pprofColumn is one of the values that each of pprof's samples has.
type pprofColumn struct {
	name, unit string
	value      func(analysis.Node) float64
}

// pprofColumns returns the values for a unit of weight. pprof shows the last unless it is asked for another.
func pprofColumns(unit model.WeightUnit) []pprofColumn {
	weight := func(node analysis.Node) float64 { return node.Self }
	wall := pprofColumn{"wall", "nanoseconds", func(node analysis.Node) float64 {
		return node.SelfMs * nanosecondsPerMs
	}}
	switch unit {
	case model.UnitMilliseconds:
		return []pprofColumn{wall}
	case model.UnitBytes:
		return []pprofColumn{{"alloc_space", "bytes", weight}}
	}
	if unit.IsCount() {
		return []pprofColumn{{unit.String(), "count", weight}}
	}
	return []pprofColumn{{"samples", "count", weight}, wall}
}

// setPprofTimes sets the date, the duration and the period, as far as the profile has them.
func (j *job) setPprofTimes(out *profile.Profile) {
	meta := &j.profile.Meta
	date, hasDate := j.profile.Date()
	switch {
	case meta.NoTimes:
	case meta.AxisInBytes:
		out.PeriodType = &profile.ValueType{Type: "space", Unit: "bytes"}
		out.Period = int64(meta.Interval)
	default:
		out.PeriodType = &profile.ValueType{Type: "wall", Unit: "nanoseconds"}
		out.Period = int64(meta.Interval * nanosecondsPerMs)
		out.DurationNanos = int64(j.span.Duration() * nanosecondsPerMs)
		date += j.span.Start - meta.Start
	}
	if hasDate {
		out.TimeNanos = int64(date * nanosecondsPerMs)
	}
}
