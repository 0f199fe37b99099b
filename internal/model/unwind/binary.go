package unwind

import "tokay/model"

// Binaries finds the files of a recording's libraries. It must be safe for concurrent use.
type Binaries interface {
	// Open returns nil if no binary of the library's build is at hand.
	Open(lib *model.Lib) Binary
}

// Binary is a library's file. It must be safe for concurrent use. Positions are offsets in the file.
type Binary interface {
	// RowAt returns the rules for the instruction at a position, or nil if no table covers it.
	RowAt(position uint64) *Row
	// FollowsCall reports whether the instruction before a position is a call.
	FollowsCall(position uint64) bool
	// Code returns up to size bytes of machine code, or nothing if there is none at the position.
	Code(position, size uint64) []byte
	// FunctionStart returns where the function around a position begins, if a symbol tells.
	FunctionStart(position uint64) (start uint64, known bool)
	// StartsThread reports whether a position lies in a function that has no caller.
	StartsThread(position uint64) bool
}

// Row says how to get from the registers at one instruction to those of the caller. It never changes.
type Row struct {
	// CFA gives the canonical frame address, which is the caller's stack pointer.
	// Its kind is InRegister or IsExpression. Any other kind marks a table that is damaged here.
	CFA Rule
	// Return gives the return address. It is Undefined in a function that has no caller.
	Return Rule
	// Saved has the rules for other registers. Those that are not listed keep their values.
	Saved []SavedRegister
	// Signal is set in the code to which a signal handler returns. Its caller was interrupted, and made no call.
	Signal bool
}

// SavedRegister is the rule for one register, whose number is below MaxRegisters.
type SavedRegister struct {
	Register uint8
	Rule     Rule
}

// Rule says where a value is.
type Rule struct {
	Kind       RuleKind
	Register   uint8
	Offset     int64
	Expression string // a DWARF expression
}

// RuleKind is one of DWARF's register rules.
type RuleKind uint8

// The kinds of rule.
const (
	SameValue    RuleKind = iota // the register is unchanged
	Undefined                    // the value is lost
	AtOffset                     // in memory at CFA + Offset
	IsOffset                     // CFA + Offset
	InRegister                   // Register + Offset
	AtExpression                 // in memory where Expression says
	IsExpression                 // what Expression gives
)
