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
	valueType, scale := pprofValueType(view.Unit())
	out := &profile.Profile{SampleType: []*profile.ValueType{valueType}}
	j.setPprofTimes(out)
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
		fn, number := view.Functions().At(id), uint64(len(out.Location)+1)
		function := &profile.Function{ID: number, Name: j.funcName(fn), Filename: j.redact.File(fn.File), StartLine: int64(fn.Line)}
		// pprof takes a name that equals its system name for mangled, and cuts it down.
		if fn.RawName != fn.Name && j.redact.Func(fn.Kind, fn.Name) == fn.Name {
			function.SystemName = j.redact.FuncName(fn.RawName)
		}
		start := profile.Line{Function: function, Line: int64(fn.Line), Column: int64(fn.Column)}
		location := &profile.Location{ID: number, Mapping: mappingOf(fn.Lib), Line: []profile.Line{start}}
		out.Function, out.Location = append(out.Function, function), append(out.Location, location)
		return location
	})
	err := view.Stacks(ctx, false, func(stack []analysis.FuncID, weight float64) error {
		sample := &profile.Sample{Value: []int64{int64(math.Round(weight * scale))}, Location: make([]*profile.Location, 0, len(stack))}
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

// pprofValueType returns what pprof's whole numbers count, and how many make one of our units.
func pprofValueType(unit model.WeightUnit) (*profile.ValueType, float64) {
	switch unit {
	case model.UnitMilliseconds:
		return &profile.ValueType{Type: "wall", Unit: "nanoseconds"}, nanosecondsPerMs
	case model.UnitBytes:
		return &profile.ValueType{Type: "alloc_space", Unit: "bytes"}, 1
	}
	return &profile.ValueType{Type: "samples", Unit: "count"}, 1
}

// setPprofTimes sets the date, the duration and the period, as far as the profile has them.
func (j *job) setPprofTimes(out *profile.Profile) {
	meta := &j.profile.Meta
	date, hasDate := j.profile.Date()
	if meta.AxisInBytes {
		out.PeriodType = &profile.ValueType{Type: "space", Unit: "bytes"}
		out.Period = int64(meta.Interval)
	} else {
		out.PeriodType = &profile.ValueType{Type: "wall", Unit: "nanoseconds"}
		out.Period = int64(meta.Interval * nanosecondsPerMs)
		out.DurationNanos = int64(j.span.Duration() * nanosecondsPerMs)
		date += j.span.Start - meta.Start
	}
	if hasDate {
		out.TimeNanos = int64(date * nanosecondsPerMs)
	}
}
