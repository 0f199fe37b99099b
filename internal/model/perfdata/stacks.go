package perfdata

import (
	"strconv"

	"tokay/internal/model/importing"
	"tokay/model"
)

// The categories that perf.data adds. The idle one comes last, because it is listed only if a CPU was idle.
const (
	categoryJIT = importing.FirstOwnCategory + iota
	categoryIdle
)

var categories = importing.NativeCategories(
	model.Category{Name: "JIT", Color: "green"},
	importing.Idle,
)

// stackMaker turns chains of run-time addresses into the profile's stacks.
type stackMaker struct {
	builder *model.Builder
	links   []link
	// made holds, for each link, the stack that it last stood for.
	made []madeStack
	// onTop holds the stacks that have a kernel chain on top of one in user space.
	onTop map[kernelCall]model.StackID
	path  []chainID
	// unplacedKernel is set if there are frames in a kernel of which no address is known.
	unplacedKernel bool
	// unplacedUser is set if a thread was interrupted at an address of its own at which nothing is mapped.
	unplacedUser bool
}

// madeStack holds for as long as the mappings and the stack beneath the chain stay the same.
type madeStack struct {
	space       *addressSpace
	root, stack model.StackID
	isSet       bool
}

type kernelCall struct {
	space  *addressSpace
	root   model.StackID
	kernel chainID
}

func newStackMaker(builder *model.Builder, links []link) *stackMaker {
	return &stackMaker{
		builder: builder, links: links,
		made: make([]madeStack, len(links)), onTop: map[kernelCall]model.StackID{},
	}
}

// stackOf also notes the stack in the sample.
func (m *stackMaker) stackOf(s *sample) model.StackID {
	s.stack = m.join(s)
	return s.stack
}

// join puts the kernel's frames on top of the user's.
func (m *stackMaker) join(s *sample) model.StackID {
	user := m.extend(model.None, s.user, s.userSpace)
	if s.kernel == noChain {
		return user
	}
	call := kernelCall{s.kernelSpace, user, s.kernel}
	stack, known := m.onTop[call]
	if !known {
		stack = m.extend(user, s.kernel, s.kernelSpace)
		m.onTop[call] = stack
	}
	return stack
}

// extend returns the stack in which root calls a chain.
func (m *stackMaker) extend(root model.StackID, chain chainID, space *addressSpace) model.StackID {
	stack := root
	m.path = m.path[:0]
	for id := chain; id != noChain; id = m.links[id].caller {
		made := m.made[id]
		if made.isSet && made.space == space && made.root == root {
			stack = made.stack
			break
		}
		m.path = append(m.path, id)
	}
	for i := len(m.path) - 1; i >= 0; i-- {
		id := m.path[i]
		l := m.links[id]
		mapped := space.find(l.pc)
		// Where code keeps no frame pointer, the kernel takes whatever it finds for the outermost callers.
		isGarbage := mapped == nil && stack == model.None && l.isReturn && !l.inKernel
		if !isGarbage {
			stack = m.builder.Stack(stack, m.frameOf(l, space, mapped))
		}
		m.made[id] = madeStack{space: space, root: root, stack: stack, isSet: true}
	}
	return stack
}

func (m *stackMaker) frameOf(l link, space *addressSpace, mapped *mapping) model.FrameID {
	frame := importing.FrameIn(categoryOf(l, mapped))
	switch {
	case mapped == nil:
		m.unplacedKernel = m.unplacedKernel || l.inKernel && space == nil
		m.unplacedUser = m.unplacedUser || !l.inKernel && !l.isReturn
		unnamed := model.Func{Name: "0x" + strconv.FormatUint(l.pc, 16), Kind: model.Unnamed}
		return m.builder.FuncFrame(frame, m.builder.Func(unnamed))
	case mapped.lib == model.None:
		return m.builder.FuncFrame(frame, m.builder.Func(model.Func{Name: mapped.name}))
	}
	address := model.Address{
		Value: l.pc - mapped.base, Offset: mapped.offset, Space: mapped.space, Return: l.isReturn, Stop: l.stop,
	}
	return m.builder.AddressFrame(frame, mapped.lib, address)
}

func categoryOf(l link, mapped *mapping) model.CategoryID {
	switch {
	case l.isIdle:
		return categoryIdle
	case l.inKernel:
		return importing.CategoryKernel
	case mapped != nil && mapped.isJIT:
		return categoryJIT
	}
	return importing.CategoryUser
}
