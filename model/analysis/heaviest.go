package analysis

import "context"

// Heaviest follows the heaviest child from a node for as long as that outweighs the time
// which stops there, and returns the last node.
func (t *Tree) Heaviest(id NodeID) NodeID {
	for {
		next := t.heaviestChild(id)
		if next == Root {
			return id
		}
		id = next
	}
}

func (t *Tree) heaviestChild(id NodeID) NodeID {
	t.mu.Lock()
	defer t.mu.Unlock()
	children := t.children(id)
	if len(children) == 0 || t.nodes[children[0]].total.magnitude() < t.nodes[id].ending.magnitude() {
		return Root
	}
	return children[0]
}

// HeaviestOf returns a function's heaviest node, or Root if it is in no sample. In an inverted
// tree that is its top row, if it has one.
func (t *Tree) HeaviestOf(ctx context.Context, fn FuncID) (NodeID, error) {
	if t.inverted {
		for _, id := range t.Children(Root) {
			if t.Node(id).Func == fn {
				return id, nil
			}
		}
	}
	row, err := t.view.heaviestRowOf(ctx, fn)
	if row == none {
		return Root, err
	}
	id, _ := t.Find(t.view.anchorOf(row))
	return id, nil
}

// heaviestRowOf returns a row of a function's heaviest call path. It tells paths apart by a
// hash, which spares it from opening every node that the function is under.
func (v *View) heaviestRowOf(ctx context.Context, fn FuncID) (int32, error) {
	type path struct {
		row   int32
		total amount
	}
	var (
		s       = v.shape
		paths   []path
		indexOf = map[uint64]int{}
		hashes  = []uint64{0}
	)
	err := v.eachRowByDepth(ctx, func(row int32, depth int, total amount) {
		hash := (hashes[depth] ^ hashes[depth]>>29 + uint64(s.fn[row]) + 1) * 0x9e3779b97f4a7c15
		hashes = append(hashes[:depth+1], hash)
		if s.fn[row] != fn {
			return
		}
		index, ok := indexOf[hash]
		if !ok {
			index = len(paths)
			indexOf[hash] = index
			paths = append(paths, path{row: row})
		}
		paths[index].total = paths[index].total.plus(total)
	})
	best := path{row: none}
	for _, p := range paths {
		if err == nil && (best.row == none || p.total.magnitude() > best.total.magnitude()) {
			best = p
		}
	}
	return best.row, err
}
