package model

// Lib is one binary, however many processes mapped it and under whatever names.
// A library is its ID; without one it is its path.
type Lib struct {
	Name, Path           string
	DebugName, DebugPath string
	ID                   string // Breakpad ID in upper case; empty if none was recorded
	CodeID               string
	Arch                 string
	Mappings             []Mapping // empty in a processed profile

	// Addresses are those that some frame holds. One may appear twice.
	Addresses []Address
	// SampledAt says when each of Addresses was sampled. It is nil except for JIT code, where one function
	// can take the place of another. An export stores the outcome, and not these times.
	SampledAt []ClockSpan
	// Saved are the names that the profile itself carries for Addresses, or nil.
	Saved *LibNames
	// HasNamedFuncs is set if some Func names code in this library without an address.
	HasNamedFuncs bool
}

// ClockSpan holds two readings of Linux's CLOCK_MONOTONIC, in nanoseconds.
type ClockSpan struct{ First, Last uint64 }

// LibKey is equal for two descriptions of the same library.
type LibKey struct{ id, path, codeID string }

// Key returns what identifies the library.
func (l *Lib) Key() LibKey {
	if l.ID != "" {
		return LibKey{id: l.ID}
	}
	return LibKey{path: l.Path, codeID: l.CodeID}
}

// Mapping is where one process had a library in memory.
type Mapping struct {
	PID                string
	Start, End, Offset uint64
}

// Space says how an Address becomes relative to its library's base.
type Space uint8

// The address spaces. All but Relative take the binary's headers to settle.
const (
	// Relative needs nothing added: Offset is 0.
	Relative Space = iota
	// FileOffset means that Value + Offset is a position in the file.
	FileOffset
	// Biased means that Offset is the file's base, or else must be added to Value.
	Biased
	// RelativeOrLinked comes from a processed profile, which holds link-time addresses
	// for executables that are not position-independent.
	RelativeOrLinked
)

// Address is a place in a library as it was recorded.
type Address struct {
	Value  uint64 // from the start of its mapping, without the Thumb bit
	Offset uint64 // the mapping's offset
	Space  Space
	Return bool // a return address, so the call lies one byte before it
	// SteppedBack marks a return address from which that byte has been taken already.
	SteppedBack bool
	// Stop is set in the outermost address of a stack that Tokay unwound itself, and says why the stack ends.
	Stop Stop
}

// Stop says why the unwinding of saved stack bytes went no further.
type Stop uint8

// The reasons. Exports store these numbers, so add new ones at the end.
const (
	NoStop          Stop = iota
	StopAtEntry          // the thread's entry point was reached, so the stack is whole
	StopNotUnwound       // no binary was looked for
	StopNoFile           // the library's binary was not found
	StopNoTable          // no unwind table covers the address, and no frame pointer leads on
	StopStackBytes       // the caller lies beyond the stack bytes that were saved
	StopBadTable         // the unwind table is damaged, or leads to something that is no caller
	StopUnknownCode      // the caller is code in no library, such as JIT code, and no frame pointer leads on
)

// Guess returns the relative address to look up when the binary is not at hand.
func (a Address) Guess() uint64 {
	address := a.Value + a.Offset
	if a.Return && !a.SteppedBack && address > 0 {
		address--
	}
	return address
}
