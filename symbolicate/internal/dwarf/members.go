package dwarf

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"tokay/model"
)

// GCC gives no linkage name to a member function that other files cannot see: a lambda, or a member
// of a local class or of a class in an anonymous namespace. Its own name, such as "operator()", says
// little, so this file spells the rest from the entries around its declaration.

func isCallOperator(name string) bool { return strings.HasPrefix(name, "operator()") }

func isClass(tag uint16) bool { return tag == tagClass || tag == tagStructure || tag == tagUnion }

// qualifyMember puts the enclosing scopes before a call's name, if it is declared in a class.
func (n *namer) qualifyMember(call *model.Call, declaration entryRef, depth int) {
	around := n.entriesAround(declaration)
	if len(around) == 0 || !isClass(declaration.unit.tagAt(around[0].position)) {
		return
	}
	class := describe(around[0])
	isUnnamed := class.name == "" || strings.HasPrefix(class.name, "<lambda")
	className := class.name
	switch {
	case isUnnamed && (isCallOperator(call.Name) || call.Name == "_FUN" || strings.Contains(call.Name, "<lambda>")):
		className = "{lambda}"
		// A lambda's functions have no position of their own.
		call.Defined = n.definition(class)
		if call.Defined.Line != 0 {
			call.Defined.Column = class.column
		}
	case isUnnamed:
		className = "{unnamed type}"
	}
	parts := append([]string{call.Name, className}, n.scopeNames(around[1:], depth)...)
	slices.Reverse(parts)
	if name := strings.Join(parts, "::"); len(name) <= maxQualifiedLength {
		call.Name = name
	}
}

// scopeNames names some entries, innermost first. It stops at a function, whose name is qualified.
func (n *namer) scopeNames(around []entryRef, depth int) []string {
	var parts []string
	for _, at := range around {
		switch tag := at.unit.tagAt(at.position); {
		case tag == tagNamespace:
			parts = append(parts, cmp.Or(describe(at).name, "(anonymous namespace)"))
		case isClass(tag):
			parts = append(parts, cmp.Or(describe(at).name, "{unnamed type}"))
		case tag == tagSubprogram && depth < maxLocalDepth:
			return append(parts, n.call(at, depth+1).Name)
		}
	}
	return parts
}

// entriesAround returns the entries that enclose one, innermost first and without the unit's root.
func (n *namer) entriesAround(inner entryRef) []entryRef {
	var around []entryRef
	parent := entryRef{inner.unit, uint64(inner.unit.firstEntry)}
	for len(around) < maxNesting {
		children, known := n.children[parent]
		if !known {
			children = parent.unit.childrenWithChildren(parent.position)
			n.children[parent] = children
		}
		i := sort.Search(len(children), func(i int) bool { return children[i].end > inner.position })
		if i == len(children) || children[i].start >= inner.position {
			break
		}
		parent.position = children[i].start
		around = append(around, parent)
	}
	slices.Reverse(around)
	return around
}

// childrenWithChildren returns the extent in the unit of each child of an entry that has children
// itself. It leaps over them where they say where their next sibling is.
func (u *unit) childrenWithChildren(parent uint64) []span {
	if !u.info.spend(0) {
		return nil
	}
	var children []span
	var e entry
	c := u.cursor(parent)
	bytesRead := 0
	for depth := 0; c.more(); {
		start := c.at
		code := c.uleb()
		layout := u.layouts.find(code)
		switch {
		case code == 0:
			depth--
		case layout == nil:
			c.fail()
		default:
			layout.read(&c, u.encoding, &e)
			bytesRead += c.at - start
			if layout.hasChildren && depth == 1 {
				children = append(children, span{start: uint64(start)})
			}
			siblingUnit, sibling := u.follow(e[fieldSibling])
			if depth > 0 && siblingUnit == u && sibling > uint64(c.at) {
				c.seek(sibling)
			} else if layout.hasChildren {
				depth++
			}
		}
		if last := len(children) - 1; last >= 0 && children[last].end == 0 && (depth <= 1 || !c.more()) {
			children[last].end = uint64(c.at)
		}
		if depth <= 0 {
			break
		}
	}
	u.info.spend(bytesRead)
	return children
}
