package analysis

import (
	"slices"
	"strings"

	"tokay/model"
)

var (
	// standardNames start the qualified names in the standard libraries of C, C++ and Rust.
	// C and C++ keep names with two underscores for the implementation.
	standardNames = []string{"std::", "__", "operator new", "operator delete"}
	// rustNames are also common namespaces in C++, so they count only in Rust.
	rustNames = []string{"core::", "alloc::", "hashbrown::"}
	// standardFolders occur in the paths of those libraries' sources.
	standardFolders = []string{"/usr/include/", "/include/c++/", "/rustc/", "/rustlib/src/", "/VC/Tools/MSVC/"}
	// goPackages are the first parts of the import paths in Go's standard library.
	goPackages = strings.Fields(`archive bufio bytes cmp compress container context crypto database debug embed
		encoding errors expvar flag fmt go hash html image index internal io iter log maps math mime net os path
		plugin reflect regexp runtime slices sort strconv strings sync syscall testing text time unicode unique
		vendor weak`)
)

// isStandardLibrary reports whether a native function belongs to the standard library of C, C++, Rust or Go.
// Those are compiled into the user's binary, so only the name and the source file can tell.
func isStandardLibrary(fn *Function) bool {
	if fn.Kind != model.Native || fn.collapsed {
		return false
	}
	file := slashed(fn.File)
	if slices.ContainsFunc(standardFolders, func(folder string) bool { return strings.Contains(file, folder) }) {
		return true
	}
	name := fn.ShortName()
	if name == "_start" || isGoStandard(fn) {
		return true
	}
	// Only C++ has its parameters in the name.
	isCPlusPlus := name != fn.Name
	if isCPlusPlus {
		return hasAnyPrefix(withoutReturnType(name), standardNames)
	}
	owner := rustOwner(name)
	return hasAnyPrefix(owner, standardNames) || hasAnyPrefix(owner, rustNames)
}

// isGoStandard knows names such as "runtime.mallocgc" and "net/http.(*conn).serve".
func isGoStandard(fn *Function) bool {
	isGo := fn.File == "" || strings.HasSuffix(fn.File, ".go") || strings.HasSuffix(fn.File, ".s")
	importPath, rest, hasDot := strings.Cut(fn.Name, ".")
	first, _, _ := strings.Cut(importPath, "/")
	// In "go.uber.org/zap.New", the first dot is part of a host's name.
	rest, _, _ = strings.Cut(rest, "[")
	startsWithHost := first == importPath && strings.Contains(rest, "/")
	return isGo && hasDot && !startsWithHost && slices.Contains(goPackages, first)
}

// withoutReturnType drops the type that the name of a C++ template function starts with.
func withoutReturnType(name string) string {
	// An operator's name may hold spaces and unmatched brackets.
	head, _, _ := strings.Cut(name, "operator")
	start, depth := 0, 0
	for at, char := range head {
		switch {
		case char == '<' || char == '(':
			depth++
		case char == '>' || char == ')':
			depth--
		case char == ' ' && depth == 0:
			start = at + 1
		}
	}
	return name[start:]
}

// rustOwner returns the path that tells whose code "<TYPE as TRAIT>::method" is. That is the type's, unless
// the type is built in or generic. Any other name is its own path.
func rustOwner(name string) string {
	inside, isQualified := strings.CutPrefix(name, "<")
	if !isQualified {
		return name
	}
	typeName, trait, hasTrait := strings.Cut(inside, " as ")
	if hasTrait && !strings.Contains(typeName, "::") {
		return trait
	}
	return strings.TrimPrefix(strings.TrimLeft(typeName, "&["), "mut ")
}
