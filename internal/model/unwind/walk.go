package unwind

import (
	"encoding/binary"
	"math"
	"math/bits"

	"tokay/model"
)

// walker unwinds one sample after another.
type walker struct {
	binaries Binaries
	recent   *siteCache

	// The rest describes the sample at hand.
	arch       *Arch
	mappings   Mappings
	mapping    *Mapping // the one that was last found
	stack      []byte
	stackStart uint64
	// addressMask takes arm64's pointer authentication code off a return address.
	addressMask uint64
	// registers are those of the frame that the walk has reached.
	registers Registers
	// restored is room for the caller's values while they are worked out.
	restored [MaxRegisters]uint64
}

// level is a frame with what is known of its code.
type level struct {
	Frame
	mapping *Mapping // nil if the address is in none
	site    *site    // nil without a binary
}

func (l *level) inLibrary() bool { return l.mapping != nil && l.mapping.Library != nil }

// appendFrames adds a sample's frames, innermost first.
func (w *walker) appendFrames(frames []Frame, sample *Sample) []Frame {
	pc, known := sample.Registers.get(sample.Registers.arch.pc)
	if !known {
		return frames
	}
	if w.binaries == nil {
		return append(frames, Frame{Address: pc, Stop: model.StopNotUnwound})
	}
	w.begin(sample)
	// Every call takes at least a word of the stack, except the last one on arm64.
	limit := len(frames) + len(w.stack)/wordSize + 2
	lastInLibrary := -1
	current := w.levelAt(pc, false)
	stop := model.NoStop
	for stop == model.NoStop {
		if current.inLibrary() {
			lastInLibrary = len(frames)
		}
		frames = append(frames, current.Frame)
		stop = w.stepOut(&current)
		if stop == model.NoStop && len(frames) == limit {
			stop = model.StopBadTable
		}
	}
	if lastInLibrary >= 0 {
		frames[lastInLibrary].Stop = stop
	}
	return frames
}

func (w *walker) begin(sample *Sample) {
	if w.recent == nil {
		w.recent = new(siteCache)
	}
	w.registers = sample.Registers
	w.arch = sample.Registers.arch
	w.mappings = sample.Mappings
	w.mapping = nil
	w.stack = sample.Stack
	w.stackStart, _ = w.registers.get(w.arch.sp)
	w.addressMask = math.MaxUint64
	if w.arch == arm64 {
		// The code takes the bits that addresses do not, and how many those are depends on the kernel.
		highest := max(w.stackStart, w.mappings.Highest())
		w.addressMask = 1<<bits.Len64(highest) - 1
	}
}

func (w *walker) levelAt(address uint64, isReturn bool) level {
	if w.mapping == nil || address < w.mapping.Start || address >= w.mapping.End {
		w.mapping = w.mappings.At(address)
	}
	found := level{Frame: Frame{Address: address, Return: isReturn}, mapping: w.mapping}
	if found.inLibrary() {
		found.site = w.siteAt(w.mapping.Library, siteKey{w.mapping.position(address), isReturn})
	}
	// A signal handler returns to the start of some code, and not to the end of a call.
	if isReturn && w.isSignalReturn(&found) {
		found.Return = false
	}
	return found
}

func (w *walker) isSignalReturn(l *level) bool {
	if l.site != nil {
		return l.site.row != nil && l.site.row.Signal
	}
	return l.mapping != nil && w.arch == arm64 && w.atARM64SignalFrame()
}

// stepOut replaces a level and the registers by those of the caller, or says why it cannot.
func (w *walker) stepOut(current *level) model.Stop {
	switch {
	case current.site != nil && current.site.row != nil:
		return w.followRow(current, current.site.row)
	case current.site != nil:
		return w.stepWithoutTable(current)
	case w.isSignalReturn(current):
		return w.followRow(current, w.arch.signalRow())
	case current.inLibrary():
		// Without the code, nothing tells whether it keeps a frame pointer. If it does not, callers would be skipped.
		return model.StopNoFile
	case current.mapping == nil:
		return model.StopUnknownCode
	}
	return w.followFramePointer(current, model.StopUnknownCode)
}

// enterCaller replaces a level by the one at a return address. It refuses an address that no call can have left.
func (w *walker) enterCaller(current *level, returnAddress uint64) bool {
	caller := w.levelAt(returnAddress&w.addressMask, true)
	if caller.mapping == nil || caller.Return && caller.site != nil && !caller.site.followsCall {
		return false
	}
	w.registers.set(w.arch.pc, caller.Address)
	*current = caller
	return true
}

// read returns a word of the saved stack.
func (w *walker) read(address uint64) (word uint64, saved bool) {
	at := address - w.stackStart
	if len(w.stack) < wordSize || at > uint64(len(w.stack)-wordSize) {
		return 0, false
	}
	return binary.LittleEndian.Uint64(w.stack[at:]), true
}

// mayBeOnStack tells an address that the sample would have held with more stack bytes from one that is garbage.
func (w *walker) mayBeOnStack(address uint64) bool {
	const largestStack = 64 << 20
	return address-w.stackStart < largestStack
}
