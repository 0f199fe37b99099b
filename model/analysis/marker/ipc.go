package marker

import (
	"cmp"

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
