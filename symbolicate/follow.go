package symbolicate

import (
	"slices"

	"tokay/symbolicate/internal/locate"
	"tokay/symbolicate/internal/object"
)

// followAll lists the files that the contenders lead to.
func (s *search) followAll(contenders []*candidate) {
	hasBinary := map[string]bool{}
	for _, c := range contenders {
		hasBinary[c.build] = hasBinary[c.build] || c.info.HasCode
	}
	// Copies of a file lead to the same indexed files, so only the first looks there. Each still
	// has its own neighbours.
	unindexed := s.where
	unindexed.Indexes = nil
	unindexed.Profile = nil
	followed := map[object.Info]bool{}
	for _, c := range contenders {
		// A symbol file leads to no others than its binary does.
		if c.api != nil || !c.info.HasCode && hasBinary[c.build] {
			continue
		}
		if followed[c.info] {
			s.follow(c, &unindexed)
		} else {
			s.follow(c, &s.where)
		}
		followed[c.info] = true
	}
}

// follow lists the files that a candidate leads to by its own IDs, its path and the debug
// file that it names, and counts those that fit as its build.
func (s *search) follow(c *candidate, where *locate.Places) {
	m := locate.Module{Name: locate.Base(c.path), Path: c.path, ID: c.info.ID, CodeID: c.info.CodeID}
	if c.info.Format == object.PE {
		m.DebugName = locate.Base(c.info.DebugFile)
	}
	linked := where.Linked(c.path, c.info.DebugFile)
	for i, path := range slices.Concat(linked, where.Paths(m)) {
		infos, _ := s.job.identify(path)
		if len(infos) == 0 {
			continue
		}
		isNamed := i < len(linked) || !infos[0].HasCode && m.Names(path, infos[0])
		if !isNamed && !slices.ContainsFunc(infos, m.Fits) {
			continue
		}
		for _, other := range s.add(path) {
			if m.Fits(other.info) || isNamed && s.isLinkTarget(c, other) {
				other.build = c.build
			}
		}
	}
}

// isLinkTarget checks the checksum of a .gnu_debuglink, which is all that ties a debug file
// without a build ID to its binary.
func (s *search) isLinkTarget(binary, debug *candidate) bool {
	if binary.info.Format != object.ELF || binary.info.DebugFile == "" || debug.info.Format != object.ELF {
		return false
	}
	sum, err := s.job.loader.Checksum(s.job.ctx, debug.path)
	return err == nil && sum == binary.info.DebugCRC
}
