package unwind

import "tokay/model"

// Limits of an expression. Real ones take a dozen steps.
const (
	maxExpressionSteps = 256
	maxExpressionDepth = 32
)

// The operations of DWARF 5, section 2.5.1, apart from binaryOperations.
const (
	opDeref      = 0x06
	opConst1u    = 0x08
	opConst8s    = 0x0f
	opConstu     = 0x10
	opConsts     = 0x11
	opDup        = 0x12
	opDrop       = 0x13
	opOver       = 0x14
	opPick       = 0x15
	opSwap       = 0x16
	opRot        = 0x17
	opAbs        = 0x19
	opNeg        = 0x1f
	opNot        = 0x20
	opPlusUconst = 0x23
	opBra        = 0x28
	opSkip       = 0x2f
	opLit0       = 0x30
	opLit31      = 0x4f
	opBreg0      = 0x70
	opBreg31     = 0x8f
	opBregx      = 0x92
	opDerefSize  = 0x94
	opNop        = 0x96
)

// binaryOperations take two values off the stack and put one back. Dividing by zero gives zero.
var binaryOperations = [256]func(a, b int64) int64{
	0x1a: func(a, b int64) int64 { return a & b },
	0x1b: divide,
	0x1c: func(a, b int64) int64 { return a - b },
	0x1d: func(a, b int64) int64 { return int64(uint64(a) % max(uint64(b), 1)) },
	0x1e: func(a, b int64) int64 { return a * b },
	0x21: func(a, b int64) int64 { return a | b },
	0x22: func(a, b int64) int64 { return a + b },
	0x24: func(a, b int64) int64 { return a << uint64(b) },
	0x25: func(a, b int64) int64 { return int64(uint64(a) >> uint64(b)) },
	0x26: func(a, b int64) int64 { return a >> uint64(b) },
	0x27: func(a, b int64) int64 { return a ^ b },
	0x29: func(a, b int64) int64 { return oneIf(a == b) },
	0x2a: func(a, b int64) int64 { return oneIf(a >= b) },
	0x2b: func(a, b int64) int64 { return oneIf(a > b) },
	0x2c: func(a, b int64) int64 { return oneIf(a <= b) },
	0x2d: func(a, b int64) int64 { return oneIf(a < b) },
	0x2e: func(a, b int64) int64 { return oneIf(a != b) },
}

func divide(a, b int64) int64 {
	if b == 0 {
		return 0
	}
	return a / b
}

func oneIf(condition bool) int64 {
	if condition {
		return 1
	}
	return 0
}

// evaluation is one run of an expression. After a failure its methods give zeros, so it is checked once a step.
type evaluation struct {
	walker *walker
	code   string
	at     int
	values [maxExpressionDepth]int64
	depth  int
	stop   model.Stop
}

// evaluate runs a DWARF expression on a stack that starts with some values.
func (w *walker) evaluate(expression string, start ...uint64) (uint64, model.Stop) {
	e := evaluation{walker: w, code: expression}
	for _, value := range start {
		e.push(int64(value))
	}
	for steps := 0; e.at < len(e.code) && e.stop == model.NoStop; steps++ {
		if steps == maxExpressionSteps {
			return 0, model.StopBadTable
		}
		e.step(byte(e.fixed(1, false)))
	}
	result := e.pop()
	return uint64(result), e.stop
}

func (e *evaluation) step(op byte) {
	switch {
	case op >= opLit0 && op <= opLit31:
		e.push(int64(op - opLit0))
	case op >= opConst1u && op <= opConst8s:
		e.push(e.fixed(1<<((op-opConst1u)/2), op%2 == 1))
	case op >= opBreg0 && op <= opBreg31:
		e.pushRegister(int64(op - opBreg0))
	case binaryOperations[op] != nil:
		second := e.pop()
		first := e.pop()
		e.push(binaryOperations[op](first, second))
	default:
		e.stepOther(op)
	}
}

func (e *evaluation) stepOther(op byte) {
	switch op {
	case opDeref:
		e.dereference(wordSize)
	case opDerefSize:
		e.dereference(e.fixed(1, false))
	case opConstu, opConsts:
		e.push(e.leb128(op == opConsts))
	case opBregx:
		e.pushRegister(e.leb128(false))
	case opDup:
		e.pick(0)
	case opOver:
		e.pick(1)
	case opPick:
		e.pick(int(e.fixed(1, false)))
	case opDrop:
		e.pop()
	case opSwap:
		e.sink(1)
	case opRot:
		e.sink(2)
	case opAbs:
		value := e.pop()
		e.push(max(value, -value))
	case opNeg:
		e.push(-e.pop())
	case opNot:
		e.push(^e.pop())
	case opPlusUconst:
		e.push(e.pop() + e.leb128(false))
	case opSkip:
		e.jumpIf(true)
	case opBra:
		e.jumpIf(e.pop() != 0)
	case opNop:
	default:
		e.fail()
	}
}

func (e *evaluation) fail() {
	if e.stop == model.NoStop {
		e.stop = model.StopBadTable
	}
}

func (e *evaluation) push(value int64) {
	if e.depth == len(e.values) {
		e.fail()
		return
	}
	e.values[e.depth] = value
	e.depth++
}

func (e *evaluation) pop() int64 {
	if e.depth == 0 {
		e.fail()
		return 0
	}
	e.depth--
	return e.values[e.depth]
}

// pick pushes a copy of the value that lies some places under the top.
func (e *evaluation) pick(places int) {
	if places >= e.depth {
		e.fail()
		return
	}
	e.push(e.values[e.depth-1-places])
}

// sink moves the top value down by some places.
func (e *evaluation) sink(places int) {
	if places >= e.depth {
		e.fail()
		return
	}
	moved := e.values[e.depth-1-places : e.depth]
	top := moved[places]
	copy(moved[1:], moved)
	moved[0] = top
}

// pushRegister pushes a register's value plus the offset that comes next in the code.
func (e *evaluation) pushRegister(register int64) {
	value, known := e.walker.registers.get(uint8(min(uint64(register), noRegister)))
	if !known {
		e.fail()
	}
	e.push(int64(value) + e.leb128(true))
}

func (e *evaluation) dereference(size int64) {
	address := e.pop()
	if size > wordSize || e.stop != model.NoStop {
		e.fail()
		return
	}
	var word uint64
	word, e.stop = e.walker.load(uint64(address))
	e.push(int64(word & (1<<(8*size) - 1)))
}

func (e *evaluation) jumpIf(taken bool) {
	distance := int(e.fixed(2, true))
	if !taken {
		return
	}
	if e.at+distance < 0 || e.at+distance > len(e.code) {
		e.fail()
		return
	}
	e.at += distance
}

// fixed reads a little-endian operand of some bytes.
func (e *evaluation) fixed(size int, signed bool) int64 {
	if e.at+size > len(e.code) {
		e.fail()
		return 0
	}
	var value int64
	for i := range size {
		value |= int64(e.code[e.at+i]) << (8 * i)
	}
	e.at += size
	return extended(value, 8*size, signed)
}

func (e *evaluation) leb128(signed bool) int64 {
	var value int64
	for width := 7; width < 64+7; width += 7 {
		part := e.fixed(1, false)
		value |= part & 0x7f << (width - 7)
		if part < 0x80 {
			return extended(value, width, signed)
		}
	}
	e.fail()
	return 0
}

// extended fills the bits above a width with the sign.
func extended(value int64, width int, signed bool) int64 {
	if !signed || width >= 64 {
		return value
	}
	return value << (64 - width) >> (64 - width)
}
