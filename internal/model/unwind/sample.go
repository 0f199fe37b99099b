// Package unwind finds the callers of a sample that holds registers and stack bytes, as those of
// "perf record --call-graph dwarf" do. It follows the binaries' unwind tables, or else frame pointers,
// and it stops with a reason rather than guess a caller.
//
// It opens no file and parses no table: Binaries does both. The rules are those of section 6.4 of
// DWARF 5, with the register numbers of the x86-64 and AArch64 ABIs.
package unwind

import (
	"sync"

	"tokay/model"
)

// Sample is a thread's state in user space at one moment.
type Sample struct {
	Registers Registers
	// Stack is the thread's memory from the stack pointer upwards.
	Stack    []byte
	Mappings Mappings
}

// Mappings are the executable parts of a process at one moment. They never change.
type Mappings interface {
	// At returns the mapping that holds an address, or nil.
	At(address uint64) *Mapping
	// Highest returns the highest address that is mapped, or 0 if none is.
	Highest() uint64
}

// Frame is one level of an unwound stack.
type Frame struct {
	Address uint64 // in the process
	// Return is set for a return address. It is not for the innermost frame, or one that a signal interrupted.
	Return bool
	// Stop is set in one frame of each stack: the outermost that lies in a library.
	Stop model.Stop
}

// Mapping is a run of executable memory.
type Mapping struct {
	Start, End uint64
	Offset     uint64   // of Start in the library's file
	Library    *Library // nil for code that is in no file
}

// Library stands for one binary in all the mappings of all processes. It must not be copied once it is in use.
type Library struct {
	// Lib is what is known of the binary when the first stack reaches it.
	Lib model.Lib

	opened sync.Once
	binary Binary   // nil if it was not found
	sites  sync.Map // of siteKey to *site
}

func (l *Library) open(binaries Binaries) Binary {
	l.opened.Do(func() { l.binary = binaries.Open(&l.Lib) })
	return l.binary
}

// position returns where an address lies in the library's file.
func (m *Mapping) position(address uint64) uint64 { return address - m.Start + m.Offset }
