package importing

import (
	"strings"

	"github.com/ianlancetaylor/demangle"

	"tokay/internal/crash"
)

// FunctionName demangles a name of C++ or Rust that the profiler has left mangled.
func FunctionName[T string | []byte](text T) string {
	const longestMangled, longestResultAsPowerOf2 = 4096, 16
	name := Text(text)
	if len(name) > longestMangled || !strings.HasPrefix(name, "_Z") && !strings.HasPrefix(name, "_R") {
		return name
	}
	// A name on which the demangler panics stays as it is.
	_ = crash.Catch(func() error {
		name = Text(demangle.Filter(name, demangle.NoClones, demangle.MaxLength(longestResultAsPowerOf2)))
		return nil
	})
	return name
}
