package perfdata

import (
	"encoding/binary"

	"tokay/model"
)

// chainID indexes chains.links. A chain is a stack of run-time addresses, before any mapping is applied.
type chainID int32

const noChain chainID = -1

// link is the innermost frame of a chain. It has no padding, which makes it a quick key.
type link struct {
	pc     uint64
	caller chainID
	// isReturn is set for a return address, and not where the thread was interrupted.
	isReturn bool
	stop     model.Stop
	inKernel bool
	isIdle   bool // the CPU had nothing to run
}

// chains is a prefix tree of all the chains of a recording.
type chains struct {
	links []link
	ids   map[link]chainID
	// These hold the chains that were added last, outermost first. The next one mostly starts alike.
	lastKernel, lastUser []chainID
}

func newChains() *chains { return &chains{ids: map[link]chainID{}} }

// add returns the chain of some frames, which come innermost first. Their callers are ignored.
func (c *chains) add(frames []link, last *[]chainID) chainID {
	id := noChain
	for depth := range frames {
		wanted := frames[len(frames)-1-depth]
		wanted.caller = id
		if depth < len(*last) && c.links[(*last)[depth]] == wanted {
			id = (*last)[depth]
			continue
		}
		var known bool
		id, known = c.ids[wanted]
		if !known {
			id = chainID(len(c.links))
			c.ids[wanted] = id
			c.links = append(c.links, wanted)
		}
		*last = append((*last)[:depth], id)
	}
	return id
}

// A recorded chain holds these markers, which say whose addresses follow.
const (
	contextKernel = 1<<64 - 128
	contextUser   = 1<<64 - 512
	firstContext  = 1<<64 - 4095
)

// splitChain holds the frames of one sample, innermost first.
type splitChain struct {
	kernel, user []link
	isIdle       bool
}

// fill replaces the frames with a sample's. It leaves out those of a guest or a hypervisor.
func (c *splitChain) fill(s *sampleRecord, mode uint16) {
	c.kernel = c.kernel[:0]
	c.user = c.user[:0]
	c.isIdle = s.isIdle()
	sampled := uint64(firstContext)
	switch mode {
	case modeKernel:
		sampled = contextKernel
	case modeUser:
		sampled = contextUser
	}
	context := sampled
	for rest := s.chain; len(rest) > 0; rest = rest[8:] {
		pc := binary.LittleEndian.Uint64(rest)
		if pc >= firstContext {
			context = pc
		} else {
			c.push(context, pc)
		}
	}
	// A chain lacks the sampled address if its side was left out, as the user's is for DWARF.
	lacksIP := sampled == contextKernel && len(c.kernel) == 0 || sampled == contextUser && len(c.user) == 0
	if lacksIP && s.ip != 0 {
		c.push(sampled, s.ip)
	}
}

func (c *splitChain) push(context, pc uint64) {
	switch context {
	case contextKernel:
		c.kernel = append(c.kernel, link{pc: pc, isReturn: len(c.kernel) > 0, inKernel: true, isIdle: c.isIdle})
	case contextUser:
		c.user = append(c.user, link{pc: pc, isReturn: len(c.user) > 0})
	}
}
