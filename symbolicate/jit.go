package symbolicate

import (
	"regexp"

	"tokay/model"
	"tokay/symbolicate/internal/locate"
	"tokay/symbolicate/internal/object"
)

var jitFileName = regexp.MustCompile(`^(perf-\d+\.map|jit-.+\.dump)$`)

// isJIT reports whether a library stands for the code that a JIT compiler generated in one process.
// The recorder has usually named that code already, so its file can only add to the profile.
func isJIT(lib *model.Lib) bool { return jitFileName.MatchString(locate.Base(lib.Name)) }

// checkPerfMap gives up a perf map whose names are not those that the profile carries. It has no ID,
// and a later process with the same number writes its own map to the same path.
func (s *search) checkPerfMap() {
	if len(s.files) == 0 || s.files[0].info.Format != object.PerfMap || s.files[0].chosen || s.overrulesSaved() {
		return
	}
	for i, saved := range s.saved().Locations {
		read := s.locations[i]
		if len(saved.Calls) == 0 || len(read.Calls) == 0 {
			continue
		}
		savedName := saved.Calls[0].Name
		if savedName != read.Calls[0].Name && savedName != read.Calls[0].RawName {
			s.files[0].judge(Contradicted, "its names are not those that the profile carries")
			s.files = nil
			s.status = Mismatch
			return
		}
	}
}
