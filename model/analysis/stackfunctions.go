package analysis

import (
	"slices"

	"tokay/model"
)

// StackFunctions returns the functions of a recorded stack, innermost first, as a call tree shows them
// under a query's frame filters. It ignores the query's transforms, which apply to samples.
func (a *Analyzer) StackFunctions(stack model.StackID, query Query) []*Function {
	functions := a.functions()
	filter := query.frameFilter()
	var shown []*Function
	var chain []FuncID
	startsInOtherCode := false
	for ; stack != none; stack = a.profile.Stacks.Parent[stack] {
		chain = functions.appendChain(chain[:0], a.profile.Stacks.Frame[stack])
		if filter.noInlines {
			chain = chain[:1]
		}
		for _, id := range slices.Backward(chain) {
			if !filter.shows(functions.At(id)) {
				continue
			}
			startsInOtherCode = filter.ownCode && !functions.IsOwn(id)
			if startsInOtherCode {
				continue
			}
			function := functions.At(filter.rename(functions, id))
			continuesRun := function.Folded && len(shown) > 0 && shown[len(shown)-1] == function
			if !continuesRun {
				shown = append(shown, function)
			}
		}
	}
	if startsInOtherCode {
		shown = append(shown, functions.At(otherCodeIndex))
	}
	return shown
}
