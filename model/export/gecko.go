package export

import (
	"bufio"
	"context"
	"slices"

	"tokay/model"
	"tokay/model/analysis/marker"
	"tokay/model/gecko"
	"tokay/model/internal/samplingnote"
)

// writeGecko leaves the work to the reader's package, the only one that knows the raw versions.
func (j *job) writeGecko(ctx context.Context, w *bufio.Writer) error {
	var libs []model.LibID
	meta := map[string][]byte{}
	for id := range model.LibID(len(j.profile.Libs)) {
		libs = append(libs, id)
		names := j.symbols.Of(j.profile, id)
		isNamed := func(l model.Location) bool { return len(l.Calls) > 0 }
		if names != nil && slices.ContainsFunc(names.Locations, isNamed) {
			meta["presymbolicated"] = marshal(true)
		}
	}
	if extra := j.extra(libs); len(extra) > 0 {
		meta["extra"] = marshal(extra)
	}
	j.noteSampling(meta)
	if j.kept == j.Range {
		meta["profilingStartTime"], meta["profilingEndTime"] = number(j.span.Start), number(j.span.End)
	}
	markers := marker.NewIndex(j.profile)
	return gecko.Rewrite(ctx, w, j.Source, gecko.Edits{
		Profile: j.profile, Symbols: j.symbols, Scripts: j.Scripts, Redact: j.redact, Meta: meta,
		Threads: j.Threads, Start: j.kept.Start, End: j.kept.End, Narrowed: j.narrowed,
		MarkerRows: func(thread int) []int32 { return j.markerRows(markers, thread) },
		StringKeys: markers.StringIndexKeys, Progress: j.Progress,
	})
}

// noteSampling adds the sampling note to the changes of a raw profile's meta, unless the copy keeps all
// the evidence. Marking a recording of Gecko's as presymbolicated makes it look like a converted one.
func (j *job) noteSampling(changes map[string][]byte) {
	note := samplingnote.Of(j.profile.SampleTimes(), j.Threads)
	onWallClock := slices.ContainsFunc(note.Threads, func(s model.Sampling) bool { return s.WallClock })
	if j.narrowed || j.Remove != (Removal{}) || onWallClock && changes["presymbolicated"] != nil {
		changes[samplingnote.Key] = marshal(note)
	}
}
