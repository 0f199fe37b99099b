package macho

import (
	"tokay/symbolicate/internal/le"
	"tokay/symbolicate/internal/object"
)

// unlistedExports returns the exports at whose addresses the symbol table has nothing.
func (f *file) unlistedExports(listed []object.Symbol) (symbols []object.Symbol) {
	known := make(map[uint64]bool, len(listed))
	for _, s := range listed {
		known[s.Address] = known[s.Address] || s.Name != ""
	}
	command, at := f.commands[cmdExportTrie], uint64(8)
	if command == nil {
		command, at = f.commands[cmdDyldInfo], 40
	}
	text := f.section("__text")
	for _, s := range readExportTrie(f.data.Slice(command.U32(at), command.U32(at+4))) {
		if s.Address = f.codeAddress(s.Address); !known[s.Address] && text != nil && text.holds(f.base+s.Address) {
			symbols = append(symbols, s)
		}
	}
	return symbols
}

// readExportTrie lists what the loader can find in a binary.
func readExportTrie(trie le.Bytes) (exports []object.Symbol) {
	const (
		notAnAddress = 0x0b // thread-local, absolute or re-exported
		// maxGrowth bounds the text that shared prefixes and cycles can spell.
		maxGrowth = 256
	)
	type node struct {
		offset uint64
		name   string
	}
	visited := make([]bool, len(trie))
	budget := maxGrowth * len(trie)
	for pending := []node{{}}; len(pending) > 0 && budget > 0; {
		n := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if n.offset >= uint64(len(trie)) || visited[n.offset] {
			continue
		}
		visited[n.offset] = true
		c := cursor{trie[n.offset:]}
		if export := (cursor{c.take(c.uleb())}); len(export.rest) > 0 && export.uleb()&notAnAddress == 0 {
			exports = append(exports, object.Symbol{Address: export.uleb(), Name: sourceName(n.name)})
		}
		for range c.take(1).U8(0) {
			edge := c.rest.View(0)
			c.take(uint64(len(edge)) + 1)
			pending = append(pending, node{c.uleb(), n.name + edge})
			budget -= len(n.name) + len(edge) + maxGrowth
		}
	}
	return exports
}
