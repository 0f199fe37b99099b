package breakpad

import (
	"math"

	"tokay/internal/placeholder"
	"tokay/model"
)

// CallNamed returns the call for a name as a symbol file spells it, for a server that quotes such
// a file. It returns false if the name only stands for the lack of one.
func CallNamed(name string) (model.Call, bool) {
	const unknownStart = math.MaxUint64
	if placeholder.Is(name, unknownStart) {
		return model.Call{}, false
	}
	return call(name), true
}

// KnownLine returns 0 for the negative and huge values with which dumpers mark code that has no line.
func KnownLine(line int64) int32 {
	if line < 0 || line > math.MaxInt32 || line == 0xfeefee || line == 0xf00f00 {
		return 0
	}
	return int32(line)
}
