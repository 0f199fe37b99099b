package pprof

import (
	"cmp"
	"strings"

	"github.com/google/pprof/profile"

	"tokay/internal/model/importing"
)

// maxPatterns is the size of a file's two patterns together. Matching a name takes time in proportion to it.
const maxPatterns = 4096

const unusablePatterns = "the file's pattern of frames to drop is too complex or invalid, so all frames are shown"

// dropFrames leaves out the functions that the file names in drop_frames, with all that they call.
// Heap profilers name their allocator there, so that its callers get the bytes.
func dropFrames(b *importing.Builder, decoded *profile.Profile) {
	if decoded.DropFrames == "" {
		return
	}
	// A count such as {1000} makes a short pattern as slow as a long one.
	patterns := decoded.DropFrames + decoded.KeepFrames
	if len(patterns) > maxPatterns || strings.Contains(patterns, "{") {
		b.Warn(unusablePatterns)
		return
	}
	// The patterns are for demangled names.
	for _, function := range decoded.Function {
		recorded := cmp.Or(function.Name, function.SystemName)
		function.SystemName = cmp.Or(function.SystemName, recorded)
		function.Name = importing.FunctionName(recorded)
	}
	err := decoded.RemoveUninteresting()
	if err != nil {
		b.Warn(unusablePatterns)
	}
}
