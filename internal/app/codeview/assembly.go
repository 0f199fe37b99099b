package codeview

import (
	"context"
	"fmt"
	"slices"
	"sort"
	"strings"

	"tokay/app/listing"
	"tokay/internal/app/report"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/symbolicate"
)

// Assembly is one copy of a function's machine code, or the reason why it cannot be shown.
type Assembly struct {
	Arch string
	// Copies are the functions of the binary that hold the code, the heaviest first. Copy is the one in Rows.
	Copies []listing.Block
	Copy   int
	Rows   []Instruction
	// Hottest is the row to show first, and HotSpots are the rows with samples, the heaviest first.
	Hottest  int
	HotSpots []int
	// Arrows are the jumps that there is room to draw, in Lanes lanes.
	Arrows []Arrow
	Lanes  int

	// Problem says why there are no rows, and Warning why they lack names and lines.
	Problem, Warning string
	// IsPartial is set if more effort may give more.
	IsPartial bool
}

// Instruction is one row of an Assembly.
type Instruction struct {
	Address uint64
	analysis.Weights
	// The instruction reads as Text, Target and TextAfter. Target is the full name of what it refers to, or empty.
	Text, Target, TextAfter string
	// JumpsTo is the row that the instruction may jump to, or model.None.
	JumpsTo int
	// Place is in the chosen function. For code that was inlined into that, it is the place of the call.
	Place analysis.SourceLine
	// Inlined are the calls that were inlined into the chosen function here, the outermost first.
	Inlined []model.Call
	// IsForeign marks code of the function into which the chosen one was inlined.
	IsForeign bool
}

type blockKey struct {
	library *symbolicate.Result
	start   uint64
	rows    int
}

// Assembly disassembles one of a function's copies. It fails only if it is cancelled or meets a bug.
func (r *Reader) Assembly(ctx context.Context, request Request, copyIndex int) (*Assembly, error) {
	assembly := &Assembly{}
	decoded, err := assembly.disassemble(ctx, request, copyIndex)
	if isFatal(ctx, err) {
		return nil, err
	}
	if err != nil {
		assembly.Problem = report.Sentence(err)
		return assembly, nil
	}

	key := blockKey{request.library(), decoded[0].Address, len(decoded)}
	described, isKnown := r.descriptions.get(key)
	if !isKnown && key.library != nil && request.Effort > Quick {
		described, err = describe(ctx, key.library, decoded)
		if isFatal(ctx, err) {
			return nil, err
		}
		if err != nil {
			assembly.Warning = "Names and lines are missing: " + err.Error() + "."
		} else {
			r.descriptions.put(key, described)
		}
	}
	assembly.IsPartial = !isKnown && request.Effort == Quick
	assembly.annotate(decoded, described, request.function().Name)
	assembly.HotSpots = hotSpots(len(decoded), func(row int) analysis.Weights { return decoded[row].Weights })
	assembly.Arrows, assembly.Lanes = layOutArrows(assembly.Rows)
	return assembly, nil
}

// disassemble returns at least one instruction.
func (a *Assembly) disassemble(ctx context.Context, request Request, copyIndex int) ([]listing.Instruction, error) {
	copies, err := listing.Blocks(ctx, request.View, request.Function)
	if err != nil {
		return nil, err
	}
	a.Copies = copies
	a.Copy = min(copyIndex, len(copies)-1)
	decoded, err := listing.Disassemble(request.Snapshot, copies[a.Copy])
	if err != nil {
		return nil, err
	}
	a.Arch = decoded.Arch
	a.Hottest = decoded.Hottest
	return decoded.Instructions, nil
}

// describe names each instruction, and each address that one refers to.
func describe(
	ctx context.Context, library *symbolicate.Result, decoded []listing.Instruction,
) (map[uint64]model.Location, error) {
	var addresses, slots []uint64
	for i := range decoded {
		addresses = append(addresses, decoded[i].Address)
		switch reference := decoded[i].Reference; reference.Use {
		case listing.Jumps, listing.Calls:
			addresses = append(addresses, reference.Address)
		case listing.LoadsPointer:
			slots = append(slots, reference.Address)
		}
	}
	return library.Describe(ctx, addresses, slots)
}

func (a *Assembly) annotate(decoded []listing.Instruction, described map[uint64]model.Location, function string) {
	names := spellings(function, decoded, described)
	a.Rows = make([]Instruction, len(decoded))
	for i := range decoded {
		instruction := &decoded[i]
		row := &a.Rows[i]
		*row = Instruction{Address: instruction.Address, Weights: instruction.Weights, Text: instruction.Text}
		row.JumpsTo = jumpTarget(decoded, instruction.Reference)
		if row.JumpsTo == model.None && instruction.Reference.Use != 0 {
			row.nameTarget(instruction.Reference, described[instruction.Reference.Address])
		}
		// The word adds nothing, and room is short beside the source.
		row.Text = strings.Replace(row.Text, "ptr [", "[", 1)

		calls := instruction.Calls
		if calls == nil {
			calls = described[instruction.Address].Calls
		}
		row.place(calls, names)
	}
}

// spellings returns the names that a function goes by. The profile may spell an inlined one better than its
// symbol file does.
func spellings(function string, decoded []listing.Instruction, described map[uint64]model.Location) map[string]bool {
	names := map[string]bool{}
	for i := range decoded {
		sampled := decoded[i].Calls
		fromFile := described[decoded[i].Address].Calls
		for depth, call := range sampled {
			if call.Name != function {
				continue
			}
			names[function] = true
			if len(fromFile) == len(sampled) {
				names[fromFile[depth].Name] = true
			}
		}
	}
	return names
}

func jumpTarget(decoded []listing.Instruction, reference listing.Reference) int {
	if reference.Use != listing.Jumps {
		return model.None
	}
	row := sort.Search(len(decoded), func(i int) bool { return decoded[i].Address >= reference.Address })
	if row == len(decoded) || decoded[row].Address != reference.Address {
		return model.None
	}
	return row
}

// nameTarget puts a name in the place of an address. Without a name, the address stays.
func (i *Instruction) nameTarget(reference listing.Reference, target model.Location) {
	if len(target.Calls) == 0 {
		return
	}
	i.Text = strings.TrimSuffix(i.Text, reference.Operand)
	i.Target = target.Calls[0].Name
	if target.HasFunc && target.Address > target.FuncStart {
		i.TextAfter = fmt.Sprintf("+%#x", target.Address-target.FuncStart)
	}
	if reference.Use == listing.LoadsPointer {
		i.Text += "["
		i.TextAfter += "]"
	}
}

// place finds the chosen function among an instruction's calls. With no names, it is the enclosing one.
func (i *Instruction) place(calls []model.Call, names map[string]bool) {
	for depth, call := range slices.Backward(calls) {
		if names[call.Name] || len(names) == 0 && depth == 0 {
			i.Place = analysis.SourceLine{File: call.File, Line: call.Line}
			i.Inlined = calls[depth+1:]
			return
		}
	}
	i.IsForeign = len(calls) > 0
}

// HottestAt returns the heaviest row among those compiled from a line, or the first of them, or model.None.
func (a *Assembly) HottestAt(place analysis.SourceLine) int {
	isThere := func(row int) bool { return a.Rows[row].Place == place }
	if at := slices.IndexFunc(a.HotSpots, isThere); at >= 0 {
		return a.HotSpots[at]
	}
	return slices.IndexFunc(a.Rows, func(row Instruction) bool { return row.Place == place })
}

// ContinuesCall reports whether a row belongs to the same inlined call as the row before it.
func (a *Assembly) ContinuesCall(row int) bool {
	if row == 0 {
		return false
	}
	before, this := &a.Rows[row-1], &a.Rows[row]
	areInlined := len(before.Inlined) > 0 && len(this.Inlined) > 0
	return areInlined && before.Place == this.Place && before.Inlined[0].Name == this.Inlined[0].Name
}
