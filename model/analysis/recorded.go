package analysis

import "tokay/model"

// This file serves code that goes through a thread's samples in order of time, and so needs no View.

// Functions returns the table that the FuncIDs of all the Analyzer's views point into.
func (a *Analyzer) Functions() *Functions { return a.functions() }

// AppendFrame appends a frame's function and then each call that was inlined there, outermost first.
func (t *Functions) AppendFrame(chain []FuncID, frame model.FrameID) []FuncID {
	return t.appendChain(chain, frame)
}

// AnchorAt marks the call in the last frame of a stack. The stack leaf is a sampled one that starts with it.
// inline is the call's position in what AppendFrame lists.
func AnchorAt(stack model.StackID, inline int32, leaf model.StackID) Anchor {
	return Anchor{stack: stack, inline: inline, leaf: leaf}
}

// SampleUse returns a function that describes one of a thread's timing samples.
// running is for how many ms of the sample the thread ran, as a query for running time counts it.
func (a *Analyzer) SampleUse(thread int) func(row int) (_ model.CategoryID, _ model.SampleTime, running float64) {
	use := a.usageOf(thread)
	return func(row int) (model.CategoryID, model.SampleTime, float64) {
		sample := use.at(row)
		return sample.category, sample.SampleTime, sample.running * sample.length()
	}
}

// Lags returns the Lags of one thread, as Health does, but without judging its stacks.
func (a *Analyzer) Lags(thread int) []Lag {
	return a.findLags([]int{thread}, timeSet{allTime})
}
