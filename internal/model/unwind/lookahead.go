package unwind

// effect is what one instruction does to the flow of control and to the stack.
type effect struct {
	kind effectKind
	size int
	// target is how far a jump leads from the instruction's start.
	target int64
	// moveSP is added to the stack pointer.
	moveSP int64
	// scramblesSP is set if the stack pointer gets a value that the code does not say.
	scramblesSP bool
	// These are set if the frame pointer or arm64's link register is loaded from the stack. They are offsets
	// from the stack pointer as it was before the instruction.
	loadsFP, loadsLink *int64
}

type effectKind uint8

const (
	unknownEffect effectKind = iota // it cannot be decoded, or goes where the code does not say
	goesOn                          // conditional jumps too, since either way leads to the same frame
	jumps
	returns // or jumps to another function, as a stub of the PLT does
	calls
	setsFP     // it points the frame pointer at the frame
	savesLink  // it stores arm64's link register, which so still holds the return address
	restoresSP // it sets the stack pointer from the frame pointer
)

// maxLookAhead is how many instructions are followed.
const maxLookAhead = 400

// prospect is what the instructions that have been followed will do to the stack.
type prospect struct {
	moved int64 // how far the stack pointer will have moved
	// lost is set once that is no longer known.
	lost bool
	// fpAt and linkAt are set if those registers will be loaded. They count from the present stack pointer.
	fpAt, linkAt *int64
}

func (p *prospect) add(next effect) {
	if next.loadsFP != nil {
		p.fpAt = new(p.moved + *next.loadsFP)
	}
	if next.loadsLink != nil {
		p.linkAt = new(p.moved + *next.loadsLink)
	}
	p.lost = p.lost || next.scramblesSP
	if next.kind == goesOn {
		p.moved += next.moveSP
	}
}

// follow returns the first instruction from a position on that tells something of the frame.
func (a *Arch) follow(binary Binary, position uint64) (effectKind, prospect) {
	const longestInstruction = 15
	var ahead prospect
	for range maxLookAhead {
		next := a.effectOf(binary.Code(position, longestInstruction))
		ahead.add(next)
		switch next.kind {
		case goesOn:
			position += uint64(next.size)
		case jumps:
			position += uint64(next.target)
		default:
			return next.kind, ahead
		}
	}
	return unknownEffect, ahead
}

// lookAhead corrects the facts of an interrupted instruction by the code that comes next.
// That serves for prologues, epilogues, functions without a frame, and the PLT, for which lld writes no table.
func (a *Arch) lookAhead(binary Binary, position uint64, knowsStart bool, facts *codeFacts) {
	last, ahead := a.follow(binary, position)
	switch last {
	case calls:
		return
	case restoresSP:
		facts.hasFrame = true
		return
	case unknownEffect:
		facts.hasFrame = facts.hasFrame && knowsStart
		return
	case setsFP, savesLink:
		// This is the prologue of the function itself, or of one that it jumps to.
		if a == x86 {
			ahead.moved += wordSize // The caller's frame pointer has been pushed by then.
		} else {
			ahead.moved = max(ahead.moved, 0)
			facts.losesSP = true // Nothing tells how much room the prologue has made already.
		}
	}
	facts.hasFrame = false
	if !ahead.lost {
		facts.row = a.rowBeforeReturn(ahead)
	}
}

// rowBeforeReturn gives the rules for code that will be where its function began once the prospect has come true.
func (a *Arch) rowBeforeReturn(ahead prospect) *Row {
	row := a.entryRow()
	row.CFA.Offset += ahead.moved
	if ahead.fpAt != nil {
		row.Saved = []SavedRegister{{a.fp, Rule{Kind: AtOffset, Offset: *ahead.fpAt - row.CFA.Offset}}}
	}
	if ahead.linkAt != nil {
		row.Return = Rule{Kind: AtOffset, Offset: *ahead.linkAt - row.CFA.Offset}
	}
	return &row
}
