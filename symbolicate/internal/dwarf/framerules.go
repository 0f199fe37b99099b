package dwarf

import (
	"encoding/binary"
	"strconv"

	"tokay/internal/model/unwind"
)

// Limits of one entry of an unwind table. An entry beyond them counts as damaged.
const (
	maxFrameInstructions = 1 << 20 // bytes
	maxFrameExpression   = 1 << 10 // bytes
	maxRememberedStates  = 64
)

// The call frame instructions of DWARF 5, section 6.4.2, and GNU's additions.
// The first two and cfaOffset keep an operand in their low six bits.
const (
	cfaAdvance           = 0x40
	cfaRestore           = 0xc0
	cfaNop               = 0x00
	cfaSetLocation       = 0x01
	cfaAdvance1          = 0x02
	cfaAdvance2          = 0x03
	cfaAdvance4          = 0x04
	cfaOffsetExtended    = 0x05
	cfaRestoreExtended   = 0x06
	cfaSameValue         = 0x08
	cfaRegister          = 0x09
	cfaRememberState     = 0x0a
	cfaRestoreState      = 0x0b
	cfaDefine            = 0x0c
	cfaDefineRegister    = 0x0d
	cfaDefineOffset      = 0x0e
	cfaDefineExpression  = 0x0f
	cfaExpression        = 0x10
	cfaOffsetSigned      = 0x11
	cfaDefineSigned      = 0x12
	cfaDefineOffsetSign  = 0x13
	cfaValueOffset       = 0x14
	cfaValueOffsetSigned = 0x15
	cfaValueExpression   = 0x16
	cfaNegateSigningByPC = 0x2c
	cfaNegateSigning     = 0x2d
	cfaArgumentsSize     = 0x2e
	cfaNegativeOffset    = 0x2f
)

// frameState is one row of the table that an entry's instructions describe.
type frameState struct {
	cfa            unwind.Rule
	registers      [unwind.MaxRegisters]unwind.Rule
	returnRegister uint8
	signal         bool
}

// key is equal for equal states. It is far shorter than the state, and so quicker to hash.
func (s *frameState) key() string {
	key := make([]byte, 0, 128)
	key = strconv.AppendBool(append(key, s.returnRegister), s.signal)
	key = appendRule(key, &s.cfa)
	for register := range s.registers {
		if s.registers[register].Kind != unwind.SameValue {
			key = appendRule(append(key, byte(register)), &s.registers[register])
		}
	}
	return string(key)
}

func appendRule(key []byte, rule *unwind.Rule) []byte {
	key = append(key, byte(rule.Kind), rule.Register)
	key = binary.AppendVarint(key, rule.Offset)
	key = binary.AppendUvarint(key, uint64(len(rule.Expression)))
	return append(key, rule.Expression...)
}

func (s *frameState) row() *unwind.Row {
	row := &unwind.Row{CFA: s.cfa, Return: s.registers[s.returnRegister], Signal: s.signal}
	if row.Return.Kind == unwind.SameValue {
		row.Return = unwind.Rule{Kind: unwind.InRegister, Register: s.returnRegister}
	}
	for register, rule := range s.registers {
		if rule.Kind != unwind.SameValue && uint8(register) != s.returnRegister {
			row.Saved = append(row.Saved, unwind.SavedRegister{Register: uint8(register), Rule: rule})
		}
	}
	return row
}

// frameProgram runs the instructions of one entry.
type frameProgram struct {
	cursor
	table    *frameTable
	common   *cie
	location uint64
	state    frameState
	// initial is the state after the cie's instructions.
	initial    frameState
	remembered []frameState
}

// stateAt returns the rules at an address that an entry covers. It reports false if the entry is damaged.
func (t *frameTable) stateAt(entry fde, address uint64) (frameState, bool) {
	common := entry.common
	size := len(entry.instructions.data) - entry.instructions.at
	if size > maxFrameInstructions || common.returnRegister >= unwind.MaxRegisters {
		return frameState{}, false
	}
	p := frameProgram{table: t, common: common, location: entry.Start}
	p.state.returnRegister = uint8(common.returnRegister)
	p.state.signal = common.signal
	commonIsWhole := p.run(common.instructions, address)
	p.initial = p.state
	entryIsWhole := p.run(entry.instructions, address)
	return p.state, commonIsWhole && entryIsWhole
}

// run stops once the location has passed an address.
func (p *frameProgram) run(instructions cursor, address uint64) bool {
	const operandBits = 0x3f
	p.cursor = instructions
	for p.more() && p.location <= address {
		op := p.byte()
		operand := uint64(op & operandBits)
		switch op &^ operandBits {
		case cfaAdvance:
			p.location += operand * p.common.codeAlignment
		case cfaOffset:
			p.setOffset(operand, unwind.AtOffset, int64(p.uleb()))
		case cfaRestore:
			p.restore(operand)
		default:
			p.step(op)
		}
	}
	return !p.failed
}

func (p *frameProgram) step(op byte) {
	switch op {
	case cfaNop:
	case cfaNegateSigning, cfaNegateSigningByPC: // The unwinder takes the signature off every return address.
	case cfaArgumentsSize:
		p.uleb()
	case cfaSetLocation:
		p.location = p.table.readAddress(&p.cursor, p.common)
	case cfaAdvance1, cfaAdvance2, cfaAdvance4:
		p.location += p.uint(1<<(op-cfaAdvance1)) * p.common.codeAlignment
	case cfaRememberState:
		p.rememberState()
	case cfaRestoreState:
		p.restoreState()
	case cfaDefine, cfaDefineSigned, cfaDefineRegister, cfaDefineOffset, cfaDefineOffsetSign, cfaDefineExpression:
		p.defineFrameAddress(op)
	default:
		p.defineRegister(op, p.uleb())
	}
}

func (p *frameProgram) defineFrameAddress(op byte) {
	cfa := &p.state.cfa
	if op == cfaDefine || op == cfaDefineSigned || op == cfaDefineRegister {
		cfa.Kind = unwind.InRegister
		cfa.Register = p.register()
		cfa.Expression = ""
	}
	switch op {
	case cfaDefine, cfaDefineOffset:
		cfa.Offset = int64(p.uleb())
	case cfaDefineSigned, cfaDefineOffsetSign:
		cfa.Offset = p.sleb() * p.common.dataAlignment
	case cfaDefineExpression:
		cfa.Kind = unwind.IsExpression
		cfa.Expression = p.expression()
	}
}

func (p *frameProgram) defineRegister(op byte, register uint64) {
	switch op {
	case cfaOffsetExtended:
		p.setOffset(register, unwind.AtOffset, int64(p.uleb()))
	case cfaOffsetSigned:
		p.setOffset(register, unwind.AtOffset, p.sleb())
	case cfaNegativeOffset:
		p.setOffset(register, unwind.AtOffset, -int64(p.uleb()))
	case cfaValueOffset:
		p.setOffset(register, unwind.IsOffset, int64(p.uleb()))
	case cfaValueOffsetSigned:
		p.setOffset(register, unwind.IsOffset, p.sleb())
	case cfaRestoreExtended:
		p.restore(register)
	case cfaUndefined:
		p.set(register, unwind.Rule{Kind: unwind.Undefined})
	case cfaSameValue:
		p.set(register, unwind.Rule{Kind: unwind.SameValue})
	case cfaRegister:
		p.set(register, unwind.Rule{Kind: unwind.InRegister, Register: p.register()})
	case cfaExpression:
		p.set(register, unwind.Rule{Kind: unwind.AtExpression, Expression: p.expression()})
	case cfaValueExpression:
		p.set(register, unwind.Rule{Kind: unwind.IsExpression, Expression: p.expression()})
	default:
		p.fail()
	}
}

// set ignores the vector registers, on which no caller's frame depends.
func (p *frameProgram) set(register uint64, rule unwind.Rule) {
	if register < unwind.MaxRegisters {
		p.state.registers[register] = rule
	}
}

func (p *frameProgram) setOffset(register uint64, kind unwind.RuleKind, factored int64) {
	p.set(register, unwind.Rule{Kind: kind, Offset: factored * p.common.dataAlignment})
}

func (p *frameProgram) restore(register uint64) {
	if register < unwind.MaxRegisters {
		p.state.registers[register] = p.initial.registers[register]
	}
}

func (p *frameProgram) rememberState() {
	if len(p.remembered) == maxRememberedStates {
		p.fail()
		return
	}
	p.remembered = append(p.remembered, p.state)
}

func (p *frameProgram) restoreState() {
	last := len(p.remembered) - 1
	if last < 0 {
		p.fail()
		return
	}
	p.state = p.remembered[last]
	p.remembered = p.remembered[:last]
}

// register reads a register's number. All those that are not followed become one whose value is never known.
func (p *frameProgram) register() uint8 { return uint8(min(p.uleb(), unwind.MaxRegisters)) }

// expression reads a block, and returns a copy of it.
func (p *frameProgram) expression() string {
	size := p.uleb()
	if size > maxFrameExpression {
		p.fail()
		return ""
	}
	return string(p.take(size))
}
