package analysis

import (
	"fmt"
	"slices"

	"tokay/model"
)

// SavedAnchor is an Anchor in a form that can be stored as JSON. Its zero value marks Root.
type SavedAnchor struct {
	// Stack is a sampled stack that passes through the node, from its root.
	Stack []FrameKey `json:"stack,omitzero"`
	// Depth is the index in Stack of the node's frame.
	Depth int `json:"depth,omitzero"`
	// Inline is 0 for that frame's own function, and counts the calls inlined there.
	Inline int32 `json:"inline,omitzero"`
}

// SaveAnchor returns the stored form of an anchor into a profile.
func SaveAnchor(p *model.Profile, a Anchor) SavedAnchor {
	if a.leaf == none || int(a.leaf) >= len(p.Stacks.Parent) {
		return SavedAnchor{}
	}
	saved := SavedAnchor{Inline: a.inline}
	for stack := a.leaf; stack != none; stack = p.Stacks.Parent[stack] {
		saved.Stack = append(saved.Stack, frameKeyOf(p, p.Stacks.Frame[stack]))
		// A caller comes before its callee in the table.
		if stack < a.stack {
			saved.Depth++
		}
	}
	slices.Reverse(saved.Stack)
	return saved
}

// Resolve returns the anchor for use in the trees of a query, or an error that names the frame
// which the profile lacks. It reads the whole table of stacks, and so belongs on a worker.
func (s SavedAnchor) Resolve(p *model.Profile, q Query) (Anchor, error) {
	if len(s.Stack) == 0 {
		return Anchor{stack: none, leaf: none}, nil
	}
	if s.Depth < 0 || s.Depth >= len(s.Stack) {
		return Anchor{}, fmt.Errorf("a saved stack of %d frames has no depth %d", len(s.Stack), s.Depth)
	}
	if p.Meta.StackBytes > 0 {
		anchor, found := s.resolveUnwound(p, &q)
		if found {
			return anchor, nil
		}
	}
	equal, err := findStacks(p, s.Stack)
	if err != nil {
		return Anchor{}, err
	}
	return s.anchorAt(p, preferSampled(p, &q, equal)), nil
}

// anchorAt marks the node in a stack that ends as the saved one does.
func (s SavedAnchor) anchorAt(p *model.Profile, leaf model.StackID) Anchor {
	stack := leaf
	for range len(s.Stack) - 1 - s.Depth {
		stack = p.Stacks.Parent[stack]
	}
	return Anchor{stack: stack, inline: s.Inline, leaf: leaf}
}

// findStacks returns, in order, the stacks whose frames have these keys. Each thread may have its own copy.
func findStacks(p *model.Profile, keys []FrameKey) ([]model.StackID, error) {
	keys, err := withLibrariesOf(p, keys)
	if err != nil {
		return nil, err
	}
	// A partial stack is a start of the one that is wanted. The bitset spares most rows a look into the map.
	partial := newBitset(len(p.Stacks.Parent))
	lengthOf := map[model.StackID]int{none: 0}
	longest := 0
	var equal []model.StackID
	for stack, parent := range p.Stacks.Parent {
		if parent != none && !partial.has(int32(parent)) {
			continue
		}
		depth := lengthOf[parent]
		if frameKeyOf(p, p.Stacks.Frame[stack]) != keys[depth] {
			continue
		}
		if depth == len(keys)-1 {
			equal = append(equal, model.StackID(stack))
			continue
		}
		partial.add(int32(stack))
		lengthOf[model.StackID(stack)] = depth + 1
		longest = max(longest, depth+1)
	}
	if len(equal) == 0 {
		return nil, fmt.Errorf("the profile has no such stack: it lacks %s at depth %d",
			keys[longest].describe(), longest)
	}
	return equal, nil
}

// preferSampled picks among equal stacks one that the query's threads sampled, or else the first.
func preferSampled(p *model.Profile, q *Query, equal []model.StackID) model.StackID {
	if len(equal) == 1 {
		return equal[0]
	}
	for thread := range p.Threads {
		if !q.selectsThread(thread) {
			continue
		}
		for _, stack := range q.Source.Of(&p.Threads[thread]).Stack {
			if _, ok := slices.BinarySearch(equal, stack); ok {
				return stack
			}
		}
	}
	return equal[0]
}

func (q *Query) selectsThread(thread int) bool {
	return len(q.Threads) == 0 || slices.Contains(q.Threads, thread)
}
