package viewstate

// maxHistory is how many states Back can reach.
const maxHistory = 200

// History holds the states behind and ahead of the present one. The zero value is empty.
type History struct {
	back    []State
	forward []State
}

// Leave records a state that the user is moving away from, and forgets the states ahead.
func (h *History) Leave(present State) {
	h.back = append(h.back, present)
	if len(h.back) > maxHistory {
		h.back = h.back[1:]
	}
	h.forward = nil
}

// CanGoBack reports whether a state lies behind the present one.
func (h *History) CanGoBack() bool { return len(h.back) > 0 }

// CanGoForward reports whether a state lies ahead of the present one.
func (h *History) CanGoForward() bool { return len(h.forward) > 0 }

// Back returns the state before the present one, or the present one if there is none.
func (h *History) Back(present State) State { return move(present, &h.back, &h.forward) }

// Forward undoes Back. It returns the present state if there is nothing to undo.
func (h *History) Forward(present State) State { return move(present, &h.forward, &h.back) }

// move takes the top state off one stack, and puts the present one on the other.
func move(present State, from, to *[]State) State {
	if len(*from) == 0 {
		return present
	}
	last := len(*from) - 1
	next := (*from)[last]
	*from = (*from)[:last]
	*to = append(*to, present)
	return next
}
