package export

import (
	"errors"
	"slices"

	"tokay/model"
	"tokay/model/analysis/marker"
	"tokay/model/internal/rawjson"
)

var errOnlyPrivate = errors.New("every chosen thread belongs to a private window, so nothing is left to write")

// leaveOutPrivate takes the threads of private windows out of the job, and gives it a copy of the profile in
// which their samples have no stack. Those samples keep their places, so that no other sample's time changes.
func (j *job) leaveOutPrivate() error {
	if !j.redact.HidesFrames() {
		return nil
	}
	j.Threads = slices.DeleteFunc(j.Threads, func(thread int) bool {
		return j.redact.HidesThread(&j.profile.Threads[thread])
	})
	if len(j.Threads) == 0 {
		return errOnlyPrivate
	}
	j.hiddenStacks = j.findHiddenStacks()
	profile := *j.profile
	profile.Threads = slices.Clone(profile.Threads)
	for _, index := range j.Threads {
		thread := &profile.Threads[index]
		for _, samples := range []*model.Samples{&thread.Samples, &thread.JSAllocations, &thread.NativeAllocations} {
			samples.Stack = slices.Clone(samples.Stack)
			for row, stack := range samples.Stack {
				if j.hidesStack(stack) {
					samples.Stack[row] = model.None
				}
			}
		}
	}
	j.profile = &profile
	return nil
}

// findHiddenStacks returns, for each stack, whether it or one of its callers ran for a private window.
func (j *job) findHiddenStacks() []bool {
	p := j.profile
	hiddenFrames := make([]bool, len(p.Frames))
	for id, frame := range p.Frames {
		script := ""
		if frame.Func != model.None {
			script = p.Funcs[frame.Func].File
		}
		hiddenFrames[id] = j.redact.HidesFrame(frame.InnerWindowID, script)
	}
	hidden := make([]bool, len(p.Stacks.Frame))
	for id, frame := range p.Stacks.Frame {
		parent := p.Stacks.Parent[id]
		hidden[id] = hiddenFrames[frame] || parent != model.None && hidden[parent]
	}
	return hidden
}

func (j *job) hidesStack(stack model.StackID) bool {
	return j.hiddenStacks != nil && stack != model.None && j.hiddenStacks[stack]
}

// markerRows returns the rows of a thread that are kept, in the order in which they pair.
func (j *job) markerRows(index *marker.Index, thread int) []int32 {
	rows := index.Rows(thread, j.kept)
	markers := &j.profile.Threads[thread].Markers
	hasScreenshots := j.Remove.Screenshots && slices.Contains(markers.Types, model.ScreenshotType)
	if !hasScreenshots && !j.Remove.Private {
		return rows
	}
	hidden := j.findHiddenMarkers(markers)
	if j.Remove.Private {
		hideOtherHalves(markers, rows, hidden)
	}
	return slices.DeleteFunc(rows, func(row int32) bool { return hidden[row] })
}

// findHiddenMarkers returns, for each row, whether its payload or its stack says that it is left out.
func (j *job) findHiddenMarkers(markers *model.Markers) []bool {
	hidden := make([]bool, markers.Len())
	payloads := markers.Payloads.Cursor()
	for row := range hidden {
		hidden[row] = j.redact.HidesPayload(payloadType(markers, int32(row)), payloads.At(row))
	}
	for _, cause := range markers.Causes {
		if j.hidesStack(cause.Stack) {
			hidden[cause.Row] = true
		}
	}
	return hidden
}

// hideOtherHalves hides both rows of a marker if one of them is hidden. Often only one of the two names its
// window, and the other would be left to pair with a stranger. The rows must be in the order in which they pair.
func hideOtherHalves(markers *model.Markers, rows []int32, hidden []bool) {
	// A request pairs by its ID, and any other marker by its name.
	type pairKey struct{ requestID, name string }
	open := map[pairKey][]int32{}
	for _, row := range rows {
		key := pairKey{name: markers.Strings[markers.Name[row]]}
		starts := markers.Phase[row] == model.IntervalStart
		ends := markers.Phase[row] == model.IntervalEnd
		if payloadType(markers, row) == "Network" {
			payload := markers.Payloads.At(int(row))
			key = pairKey{requestID: rawjson.Text(rawjson.Get(payload, "id"))}
			starts = rawjson.Text(rawjson.Get(payload, "status")) == "STATUS_START"
			ends = !starts
		}
		last := len(open[key]) - 1
		if starts {
			open[key] = append(open[key], row)
		} else if ends && last >= 0 {
			start := open[key][last]
			open[key] = open[key][:last]
			hidden[row] = hidden[row] || hidden[start]
			hidden[start] = hidden[row]
		}
	}
}

// payloadType returns the type of a row's payload, which is empty if it has none.
func payloadType(markers *model.Markers, row int32) string {
	if markers.Type[row] == model.None {
		return ""
	}
	return markers.Types[markers.Type[row]]
}
