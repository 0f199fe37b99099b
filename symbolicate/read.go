package symbolicate

import (
	"slices"
	"strings"

	"tokay/internal/placeholder"
	"tokay/model"
	"tokay/symbolicate/internal/locate"
	"tokay/symbolicate/internal/object"
)

// read names the addresses of searches that settled on the same files, in one pass over
// each file. It returns false if one proved broken.
func (j *job) read(searches []*search, only []int32) bool {
	var addresses []uint64
	for _, s := range searches {
		addresses = s.appendWanted(addresses, only)
	}
	slices.Sort(addresses)
	addresses = slices.Compact(addresses)

	answer, rival, ok := j.bestAnswer(searches[0], addresses)
	if !ok {
		return false
	}
	for _, s := range searches {
		if rival != noRival {
			s.useRival(s.rivals[rival])
		}
		s.take(answer, addresses)
		s.checkPerfMap()
	}
	return true
}

// take picks the search's own locations out of the answer for some ascending addresses.
func (s *search) take(answer object.Answer, addresses []uint64) {
	s.symbols = answer.Symbols
	s.notes = answer.Notes
	s.problems = append(s.problems, answer.Problems...)
	s.locations = make([]model.Location, len(s.resolved))
	for i, wanted := range s.resolved {
		s.locations[i].Address = wanted.address
		at, found := slices.BinarySearch(addresses, wanted.address)
		if found && wanted.known && answer.Locations != nil {
			s.locations[i] = answer.Locations[at]
		}
	}
}

// ask looks addresses up in one file or on one server. It returns false if that proved broken.
func (j *job) ask(s *search, file *candidate, addresses []uint64) (object.Answer, bool) {
	var answer object.Answer
	var err error
	if file.api != nil {
		answer, err = j.askAPI(*file.api, s.module, addresses)
	} else {
		finder := &locate.Finder{Places: &s.where, Loader: &j.loader, Download: j.fetchSupplement}
		if binary := s.binary(); binary != nil {
			finder.Binary = binary.path
		}
		answer, err = j.lookup(file.source, finder, addresses)
	}
	if err != nil {
		j.markBroken(file.source, err)
		return object.Answer{}, false
	}
	dropPlaceholders(answer.Locations)
	return answer, true
}

// dropPlaceholders removes what tools wrote into a symbol table for the lack of a name.
func dropPlaceholders(locations []model.Location) {
	for i := range locations {
		l := &locations[i]
		start := l.Address
		if l.HasFunc {
			start = l.FuncStart
		}
		if len(l.Calls) > 0 && placeholder.Is(l.Calls[0].Name, start) {
			l.Calls = nil
		}
	}
}

// nameInlinedCopies gives a function's inlined copies the name of its outlined one, where the symbol
// table named that better. GCC describes a static C++ function as "f" while its symbol says "f(int)".
func nameInlinedCopies(locations []model.Location, notes map[uint64]object.Note) {
	type function struct {
		name    string
		defined model.Definition
	}
	outlined := map[function]model.Call{}
	for _, l := range locations {
		name := notes[l.Address].InlinedName
		// GCC spells the instances of a template for different lambdas alike.
		if name == "" || len(l.Calls) == 0 || l.Calls[0].Defined.Line == 0 || strings.Contains(name, "<lambda") {
			continue
		}
		key := function{name, l.Calls[0].Defined}
		if first, known := outlined[key]; !known || l.Calls[0].RawName < first.RawName {
			outlined[key] = l.Calls[0]
		}
	}
	if len(outlined) == 0 {
		return
	}
	for i := range locations {
		l := &locations[i]
		isShared := true // with the other requests for the library
		for depth, call := range l.Calls {
			if strings.HasPrefix(call.RawName, "_Z") {
				continue
			}
			better, found := outlined[function{call.Name, call.Defined}]
			if !found {
				continue
			}
			if isShared {
				l.Calls = slices.Clone(l.Calls)
				isShared = false
			}
			l.Calls[depth].Name = better.Name
			l.Calls[depth].RawName = better.RawName
		}
	}
}
