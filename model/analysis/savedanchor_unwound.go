package analysis

import "tokay/model"

// resolveUnwound finds a saved stack in a profile whose stacks were unwound with other binaries, and so end at
// other roots. It takes the sampled stack that shares the most innermost frames, if the node's is among them.
func (s SavedAnchor) resolveUnwound(p *model.Profile, q *Query) (anchor Anchor, found bool) {
	keys, err := withLibrariesOf(p, s.Stack)
	if err != nil {
		return Anchor{}, false
	}
	belowNode := len(keys) - 1 - s.Depth
	mostShared := belowNode
	tried := newBitset(len(p.Stacks.Parent))
	for thread := range p.Threads {
		if !q.selectsThread(thread) {
			continue
		}
		for _, leaf := range q.Source.Of(&p.Threads[thread]).Stack {
			if leaf == none || tried.has(int32(leaf)) {
				continue
			}
			tried.add(int32(leaf))
			shared := sharedInnermost(p, leaf, keys)
			if shared > mostShared {
				mostShared = shared
				anchor = s.anchorAt(p, leaf)
				found = true
			}
		}
	}
	return anchor, found
}

// sharedInnermost counts the frames, from the leaf outwards, in which a stack equals a saved one.
func sharedInnermost(p *model.Profile, stack model.StackID, keys []FrameKey) int {
	shared := 0
	for stack != none && shared < len(keys) && frameKeyOf(p, p.Stacks.Frame[stack]) == keys[len(keys)-1-shared] {
		shared++
		stack = p.Stacks.Parent[stack]
	}
	return shared
}
