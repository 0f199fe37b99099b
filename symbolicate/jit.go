package symbolicate

import (
	"fmt"
	"regexp"
	"slices"

	"tokay/model"
	"tokay/symbolicate/internal/jit"
	"tokay/symbolicate/internal/locate"
	"tokay/symbolicate/internal/object"
)

var jitFileName = regexp.MustCompile(`^(perf-\d+\.map|jit-.+\.dump)$`)

// isJIT reports whether a library stands for the code that a JIT compiler generated in one process.
// samply has usually named that code already, so its file can only add to the profile.
func isJIT(lib *model.Lib) bool { return jitFileName.MatchString(locate.Base(lib.Name)) }

// placesJITCode reports whether the library's addresses are those of the process, as perf records them for
// memory that no file backs, and the file in use can place them.
func (s *search) placesJITCode() bool {
	if len(s.files) == 0 || s.files[0].info.Format != object.PerfMap && s.files[0].info.Format != object.JITDump {
		return false
	}
	return slices.ContainsFunc(s.lib.Addresses, func(a model.Address) bool { return a.Space == model.FileOffset })
}

// placeJITCode resolves the addresses by the file in use. Those that it cannot place stay as they are.
func (s *search) placeJITCode() {
	s.resolved = resolveAll(s.lib, layout{}, s.shift())
	sampled := make([]jit.Sampled, len(s.resolved))
	for i, p := range s.resolved {
		sampled[i].Address = p.address
		if i < len(s.lib.SampledAt) {
			sampled[i].When = s.lib.SampledAt[i]
		}
	}
	var places []jit.Placed
	file := s.files[0].source
	err := s.job.openFiles.read(file, &locate.Finder{Places: &s.where, Loader: &s.job.loader}, func(f object.File) error {
		places = f.(jit.File).Place(s.job.ctx, sampled)
		return nil
	})
	if err != nil {
		s.job.markBroken(file, err)
		return
	}
	reused := 0
	for i, place := range places {
		switch {
		case place.Found:
			s.resolved[i] = resolvedAddress{address: place.Relative, known: true}
		case place.Reused:
			reused++
		}
	}
	if reused > 0 {
		s.problems = append(s.problems, fmt.Sprintf("Addresses that held several functions in turn (%d) have no name. "+
			"Only a jitdump file and perf record -k mono say which function was there when.", reused))
	}
}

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
