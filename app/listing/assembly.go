package listing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sort"

	"tokay/app"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/symbolicate"
)

const (
	// maxCode is above the size of the largest interpreter loops.
	maxCode = 4 << 20
	// longestInstruction lets a function of unknown size include its last sampled instruction.
	longestInstruction = 16
)

var errNotNative = errors.New("this function has no machine code in a library")

// Block is one function of the binary in which samples of the chosen function lie. There
// are several if the compiler inlined, cloned or split it.
type Block struct {
	Name  string // of the enclosing function
	Total float64
	// TotalMs is the duration of the same samples, or 0 if the weights are bytes.
	TotalMs float64

	lib         model.LibID
	start, size uint64
	sampled     []analysis.AddressWeights
}

// Blocks lists where a function's sampled code lies, heaviest first. It reads no file.
func Blocks(ctx context.Context, view *analysis.View, fn analysis.FuncID) ([]Block, error) {
	addresses, err := view.Addresses(ctx, fn)
	if err != nil {
		return nil, err
	}
	type key struct {
		lib   model.LibID
		start uint64
	}
	var blocks []Block
	index := map[key]int{}
	for _, address := range addresses {
		at := key{address.Lib, address.Address}
		if address.HasFunc && address.FuncStart <= address.Address {
			at.start = address.FuncStart
		}
		if _, known := index[at]; !known {
			index[at] = len(blocks)
			blocks = append(blocks, Block{Name: app.FunctionName(&address.Location), lib: at.lib, start: at.start})
		}
		block := &blocks[index[at]]
		block.Total += address.Total
		block.TotalMs += address.TotalMs
		block.sampled = append(block.sampled, address)
		block.size = max(block.size, address.FuncSize)
		if address.Address-at.start >= block.size {
			block.size = address.Address - at.start + longestInstruction
		}
	}
	if len(blocks) == 0 {
		return nil, errNotNative
	}
	slices.SortStableFunc(blocks, func(a, b Block) int {
		return cmp.Or(cmp.Compare(b.TotalMs, a.TotalMs), cmp.Compare(b.Total, a.Total))
	})
	return blocks, nil
}

// Assembly is one Block, disassembled.
type Assembly struct {
	Arch         string
	Instructions []Instruction
	Hottest      int // the index of the instruction to show first
}

// Instruction is one line of assembly.
type Instruction struct {
	Address uint64
	Text    string // in Intel syntax for x86; the bytes in hex where the disassembler has no answer
	analysis.Weights
	// Source is known for sampled instructions only.
	Source analysis.SourceLine
	// Calls is known for those too. It holds the enclosing function and then each inlined call.
	Calls []model.Call
	// Reference is the address that the instruction names, if any.
	Reference Reference

	code []byte
}

// Reference is an address in an instruction. The zero value is no reference.
type Reference struct {
	Use     Use
	Address uint64
	// Operand is the part of the instruction's Text that stands for the address.
	Operand string
}

// Use is what an instruction does with an address.
type Use uint8

// The uses.
const (
	Jumps Use = iota + 1
	Calls
	// LoadsPointer reads a pointer there, often to call or jump through it.
	LoadsPointer
)

// Disassemble reads a block from its library's binary, which a symbol file cannot replace.
func Disassemble(snapshot *app.Snapshot, block Block) (*Assembly, error) {
	code, err := snapshot.Libraries[block.lib].Code(block.start, min(block.size, maxCode))
	if err != nil {
		return nil, err
	}
	assembly := &Assembly{Arch: code.Arch, Instructions: decode(code)}
	for _, address := range block.sampled {
		assembly.weigh(address)
	}
	return assembly, nil
}

func decode(code *symbolicate.Code) []Instruction {
	var instructions []Instruction
	next := decoderFor(code.Arch)
	for address, rest := code.Address, code.Bytes; len(rest) > 0; {
		text, size, reference := next(rest, address)
		size = min(size, len(rest))
		if text == "" {
			text = fmt.Sprintf(".byte % x", rest[:size])
		}
		instructions = append(instructions, Instruction{Address: address, Text: text, Reference: reference, code: rest[:size]})
		address += uint64(size)
		rest = rest[size:]
	}
	return instructions
}

// weigh gives a sampled address to the instruction that holds it: a caller's lies inside the call.
func (a *Assembly) weigh(sampled analysis.AddressWeights) {
	index := sort.Search(len(a.Instructions), func(i int) bool {
		return a.Instructions[i].Address+uint64(len(a.Instructions[i].code)) > sampled.Address
	})
	if index == len(a.Instructions) {
		return
	}
	instruction := &a.Instructions[index]
	instruction.Self += sampled.Self
	instruction.Total += sampled.Total
	instruction.SelfMs += sampled.SelfMs
	instruction.TotalMs += sampled.TotalMs
	if calls := sampled.Calls; len(calls) > 0 {
		instruction.Calls = calls
		instruction.Source = analysis.SourceLine{File: calls[len(calls)-1].File, Line: calls[len(calls)-1].Line}
	}
	if analysis.ByTotal(instruction.Weights, a.Instructions[a.Hottest].Weights) < 0 {
		a.Hottest = index
	}
}
