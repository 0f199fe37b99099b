package analysis

import (
	"slices"
	"strings"

	"tokay/internal/shortname"
	"tokay/model"
)

// DisplayName returns the name that tables and charts show. That of a native function lacks its return type,
// template arguments and parameters, so two functions may share it. It is worked out anew at each call.
func (f *Function) DisplayName() string {
	if !f.hasSignature() {
		return f.Name
	}
	return shortname.Of(f.Name)
}

// hasSignature is false for scripts, labels and stand-ins, whose brackets are a part of their names.
func (f *Function) hasSignature() bool { return f.Kind == model.Native && !f.collapsed }

// isCalled reports whether a text is the function's name: in full, without parameters, or as it is shown.
func (f *Function) isCalled(name string) bool {
	if strings.HasPrefix(f.Name, name) && (f.Name == name || f.ShortName() == name) {
		return true
	}
	return f.hasSignature() && shortname.MayHold(f.Name, name) && f.DisplayName() == name
}

// WithVariants returns labels that can also answer Variant. It shortens every name, so it is work for a worker.
func (l Labels) WithVariants() Labels {
	names := make([]string, len(l.functions))
	inParallel(len(names), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			names[i] = l.functions[i].DisplayName()
		}
	})
	type shown struct{ name, library string }
	alike := map[shown][]*Function{}
	for i, fn := range l.functions {
		if names[i] != fn.Name {
			key := shown{names[i], fn.Library}
			alike[key] = append(alike[key], fn)
		}
	}
	l.variants = map[*Function][]string{}
	for _, functions := range alike {
		if len(functions) == 1 {
			continue
		}
		fullNames := convertEach(functions, func(fn *Function) string { return fn.Name })
		slices.Sort(fullNames)
		for _, fn := range functions {
			l.variants[fn] = fullNames
		}
	}
	return l
}

// Variant returns the few words that tell a function from the overloads and template instances in its
// library that have the same DisplayName. It is empty if there are none, and without WithVariants.
func (l Labels) Variant(fn *Function) string { return shortname.Variant(fn.Name, l.variants[fn]) }
