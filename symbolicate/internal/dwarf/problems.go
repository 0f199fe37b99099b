package dwarf

import (
	"fmt"
	"slices"
	"sync"
)

// problems gathers what cost detail. Thousands of units can fail alike, so each kind of
// problem makes one sentence, with one example.
type problems struct {
	lock  sync.Mutex
	kinds map[string]map[string]bool
}

// The kinds of problem. Each takes an example.
const (
	damagedUnit    = "The debug information is damaged in the unit at %s."
	damagedLines   = "The line table is damaged at %s."
	damagedSection = "A debug section cannot be decompressed: %s."
	missingSplit   = "Inlined calls are missing because no matching split debug file was found for %s."
)

func (p *problems) add(kind, example string) {
	p.lock.Lock()
	defer p.lock.Unlock()
	if p.kinds == nil {
		p.kinds = map[string]map[string]bool{}
	}
	if p.kinds[kind] == nil {
		p.kinds[kind] = map[string]bool{}
	}
	p.kinds[kind][example] = true
}

func (p *problems) addAt(kind string, offset uint64) { p.add(kind, fmt.Sprintf("offset %#x", offset)) }

func (p *problems) sentences() []string {
	var sentences []string
	for kind, examples := range p.kinds {
		first := ""
		for example := range examples {
			if first == "" || example < first {
				first = example
			}
		}
		if len(examples) > 1 {
			first = fmt.Sprintf("%s (and %d more)", first, len(examples)-1)
		}
		sentences = append(sentences, fmt.Sprintf(kind, first))
	}
	slices.Sort(sentences)
	return sentences
}
