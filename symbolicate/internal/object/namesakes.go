package object

import (
	"slices"
	"strings"

	"tokay/model"
	"tokay/symbolicate/internal/names"
)

// A family is the symbols that have one name but for their suffixes. It may hold several functions,
// such as the static functions of different files, and each of those may be in several parts.
type family struct {
	members []Symbol
	// The first whole function and the first part of each source file. File 0 stands for none.
	wholeOf, partOf   map[int32]Symbol
	wholesWithoutFile int
}

func isPart(s Symbol) bool { return s.IsPart || names.IsPart(s.Name) }

func (f *family) sortByFile() {
	f.wholeOf = map[int32]Symbol{}
	f.partOf = map[int32]Symbol{}
	for _, s := range slices.Backward(f.members) {
		if isPart(s) {
			f.partOf[s.File] = s
			continue
		}
		f.wholeOf[s.File] = s
		if s.File == 0 {
			f.wholesWithoutFile++
		}
	}
}

// function returns the member that stands for the function which another one is or belongs to.
func (f *family) function(s Symbol) Symbol {
	whole, found := f.wholeOf[s.File]
	switch {
	case !isPart(s):
		return s
	case found && s.File != 0:
		return whole
	case f.wholesWithoutFile == 1:
		// The parts of a global function are local, so they have a file while the function has none.
		return f.wholeOf[0]
	case f.wholesWithoutFile > 1 && s.File == 0:
		return s // it could belong to any of them
	}
	return f.partOf[s.File]
}

// define adds the definition of each member by its address, unless the name tells them apart.
func (f *family) define(definitions map[uint64]model.Definition, files []string) {
	displaysAlike := names.DisplaysAlike(f.members[0].Name)
	if len(f.members) == 1 && !displaysAlike {
		return
	}
	f.sortByFile()
	first := f.function(f.members[0])
	several := slices.ContainsFunc(f.members, func(s Symbol) bool { return f.function(s) != first })
	if !several && !displaysAlike {
		return
	}
	for _, s := range f.members {
		function := f.function(s)
		definition := model.Definition{Start: function.Address}
		if function.File != 0 {
			definition.File = strings.Clone(files[function.File-1])
		}
		definitions[s.Address] = definition
	}
}

// tellNamesakesApart gives a definition to those of some locations, all named by the table, whose
// function shares its name with another. The result does not depend on which others are asked for.
func (t *Table) tellNamesakesApart(locations []*model.Location) {
	families := map[string]*family{}
	for _, l := range locations {
		s, _ := t.At(l.Address)
		if stem := names.Stem(s.Name); families[stem] == nil && names.MayRepeat(s.Name) {
			families[stem] = &family{}
		}
	}
	if len(families) == 0 {
		return
	}
	for _, s := range t.symbols {
		if f := families[names.Stem(s.Name)]; f != nil {
			f.members = append(f.members, s)
		}
	}
	definitions := map[uint64]model.Definition{}
	for _, f := range families {
		f.define(definitions, t.Files)
	}
	for _, l := range locations {
		s, _ := t.At(l.Address)
		l.Calls[0].Defined = definitions[s.Address]
	}
}
