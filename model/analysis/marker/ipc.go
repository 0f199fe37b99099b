package marker

import (
	"cmp"
	"math"
	"slices"

	"tokay/model/internal/rawjson"
)

// shownAt returns the stage of a row, and whether it gets a marker. The two endpoints do.
// If one was not recorded, so does the first step on each other thread.
func (m *message) shownAt(id rowID) (stage, bool) {
	at := sent
	for !m.seen[at] || m.rows[at] != id {
		at++
	}
	if at == sent || at == handled {
		return at, true
	}
	for other := range stageCount {
		if m.seen[other] && (other < at || other == handled) && m.rows[other].thread == id.thread {
			return at, false
		}
	}
	return at, !m.seen[sent] || !m.seen[handled]
}

// nameAt returns the name of the marker that a message has at one of its stages.
func (m *message) nameAt(at stage) string {
	name := "IPCIn"
	if at < arrived {
		name = "IPCOut"
	}
	if m.sync {
		return "Sync" + name
	}
	return name
}

func (p *pairing) addMessage(row int32) {
	id := rowID{p.thread, row}
	message := p.messages()[id]
	at, shown := message.shownAt(id)
	if !shown {
		return
	}
	m := p.add(row)
	m.Name = message.nameAt(at)
	m.Incomplete = !message.seen[sent] || !message.seen[handled]
	if m.Incomplete {
		m.Instant = m.Start == m.End
		return
	}
	from := message.rows[sent]
	to := message.rows[handled]
	m.Start = rowTime(p.rowsOf(from.thread), from.row)
	m.End = max(m.Start, rowTime(p.rowsOf(to.thread), to.row))
}

// messageField returns the fields of an IPC marker that come from the message's other rows.
func (x *Index) messageField(m *Marker, key string) string {
	id := rowID{m.Thread, m.last}
	message := x.messages()[id]
	endpoint := func(at stage) string {
		if !message.seen[at] {
			return ""
		}
		return threadLabel(&x.profile.Threads[message.rows[at].thread])
	}
	switch key {
	case "sendThreadName":
		return endpoint(sent)
	case "recvThreadName":
		return endpoint(handled)
	case "niceDirection":
		other := x.processLabel(rawjson.Text(x.value(m, "otherPid")))
		at, _ := message.shownAt(id)
		if at < arrived {
			return "sent to " + cmp.Or(endpoint(handled), other)
		}
		return "received from " + cmp.Or(endpoint(sent), other)
	}
	return ""
}

// stagePhases names the time that ends at each stage of a message.
var stagePhases = [stageCount]string{
	transferStarted: "Waiting to be sent",
	transferEnded:   "Sending",
	arrived:         "In transit",
	handled:         "Waiting for the receiver",
}

// messagePhases returns the time between each two successive stages of an IPC marker's message that were recorded.
func (x *Index) messagePhases(m *Marker) []Phase {
	message := x.messages()[rowID{m.Thread, m.last}]
	if message == nil {
		return nil
	}
	timeOf := func(at stage) float64 { return rowTime(x.rowsOf(message.rows[at].thread), message.rows[at].row) }
	// The sender notes the end of a transfer afterwards, so a stage is no later than those that follow it.
	var phases []Phase
	later := stageCount
	end := math.Inf(1)
	for at := handled; at >= sent; at-- {
		if !message.seen[at] {
			continue
		}
		start := min(timeOf(at), end)
		if later != stageCount {
			phases = append(phases, Phase{phaseName(at, later), start, end})
		}
		later = at
		end = start
	}
	slices.Reverse(phases)
	return phases
}

// phaseName names the time between two stages. If those between them were not recorded, it names all that it holds.
func phaseName(from, to stage) string {
	if to == from+1 {
		return stagePhases[to]
	}
	starts := [stageCount]string{sent: "sender", transferStarted: "start of sending", transferEnded: "end of sending"}
	ends := [stageCount]string{transferEnded: "end of sending", arrived: "arrival", handled: "receiver"}
	return "From " + starts[from] + " to " + ends[to]
}
