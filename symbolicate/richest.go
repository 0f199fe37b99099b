package symbolicate

import (
	"cmp"
	"os"
	"slices"

	"tokay/model"
	"tokay/symbolicate/internal/object"
)

// A file's headers tell only roughly how much it knows. A Breakpad file may or may not have inlined
// calls, and its PUBLIC records may be the exports or every function. So the headers pick the file to
// read first, and if its answer leaves something to be desired, the build's other files compete with it.

const (
	// maxRivals bounds how many other files of a build are read.
	maxRivals = 4
	noRival   = -1

	tellsAsMuch = "another file of this build tells as much"
)

// use takes the names from a build's richest file, and the code from its binary.
func (s *search) use(b build, status Status, reason string) {
	s.status = status
	b.judge(Spare, tellsAsMuch)
	ranked := slices.Clone(b)
	slices.SortStableFunc(ranked, func(x, y *candidate) int { return cmp.Compare(y.info.Detail, x.info.Detail) })
	var binary *candidate
	if i := slices.IndexFunc(ranked, func(c *candidate) bool { return c.info.HasCode }); i >= 0 {
		binary = ranked[i]
	}
	s.setFiles(ranked[0], binary, reason)
	s.rivals = rivalsOf(ranked)
}

// setFiles puts a file in use for the names, and the binary for the code unless that file has it.
func (s *search) setFiles(names, binary *candidate, reason string) {
	s.files = []*candidate{names}
	if binary != nil && !names.info.HasCode {
		s.files = append(s.files, binary)
	}
	for _, c := range s.files {
		c.judge(Used, reason)
	}
}

// useRival replaces the file that gives the names.
func (s *search) useRival(rival *candidate) {
	reason := s.files[0].Reason
	binary := s.binary()
	build(s.files).judge(Spare, "another file of this build tells more")
	s.setFiles(rival, binary, reason)
}

// rivalsOf returns the files behind the first that might tell more than it. Of files that have the
// same headers and size, and so are taken for copies, only the first counts.
func rivalsOf(ranked []*candidate) []*candidate {
	type likeness struct {
		info object.Info
		size int64
		path string // if the size is unknown, as in an archive
	}
	var rivals []*candidate
	seen := map[likeness]bool{}
	for i, c := range ranked {
		if len(rivals) == maxRivals || len(ranked) == 1 {
			break
		}
		key := likeness{info: c.info, path: c.path}
		if stat, err := os.Stat(c.path); err == nil {
			key = likeness{info: c.info, size: stat.Size()}
		}
		// A stripped binary completes every other file's answer, and so cannot beat one.
		isStripped := c.info.HasCode && c.info.Detail <= object.Exports
		if i > 0 && !seen[key] && c.api == nil && !isStripped {
			rivals = append(rivals, c)
		}
		seen[key] = true
	}
	return rivals
}

// bestAnswer returns the richest answer, and which of the search's rivals gave it, if any did.
// It returns false if a file proved broken.
func (j *job) bestAnswer(s *search, addresses []uint64) (best object.Answer, winner int, ok bool) {
	winner = noRival
	if len(s.files) == 0 {
		return best, winner, true
	}
	best, ok = j.completedAnswer(s, s.files[0], addresses)
	// A file that knows more than the exports has its reasons for leaving an address unnamed.
	guessesCount := s.files[0].info.Detail <= object.Exports
	for i, rival := range s.rivals {
		if !ok || !couldBeBettered(best, rival) {
			continue
		}
		var answer object.Answer
		answer, ok = j.completedAnswer(s, rival, addresses)
		lead := richness(answer, guessesCount) - richness(best, guessesCount)
		// Of two lists of bare symbols, the longer stretches fewer names over their neighbours.
		guessesBetter := hasGuesses(best) && answer.Symbols > best.Symbols
		if lead > 0 || lead == 0 && guessesBetter {
			best = answer
			winner = i
		}
	}
	return best, winner, ok
}

func hasInlinedCalls(locations []model.Location) bool {
	return slices.ContainsFunc(locations, func(l model.Location) bool { return len(l.Calls) > 1 })
}

func isGuess(answer object.Answer, l model.Location) bool {
	return answer.Notes[l.Address].EndIsGuessed
}

func hasGuesses(answer object.Answer) bool {
	return slices.ContainsFunc(answer.Locations, func(l model.Location) bool { return isGuess(answer, l) })
}

// couldBeBettered spares the reading of a second large file when the first has full debug information.
func couldBeBettered(answer object.Answer, rival *candidate) bool {
	if hasInlinedCalls(answer.Locations) {
		return false
	}
	hasGaps := slices.ContainsFunc(answer.Locations, func(l model.Location) bool { return len(l.Calls) == 0 })
	mayHaveDebugMap := rival.info.Format == object.MachO && rival.info.HasCode
	return rival.info.Detail == object.DebugInfo || mayHaveDebugMap || hasGaps || hasGuesses(answer)
}

// richness counts the names and the lines in an answer.
func richness(answer object.Answer, guessesCount bool) int {
	count := 0
	for _, l := range answer.Locations {
		if len(l.Calls) == 0 || isGuess(answer, l) && !guessesCount {
			continue
		}
		count += len(l.Calls)
		if l.Calls[0].Line != 0 {
			count++
		}
	}
	return count
}

// completedAnswer asks a file, and then the binary about what that left unnamed or only guessed. Only
// the binary knows its import stubs, and where functions start in code without debug information.
func (j *job) completedAnswer(s *search, file *candidate, addresses []uint64) (object.Answer, bool) {
	answer, ok := j.ask(s, file, addresses)
	binary := s.binary()
	if !ok || binary == nil || file.info.HasCode {
		return answer, ok
	}
	var doubtful []uint64
	for _, l := range answer.Locations {
		if isGuess(answer, l) {
			doubtful = append(doubtful, l.FuncStart, l.Address)
		} else if len(l.Calls) == 0 {
			doubtful = append(doubtful, l.Address)
		}
	}
	if len(doubtful) == 0 {
		return answer, true
	}
	slices.Sort(doubtful)
	doubtful = slices.Compact(doubtful)
	fromBinary, ok := j.ask(s, binary, doubtful)
	if !ok {
		return answer, false
	}
	binaryAt := func(address uint64) model.Location {
		i, _ := slices.BinarySearch(doubtful, address)
		return fromBinary.Locations[i]
	}
	for i, l := range answer.Locations {
		if isGuess(answer, l) {
			checkGuess(&answer, i, fromBinary, binaryAt(l.Address), binaryAt(l.FuncStart))
		} else if len(l.Calls) == 0 {
			fillGap(&answer.Locations[i], fromBinary, binaryAt(l.Address))
		}
	}
	return answer, true
}

// fillGap never uses an export whose end the binary does not know. The other file would have
// named the address if it lay in that function.
func fillGap(gap *model.Location, fromBinary object.Answer, here model.Location) {
	if len(here.Calls) > 0 && !isGuess(fromBinary, here) || len(here.Calls) == 0 && !gap.HasFunc {
		*gap = here
	}
}

// checkGuess holds the symbol before an address against what the binary says of that address, and of
// the symbol's start.
func checkGuess(answer *object.Answer, index int, fromBinary object.Answer, here, atStart model.Location) {
	guess := &answer.Locations[index]
	isSameFunction := here.HasFunc && here.FuncStart == guess.FuncStart
	anotherStarts := here.HasFunc && here.FuncStart > guess.FuncStart
	hasEnded := !here.HasFunc && atStart.HasFunc && atStart.FuncStart == guess.FuncStart
	switch {
	case anotherStarts || hasEnded || isSameFunction && len(guess.Calls) == 0:
		*guess = here
		answer.SetNote(index, fromBinary.Notes[here.Address])
	case isSameFunction && !isGuess(fromBinary, here):
		guess.FuncSize = here.FuncSize
		answer.SetNote(index, object.Note{})
	}
}
