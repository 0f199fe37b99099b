// Package names turns the names that linkers see into the names that people read.
//
// The package works on strings alone.
package names

import (
	"cmp"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"tokay/symbolicate/internal/dlang"
	"tokay/symbolicate/internal/itanium"
	"tokay/symbolicate/internal/msvc"
)

// A symbol longer than 1<<lengthBits bytes stays mangled, and a demangled name is cut
// there: substitutions let a short symbol spell an exponentially long name.
const lengthBits = 16

// Display returns the name to show for a symbol: demangled if it is C++, Rust or D, and
// without the suffixes that compilers give to copies of a function. Anything else, such
// as the C function "m", is left alone. Mach-O's extra underscore must be gone already.
func Display(raw string) string {
	if len(raw) > 1<<lengthBits {
		return raw
	}
	if target, isStub := strings.CutSuffix(raw, "@plt"); isStub {
		return display(target) + "@plt"
	}
	return display(raw)
}

func display(raw string) string {
	name := withoutSuffixes(raw)
	if !Mangled(name) {
		return name
	}
	return demangled(name)
}

// Mangled reports whether a symbol is spelled in one of the schemes that Display decodes.
func Mangled(raw string) bool {
	return strings.HasPrefix(raw, "_Z") || strings.HasPrefix(raw, "_R") ||
		strings.HasPrefix(raw, "___Z") || strings.HasPrefix(raw, "?") || isD(raw)
}

// isD leaves out C names such as "_DYNAMIC": in D the length of a module's name comes next.
func isD(raw string) bool {
	return len(raw) > 2 && raw[:2] == "_D" && '1' <= raw[2] && raw[2] <= '9' || raw == "_Dmain"
}

func demangled(symbol string) string {
	if readable, ok := msvc.Demangle(symbol); ok {
		return readable
	}
	if readable, ok := demangleLegacyRust(symbol); ok {
		return readable
	}
	if isD(symbol) {
		readable, _ := dlang.Demangle(symbol)
		return cmp.Or(readable, symbol)
	}
	if readable, ok := itanium.Demangle(symbol); ok && len(readable) <= 1<<lengthBits {
		return readable
	}
	return demangledByLibrary(symbol)
}

// demangledByLibrary decodes the schemes of C++ on Unix and of Rust.
func demangledByLibrary(symbol string) (name string) {
	// The library panics on some malformed symbols, which must not cost the names around them.
	defer func() {
		if recover() != nil {
			name = symbol
		}
	}()
	if readable, err := demangle.ToString(symbol, demangle.NoClones, demangle.MaxLength(lengthBits)); err == nil {
		return readable
	}
	// What defeats the demangler is mostly in the parameters of lambdas within templates.
	return demangle.Filter(symbol, demangle.NoParams, demangle.MaxLength(lengthBits))
}
