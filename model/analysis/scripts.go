package analysis

import (
	"context"

	"tokay/model"
)

// Pieces sums a script function's samples by the pieces of its text, such as the rows into which a long line
// is cut. pieceOf returns a number for the piece that holds a place. Pieces without samples have no entry.
func (v *View) Pieces(ctx context.Context, fn FuncID, pieceOf func(model.ScriptPlace) int) (map[int]Weights, error) {
	s := v.shape
	pieces, tallies, err := tallyPositions(ctx, v,
		func(row int32) bool { return s.fn[row] == fn && s.frame(row).Func != none },
		func(row int32) int { return pieceOf(v.place(row)) })
	if err != nil {
		return nil, err
	}
	return v.weightsByKey(pieces, tallies), nil
}

// Scripts sums the samples by script. scriptOf returns a number for the script of a recorded function, or
// model.None. Self is the time in which one of the script's functions was the innermost frame.
func (v *View) Scripts(ctx context.Context, scriptOf func(model.FuncID) int) (map[int]Weights, error) {
	s := v.shape
	scripts, tallies, err := tallyPositions(ctx, v,
		func(row int32) bool { return s.frame(row).Func != none && scriptOf(s.frame(row).Func) != none },
		func(row int32) int { return scriptOf(s.frame(row).Func) })
	if err != nil {
		return nil, err
	}
	return v.weightsByKey(scripts, tallies), nil
}

func (v *View) weightsByKey(keys []int, tallies []tally) map[int]Weights {
	weights := map[int]Weights{}
	for i, key := range keys {
		if t := &tallies[i]; t.sampled() {
			weights[key] = v.weightsOf(t)
		}
	}
	return weights
}
